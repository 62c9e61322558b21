"""How far a score can be trusted: 95% intervals, and comparisons on the same rows."""

from collections.abc import Mapping
from statistics import NormalDist

import numpy as np
import pandas as pd
lazy from scipy.special import bdtr, stdtrit

from helpers.core.checks import InputError, Labels, require_same_rows
from helpers.core.labels import as_labels, encode_labels, is_right

Z = NormalDist().inv_cdf(0.975)
BASELINE = "majority baseline"


def wilson_interval(hits: float, rows: int) -> tuple[float, float]:
    """The 95% interval for a share. Unlike share ± 2 standard errors, it holds near 0 and 1.

    hits, rows: the share is hits / rows.
    """
    if not 0 <= hits <= rows or rows < 1:
        raise InputError(f"hits must lie between 0 and rows, not {hits} of {rows}.")
    middle = (hits + Z**2 / 2) / (rows + Z**2)
    half = Z * (hits * (rows - hits) / rows + Z**2 / 4) ** 0.5 / (rows + Z**2)
    return max(float(middle - half), 0.0), min(float(middle + half), 1.0)


def scoreboard(y_true: Labels, predictions: Mapping[str, Labels], y_train: Labels) -> pd.DataFrame:
    """Each model's accuracy and 95% interval, below those of the majority baseline.

    y_true: the true label of each row.
    predictions: for each model's name, its label for each row.
    y_train: the training labels, whose commonest class the baseline always guesses.
    """
    classes, codes = encode_labels(y_train, as_labels(y_train, "y_train"))
    commonest = np.repeat(classes[[np.bincount(codes).argmax()]], len(y_true))
    rows = {}
    for name, predicted in {BASELINE: commonest, **predictions}.items():
        right = is_right(y_true, predicted, classes)
        rows[name] = (right.sum(), right.mean(), *wilson_interval(right.sum(), len(right)))
    return pd.DataFrame.from_dict(rows, "index", columns=["right", "accuracy", "low", "high"])


def compare(y_true: Labels, first: Labels, second: Labels) -> pd.Series:
    """Accuracy of `first` minus `second` on the same rows, its interval, and McNemar's exact p.

    Only rows on which the two disagree carry evidence. The interval is Agresti and Min's.

    y_true: the true label of each row.
    first, second: two models' labels for those rows.
    """
    require_same_rows(first=first, second=second)
    classes = {*pd.unique(as_labels(first, "first")), *pd.unique(as_labels(second, "second"))}
    lead = is_right(y_true, first, classes).astype(int) - is_right(y_true, second, classes)
    wins, losses = int((lead > 0).sum()), int((lead < 0).sum())
    padded = len(lead) + 2  # Half a row is added to each of the four outcomes.
    middle = (wins - losses) / padded
    half = Z * (wins + losses + 1 - (wins - losses) ** 2 / padded) ** 0.5 / padded
    p = min(1.0, 2 * bdtr(min(wins, losses), wins + losses, 0.5))
    low, high = max(middle - half, -1), min(middle + half, 1)
    return pd.Series(
        {
            "wins": wins,
            "losses": losses,
            "difference": lead.mean(),
            "low": low,
            "high": high,
            "p": p,
        }
    )


def repeated_interval(scores: Labels, n_folds: int) -> tuple[float, float]:
    """A 95% interval for the mean of repeated cross-validation, by Nadeau and Bengio's correction.

    Folds share training rows, so their scores are not independent and repeats add little.

    scores: one for each fold of each repeat.
    n_folds: the number of folds in one repeat.
    """
    values = np.asarray(scores, float)
    error = values.std(ddof=1) * (1 / len(values) + 1 / (n_folds - 1)) ** 0.5
    half = stdtrit(len(values) - 1, 0.975) * error
    return max(float(values.mean() - half), 0.0), min(float(values.mean() + half), 1.0)
