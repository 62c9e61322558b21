"""How well predicted labels agree with the true ones."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Labels, require_choice, require_same_length
from helpers.core.labels import as_labels, paired


def accuracy(y_true: Labels, y_pred: Labels, labels: Labels = None) -> float:
    """The share of rows predicted right."""
    _, true, predicted = paired(y_true, y_pred, labels)
    return float((true == predicted).mean())


def confusion_matrix(y_true: Labels, y_pred: Labels, labels: Labels = None) -> pd.DataFrame:
    """Counts with a row for each true class and a column for each predicted one."""
    classes, true, predicted = paired(y_true, y_pred, labels)
    n, names = len(classes), pd.Index(classes.tolist())
    counts = np.bincount(true * n + predicted, minlength=n * n).reshape(n, n)
    return pd.DataFrame(counts, names.rename("true"), names.rename("predicted"))


def _ratio(
    y_true: Labels, y_pred: Labels, true_weight: float, average: str | None, positive: Any
) -> Any:
    """Hits over a mix of true and predicted counts: recall, precision, or F1 when half of each."""
    require_choice("average", average, ("auto", "macro", "micro", None))
    matrix = confusion_matrix(y_true, y_pred)
    hits = np.diag(matrix)
    totals = true_weight * matrix.sum(axis=1) + (1 - true_weight) * matrix.sum(axis=0)
    by_class = (hits / totals).fillna(0.0).rename_axis("class")
    if positive is not None:
        require_choice("positive", positive, by_class.index)
        return float(by_class.loc[positive])
    if average is None:
        return by_class
    if average == "micro":
        return float(hits.sum() / totals.sum())
    return float(by_class.iloc[1] if average == "auto" and len(hits) == 2 else by_class.mean())


def precision(
    y_true: Labels, y_pred: Labels, average: str | None = "auto", positive: Any = None
) -> Any:
    """Of the rows predicted as a class, the share that belong to it; 0 if there are none.

    average: None for a Series by class, "macro" for its mean, "micro" to pool all rows, or "auto":
    the second of two classes in sorted order, and otherwise "macro". `positive` picks one class.
    """
    return _ratio(y_true, y_pred, 0, average, positive)


def recall(
    y_true: Labels, y_pred: Labels, average: str | None = "auto", positive: Any = None
) -> Any:
    """Of the rows that belong to a class, the share predicted as it. Options as in `precision`."""
    return _ratio(y_true, y_pred, 1, average, positive)


def f1(y_true: Labels, y_pred: Labels, average: str | None = "auto", positive: Any = None) -> Any:
    """The harmonic mean of precision and recall. Macro F1 is the mean of the classes' F1."""
    return _ratio(y_true, y_pred, 0.5, average, positive)


def class_report(y_true: Labels, y_pred: Labels) -> pd.DataFrame:
    """Precision, recall and F1 for each class, then their macro and micro averages."""
    scores = {"precision": precision, "recall": recall, "F1": f1}
    table = pd.DataFrame({name: score(y_true, y_pred, None) for name, score in scores.items()})
    averages = {
        f"{average} average": [score(y_true, y_pred, average) for score in scores.values()]
        for average in ("macro", "micro")
    }
    return pd.concat([table, pd.DataFrame(averages, table.columns).T])


def roc_curve(is_positive: Labels, confidence: Labels) -> pd.DataFrame:
    """False and true positive rates as the confidence needed for "positive" falls."""
    require_same_length(is_positive=is_positive, confidence=confidence)
    truth = as_labels(is_positive, "is_positive").to_numpy()
    if set(truth) != {False, True}:
        raise ValueError("is_positive must hold both True and False, as in y == '>50K'.")
    levels = -as_labels(confidence, "confidence").to_numpy(float).round(12)
    steps = np.unique(levels, return_inverse=True)[1] + 1
    return pd.DataFrame(
        {
            f"{name} positive rate": np.bincount(steps, rows).cumsum() / rows.sum()
            for name, rows in (("false", truth == 0), ("true", truth == 1))
        }
    )
