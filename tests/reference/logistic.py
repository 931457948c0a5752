"""Writes logistic.json: what scikit-learn and imbalanced-learn make of a small simulated market.

    cargo run --example simulate -- paths --users 4000 --channels 5 | python tests/reference/logistic.py

The file holds the data too, so the tests need neither Python nor this version of the simulator.
"""

import csv
import json
import sys
from collections import Counter
from pathlib import Path

import imblearn
import numpy as np
import sklearn
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

REPEATS = 200


def read_counts(lines):
    """The channels, and each distinct row of counts followed by its conversions and nulls."""
    paths = [(row["path"].split(" > "), row) for row in csv.DictReader(lines)]
    channels = sorted({channel for path, _ in paths for channel in path})
    conversions, nulls = Counter(), Counter()
    for path, row in paths:
        counts = tuple(path.count(channel) for channel in channels)
        conversions[counts] += int(row["total_conversions"])
        nulls[counts] += int(row["total_null"])
    return channels, [[*counts, conversions[counts], nulls[counts]] for counts in sorted(conversions)]


def expand(rows):
    """One row per journey, so that the reference does not rest on weights as we do."""
    table = np.array(rows)
    x = np.vstack([np.repeat(table[:, :-2], table[:, outcome], axis=0) for outcome in (-2, -1)])
    return x.astype(float), (np.arange(len(x)) < table[:, -2].sum()).astype(int)


def fit(x, y, penalty="l2", c=1.0):
    """The coefficients and then the intercept."""
    # liblinear would penalise the intercept, and saga does not.
    options = {"solver": "saga", "l1_ratio": 1, "random_state": 0} if penalty == "l1" else {"solver": "newton-cholesky"}
    model = LogisticRegression(C=np.inf if penalty == "none" else c, tol=1e-11, max_iter=100_000, **options).fit(x, y)
    return [*model.coef_[0], model.intercept_[0]]


def resampled(x, y, sampler):
    """The mean and standard deviation of the fit over many draws."""
    # Counts tie, and scikit-learn's tree settles ties by its layout: negating every feature changes SMOTE's fit.
    # A trace of noise settles them by lot, as we do.
    noisy = (x + np.random.default_rng(seed).normal(0, 1e-6, x.shape) for seed in range(REPEATS))
    fits = [fit(*sampler(random_state=seed).fit_resample(rows, y)) for seed, rows in enumerate(noisy)]
    return {"mean": np.mean(fits, axis=0).tolist(), "deviation": np.std(fits, axis=0).tolist()}


def figures(x, y):
    """Every figure of a made-up score with many ties, which the test works out by the same arithmetic."""
    scores = (1 + x @ np.arange(1, x.shape[1] + 1) % 61) / 64
    flagged = scores >= 0.25
    true_negatives, false_positives, false_negatives, true_positives = metrics.confusion_matrix(y, flagged).ravel()
    return {
        "roc_auc": metrics.roc_auc_score(y, scores),
        "pr_auc": metrics.average_precision_score(y, scores),
        "log_loss": metrics.log_loss(y, scores),
        "confusion": {
            "threshold": 0.25,
            "true_positives": int(true_positives),
            "false_positives": int(false_positives),
            "false_negatives": int(false_negatives),
            "true_negatives": int(true_negatives),
            "misclassification_rate": 1 - metrics.accuracy_score(y, flagged),
            "recall": metrics.recall_score(y, flagged),
            "precision": metrics.precision_score(y, flagged),
            "f_measure": metrics.f1_score(y, flagged),
        },
    }


def main():
    channels, rows = read_counts(sys.stdin)
    x, y = expand(rows)
    settings = [("none", 1.0), ("l2", 1.0), ("l2", 0.01), ("l1", 1.0), ("l1", 0.02)]
    reference = {
        "versions": {"scikit-learn": sklearn.__version__, "imbalanced-learn": imblearn.__version__},
        "channels": channels,
        "fits": [{"penalty": penalty, "c": c, "values": fit(x, y, penalty, c)} for penalty, c in settings],
        "undersample": resampled(x, y, RandomUnderSampler),
        "smote": resampled(x, y, SMOTE),
        "scores": figures(x, y),
        "rows": rows,
    }
    lines = ",\n".join(f'"{key}":{json.dumps(value, separators=(",", ":"))}' for key, value in reference.items())
    Path(__file__).with_suffix(".json").write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
