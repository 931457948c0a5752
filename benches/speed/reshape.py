"""Writes a simulated log again in another shape or container: reshape.py SHAPE LOG OUT."""

import gzip
import shutil
import sys
import zipfile

import polars as pl

# A worksheet holds about a million rows, and a workbook of that size takes minutes to write.
WORKBOOK_ROWS = 200_000
MOST_STEPS = 20


def repack(shape: str, log: str, out: str) -> None:
    if shape == "zip":
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.write(log, "log.csv")
        return
    packed = gzip.open(out, "wt", compresslevel=1) if shape == "gzip" else open(out, "w", encoding=shape)
    with open(log) as source, packed:
        shutil.copyfileobj(source, packed)


def reshape(shape: str, rows: pl.DataFrame) -> pl.DataFrame:
    if shape == "touches":
        return rows.select("user_id", "timestamp", "channel")
    if shape == "conversions":
        return rows.filter(pl.col("conversion") == 1).select("user_id", converted_at="timestamp", revenue="value")
    if shape == "steps":
        steps = [pl.col("channel").get(step, null_on_oob=True).alias(f"step_{step + 1}") for step in range(MOST_STEPS)]
        return rows.group_by("user_id").agg(*steps, pl.col("conversion").max())
    counts = [(pl.col("channel") == name).sum().alias(name) for name in rows["channel"].unique()]
    return rows.group_by("user_id").agg(*counts, pl.col("conversion").max())


def main() -> None:
    shape, log, out = sys.argv[1:]
    if shape in ("gzip", "zip", "utf-16"):
        repack(shape, log, out)
        return
    rows = pl.read_csv(log, schema_overrides={"user_id": pl.String, "value": pl.Float64})
    if shape == "xlsx":
        rows.head(WORKBOOK_ROWS).write_excel(out)
    else:
        reshape(shape, rows).write_csv(out)


if __name__ == "__main__":
    main()
