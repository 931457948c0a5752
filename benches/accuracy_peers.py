"""Scores ChannelAttribution and shapley-attribution on the markets of the accuracy benchmark.

Usage: accuracy_peers.py FOLDER SET [COLUMN...], where FOLDER holds the built examples `accuracy` and `simulate`.
"""

import contextlib
import io
import statistics
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from shapley_attribution import MonteCarloShapleyAttribution

# It prints an advertisement when it is imported.
with contextlib.redirect_stdout(io.StringIO()):
    import ChannelAttribution

Credit = dict[str, float]


@dataclass
class Errors:
    """As in the benchmark of our own models. Each is None where there is no such figure."""

    shares: float | None
    lift: float | None


def channel_attribution(paths: pd.DataFrame) -> Credit:
    result = ChannelAttribution.markov_model(
        paths, "path", "total_conversions", var_null="total_null", max_step=1000, verbose=False, flg_pro=False
    )
    return dict(zip(result["channel_name"], result["total_conversions"], strict=True))


def shapley_attribution(paths: pd.DataFrame) -> Credit:
    journeys: list[list[str]] = []
    outcomes: list[int] = []
    for path, conversions, nulls in zip(paths["path"], paths["total_conversions"], paths["total_null"], strict=True):
        journeys += [path.split(" > ")] * (conversions + nulls)
        outcomes += [1] * conversions + [0] * nulls
    return dict(MonteCarloShapleyAttribution(random_state=1).fit(journeys, outcomes).get_attribution())


PEERS: dict[str, Callable[[pd.DataFrame], Credit]] = {
    "ChannelAttribution": channel_attribution,
    "shapley-attribution": shapley_attribution,
}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def errors(credit: Credit, truth: Credit) -> Errors:
    lifts = {name: lift for name, lift in truth.items() if not name.startswith("(")}
    total_credit, total_lift = sum(credit.values()), sum(lifts.values())

    if total_credit == 0:
        return Errors(None, None)

    def distance(whole: float) -> float:
        return sum(abs(credit.get(name, 0.0) / total_credit - lift / whole) for name, lift in lifts.items())

    return Errors(distance(total_lift) / 2 if total_lift > 0 else None, distance(truth["(all)"]))


def score(simulate: Path, arguments: str) -> dict[str, Errors]:
    def table(kind: str) -> pd.DataFrame:
        return pd.read_csv(io.StringIO(output(simulate, kind, *arguments.split())))

    paths, truth = table("paths"), dict(table("truth").itertuples(index=False, name=None))
    return {name: errors(peer(paths.copy()), truth) for name, peer in PEERS.items()}


def mean_percent(figures: list[float | None]) -> str:
    given = [figure for figure in figures if figure is not None]
    count = f" ({len(given)} of {len(figures)})" if len(given) < len(figures) else ""
    return f"{100 * statistics.mean(given):.1f}{count}" if given else "none"


def main(folder: Path, market_set: str, wanted: list[str]) -> None:
    markets = [line.split("\t") for line in output(folder / "accuracy", "list", market_set).splitlines()]
    markets = [market for market in markets if market[0] in wanted or not wanted]
    with ProcessPoolExecutor() as pool:
        scores = list(pool.map(score, [folder / "simulate"] * len(markets), [arguments for _, arguments in markets]))
    columns: dict[str, list[dict[str, Errors]]] = {}
    for (title, _), scored in zip(markets, scores, strict=True):
        columns.setdefault(title, []).append(scored)
    if market_set == "fair" and not wanted:
        columns["all"] = scores
    titles = {
        "shares": "Credit on the wrong channel, in %",
        "lift": "Summed error of the lifts, in % of all conversions",
    }
    for figure, title in titles.items():
        print(f"{title}\n\n| | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
        for peer in PEERS:
            cells = [mean_percent([getattr(scored[peer], figure) for scored in column]) for column in columns.values()]
            print(f"| {peer} | {' | '.join(cells)} |")
        print()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:])
