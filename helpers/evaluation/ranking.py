"""How well a model's confidence ranks the rows, whatever threshold is then chosen."""

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Labels, require_same_rows
from helpers.core.labels import as_labels


def checked(is_positive: Labels, confidence: Labels) -> tuple[Array, Array]:
    truth, levels = as_labels(is_positive, "is_positive"), as_labels(confidence, "confidence")
    require_same_rows(is_positive=truth, confidence=levels)
    if set(pd.unique(truth)) != {False, True}:
        raise InputError("is_positive must hold both True and False, as in y == '>50K'.")
    return np.asarray(truth, bool), np.asarray(levels, float)


def counts_above(positive: Array, confidence: Array) -> tuple[Array, Array]:
    """The negative and the positive rows that are called positive as the threshold falls."""
    levels = -confidence.round(12)  # Shares such as 1/3 add up with rounding errors.
    ranked, positives = np.sort(levels), np.sort(levels[positive])
    called = np.append(np.flatnonzero(np.diff(ranked)) + 1, len(ranked))
    true = positives.searchsorted(ranked[called - 1], side="right")
    return np.append(0, called - true), np.append(0, true)


def roc_curve(is_positive: Labels, confidence: Labels) -> pd.DataFrame:
    """False and true positive rates as the confidence needed for "positive" falls.

    is_positive: True or False for each row.
    confidence: for each row, a number that is higher where the model thinks it positive.
    """
    false, true = counts_above(*checked(is_positive, confidence))
    return pd.DataFrame(
        {"false positive rate": false / false[-1], "true positive rate": true / true[-1]}
    )


def precision_recall_curve(is_positive: Labels, confidence: Labels) -> pd.DataFrame:
    """Recall and precision as the confidence needed for "positive" falls.

    is_positive, confidence: as in `roc_curve`.
    """
    false, true = counts_above(*checked(is_positive, confidence))
    return pd.DataFrame({"recall": true[1:] / true[-1], "precision": true[1:] / (false + true)[1:]})


def roc_area(is_positive: Labels, confidence: Labels) -> float:
    """The chance that a positive row gets more confidence than a negative one. A tie is half.

    is_positive, confidence: as in `roc_curve`.
    """
    return area(*checked(is_positive, confidence))


def area(positive: Array, confidence: Array) -> float:
    false, true = counts_above(positive, confidence)
    return float(np.trapezoid(true, false) / (false[-1] * true[-1]))


def mean_area(labels: Array, shares: Array) -> float:
    """The mean ROC area of each class that occurs against the rest. NaN if only one does."""
    present = np.unique(labels)
    if len(present) < 2:
        return np.nan
    present = present[1:] if shares.shape[1] == 2 else present  # The two would be equal.
    return float(np.mean([area(labels == label, shares[:, label]) for label in present]))
