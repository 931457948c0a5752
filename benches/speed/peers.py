"""Runs one native peer on one file, and prints its time, peak memory and answer as JSON. Imports are not timed."""

import contextlib
import json
import os
import resource
import sys
import time
from collections.abc import Callable
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import polars as pl
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from joblib import Parallel, delayed
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

with contextlib.redirect_stdout(sys.stderr):
    from ChannelAttribution import markov_model

CORES = os.cpu_count() or 1
BAGS = 25
Array = Any


def scan(log: str, channel: Any = pl.Categorical) -> pl.LazyFrame:
    types = {"user_id": pl.String, "channel": channel, "conversion": pl.Int32, "value": pl.Float64}
    return pl.scan_csv(log, schema_overrides=types)


def polars_paths(log: str, channel: Any) -> pd.DataFrame:
    """The log is in time order with one journey per user, so Polars need neither read its times nor sort it."""
    as_text = pl.col("path").cast(pl.List(pl.String)).list.join(">")
    journeys = (
        scan(log, channel)
        .group_by(pl.col("user_id").hash())
        .agg(pl.col("channel").alias("path"), pl.col("conversion").max(), pl.col("value").sum())
    )
    table = journeys.group_by(as_text if channel is pl.String else "path").agg(
        conversions=pl.col("conversion").sum(), nulls=pl.len() - pl.col("conversion").sum(), value=pl.col("value").sum()
    )
    return (table if channel is pl.String else table.with_columns(as_text)).collect().to_pandas()


def duckdb_paths(log: str) -> pd.DataFrame:
    query = """
        SELECT path, sum(conversion) AS conversions, count(*) - sum(conversion) AS nulls, sum(value) AS value
        FROM (SELECT string_agg(channel, '>' ORDER BY timestamp) AS path, max(conversion) AS conversion,
                     sum(value) AS value
              FROM read_csv(?, types = {'user_id': 'VARCHAR', 'value': 'DOUBLE'}) GROUP BY hash(user_id))
        GROUP BY path"""
    return duckdb.execute(query, [log]).df()


def read_paths(table: str) -> pd.DataFrame:
    return pd.read_csv(table, header=0, names=["path", "conversions", "value", "nulls"])


def markov_credit(paths: pd.DataFrame, order: int) -> dict[str, float]:
    """With the package's default number of walks, which is its quickest setting."""
    result = markov_model(
        paths, "path", "conversions", "value", "nulls", order=order, ncore=CORES, verbose=False, flg_pro=False
    )
    return dict(zip(result["channel_name"], result["total_conversions"], strict=True))


def fit(counts: Array, converted: Array, penalty: str) -> Array:
    """The intercept and the coefficients, from the solver that is quickest for the penalty."""
    solver, l1_ratio = ("liblinear", 1) if penalty == "l1" else ("newton-cholesky", 0)
    model = LogisticRegression(solver=solver, l1_ratio=l1_ratio).fit(counts, converted)
    return np.append(model.intercept_, model.coef_)


def fit_sampled(counts: Array, converted: Array, sampling: str, penalty: str) -> Array:
    if sampling == "none":
        return fit(counts, converted, penalty)
    if sampling == "smote":
        samplers = [SMOTE(random_state=0)]
    else:
        samplers = [RandomUnderSampler(random_state=bag) for bag in range(BAGS if sampling == "bagging" else 1)]
    samples = (sampler.fit_resample(counts, converted) for sampler in samplers)
    return np.mean([fit(rows, outcomes, penalty) for rows, outcomes in samples], axis=0)


def grid_cell(counts: Array, converted: Array, sampling: str, penalty: str) -> dict[str, float]:
    scores = np.empty(len(converted))
    for training, held_out in StratifiedKFold(10, shuffle=True, random_state=0).split(counts, converted):
        weights = fit_sampled(counts[training], converted[training], sampling, penalty)
        scores[held_out] = weights[0] + counts[held_out] @ weights[1:]
    return {
        f"{sampling} {penalty} roc_auc": roc_auc_score(converted, scores),
        f"{sampling} {penalty} pr_auc": average_precision_score(converted, scores),
    }


def grid(log: str) -> dict[str, float]:
    rows = scan(log).select("user_id", "channel", "conversion").collect()
    per_channel = [(pl.col("channel") == name).sum().alias(name) for name in rows["channel"].unique()]
    users = rows.group_by("user_id").agg(pl.col("conversion").max(), *per_channel)
    counts = users.drop("user_id", "conversion").to_numpy(order="c").astype(float)
    converted = users["conversion"].to_numpy()
    # The slowest cells go first, so that no core is left waiting at the end.
    cells = [
        (sampling, penalty) for sampling in ("bagging", "smote", "none", "undersample") for penalty in ("l1", "l2")
    ]
    results = Parallel(CORES)(delayed(grid_cell)(counts, converted, *cell) for cell in cells)
    return {name: figure for result in results for name, figure in result.items()}


PEERS: dict[str, Callable[[str], dict[str, float]]] = {
    "Polars, strings": lambda log: markov_credit(polars_paths(log, pl.String), 1),
    "Polars, categories": lambda log: markov_credit(polars_paths(log, pl.Categorical), 1),
    "DuckDB": lambda log: markov_credit(duckdb_paths(log), 1),
    "order-2": lambda table: markov_credit(read_paths(table), 2),
    "order-3": lambda table: markov_credit(read_paths(table), 3),
    "grid": grid,
}


def main() -> None:
    peer, path = sys.argv[1:]
    start = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):
        answer = PEERS[peer](path)
    seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps({"seconds": seconds, "megabytes": megabytes, "answer": answer}))


if __name__ == "__main__":
    main()
