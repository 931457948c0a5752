"""Writes markov.json: a small simulated market's removal effects, by a dense solve and by ChannelAttribution.

    cargo run --example simulate -- paths --users 1500 --channels 5 | python tests/reference/markov.py

The file holds the data too, so the tests need neither Python nor this version of the simulator.
"""

import contextlib
import io
import json
import sys
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from ChannelAttribution import markov_model

ORDERS = (1, 2, 3)
SEEDS = 12
WALKS = 1_500_000


def dense_effects(table, channels, order):
    """Each channel's removal effect on conversions and on value, with one linear solve per channel."""
    walks = []
    for path in table["path"].str.split(" > "):
        walks.append([(), *(tuple(path[start : start + order]) for start in range(max(1, len(path) - order + 1)))])
    states = {state: index for index, state in enumerate(sorted({state for walk in walks for state in walk}))}
    moves, gains, outflow = np.zeros((len(states),) * 2), np.zeros((len(states), 2)), np.zeros((len(states), 1))
    for walk, row in zip(walks, table.itertuples(), strict=True):
        journeys = row.total_conversions + row.total_null
        for source, target in pairwise(walk):
            moves[states[source], states[target]] += journeys
        for state in walk:
            outflow[states[state]] += journeys
        gains[states[walk[-1]]] += (row.total_conversions, row.total_conversion_value)

    def expected(without):
        kept = np.array([[without not in state] for state in states])
        return np.linalg.solve(np.eye(len(states)) - kept * moves / outflow, kept * gains / outflow)[states[()]]

    return {channel: (1 - expected(channel) / expected(None)).tolist() for channel in channels}


def simulated_credit(table, channels, order):
    """The mean of ChannelAttribution's conversions and value over several seeds, and their standard errors."""
    runs = []
    for seed in range(1, SEEDS + 1):
        with contextlib.redirect_stdout(io.StringIO()):
            credit = markov_model(
                table,
                "path",
                "total_conversions",
                var_value="total_conversion_value",
                var_null="total_null",
                order=order,
                nsim_start=WALKS,
                max_step=1000,
                seed=seed * 1000,
                verbose=False,
                flg_pro=False,
            )
        runs.append(credit.set_index("channel_name").loc[channels, ["total_conversions", "total_conversion_value"]])
    mean, error = np.mean(runs, axis=0), np.std(runs, axis=0, ddof=1) / np.sqrt(SEEDS)
    return {channel: {"mean": mean[i].tolist(), "error": error[i].tolist()} for i, channel in enumerate(channels)}


def main():
    table = pd.read_csv(sys.stdin)[["path", "total_conversions", "total_null", "total_conversion_value"]]
    channels = sorted(set(table["path"].str.split(" > ").explode()))
    orders = [
        {
            "order": order,
            "dense": dense_effects(table, channels, order),
            "simulated": simulated_credit(table, channels, order),
        }
        for order in ORDERS
    ]
    reference = {"ChannelAttribution": version("ChannelAttribution"), "orders": orders, "paths": table.values.tolist()}
    Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
