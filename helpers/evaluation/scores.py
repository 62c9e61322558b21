"""How well predicted labels agree with the true ones."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Labels, listed, require_choice
from helpers.core.labels import is_right, paired


def accuracy(y_true: Labels, y_pred: Labels, labels: Labels = None) -> float:
    """The share of rows predicted right.

    y_true, y_pred: the true and the predicted label of each row.
    labels: all the classes, which is needed only if the two have none in common.
    """
    return float(is_right(y_true, y_pred, labels).mean())


def balanced_accuracy(y_true: Labels, y_pred: Labels, labels: Labels = None) -> float:
    """The mean recall of the classes that occur, so that a rare class counts like a common one.

    y_true, y_pred, labels: as in `accuracy`.
    """
    hits, rows, _ = fractions(y_true, y_pred, labels)["recall"]
    return float((hits[rows > 0] / rows[rows > 0]).mean())


def confusion_matrix(y_true: Labels, y_pred: Labels, labels: Labels = None) -> pd.DataFrame:
    """Counts with a row for each true class and a column for each predicted one.

    y_true, y_pred: the true and the predicted label of each row.
    labels: the classes, in the order wanted. Any others follow, sorted, so no row is lost.
    """
    classes, true, predicted = paired(y_true, y_pred, labels)
    n, names = len(classes), pd.Index(classes.tolist())
    counts = np.bincount(true * n + predicted, minlength=n * n).reshape(n, n)
    matrix = pd.DataFrame(counts, names.rename("true"), names.rename("predicted"))
    if labels is None:
        return matrix
    place = {name: i for i, name in enumerate(names)}
    order = [place[name] for name in dict.fromkeys([*labels, *names])]
    return matrix.iloc[order, order]


def precision(
    y_true: Labels,
    y_pred: Labels,
    average: str | None = "auto",
    positive: Any = None,
    labels: Labels = None,
) -> Any:
    """Of the rows predicted as a class, the share that belong to it; 0 if there are none.

    y_true, y_pred: the true and the predicted label of each row.
    average: None for a Series by class, "macro" for its mean, "micro" to pool all rows, or "auto":
        the second of two classes in sorted order, and "macro" for more.
    positive: the one class to score.
    labels: all the classes, if these rows may lack some.
    """
    return ratio(*fractions(y_true, y_pred, labels)["precision"], average, positive)


def recall(
    y_true: Labels,
    y_pred: Labels,
    average: str | None = "auto",
    positive: Any = None,
    labels: Labels = None,
) -> Any:
    """Of the rows that belong to a class, the share predicted as it; 0 if there are none.

    y_true, y_pred, average, positive, labels: as in `precision`.
    """
    return ratio(*fractions(y_true, y_pred, labels)["recall"], average, positive)


def f1(
    y_true: Labels,
    y_pred: Labels,
    average: str | None = "auto",
    positive: Any = None,
    labels: Labels = None,
) -> Any:
    """The harmonic mean of precision and recall. Macro F1 is the mean of the classes' F1.

    y_true, y_pred, average, positive, labels: as in `precision`.
    """
    return ratio(*fractions(y_true, y_pred, labels)["F1"], average, positive)


def fractions(
    y_true: Labels, y_pred: Labels, labels: Labels
) -> dict[str, tuple[Array, Array, list[Any]]]:
    """For each score: every class's numerator and denominator, and the classes."""
    classes, true, predicted = paired(y_true, y_pred, labels)
    n_true, n_predicted, hits = (
        np.bincount(codes, minlength=len(classes))
        for codes in (true, predicted, true[true == predicted])
    )
    return {
        "precision": (hits, n_predicted, classes.tolist()),
        "recall": (hits, n_true, classes.tolist()),
        "F1": (2 * hits, n_true + n_predicted, classes.tolist()),
    }


def ratio(
    hits: Array, totals: Array, classes: list[Any], average: str | None, positive: Any
) -> Any:
    require_choice("average", average, ("auto", "macro", "micro", None))
    by_class = hits / np.maximum(totals, 1)
    if positive is None and average == "auto" and len(classes) <= 2:
        positive = usual_positive(classes)
    if positive is not None:
        if len(classes) == 1 and not is_spelt_alike(positive, classes[0]):
            return 0.0  # These rows have no positives.
        require_choice("positive", positive, classes)
        return float(by_class[classes.index(positive)])
    if average is None:
        return pd.Series(by_class, pd.Index(classes, name="class"))
    return float(hits.sum() / totals.sum() if average == "micro" else by_class.mean())


def is_spelt_alike(first: Any, second: Any) -> bool:
    spellings = {str(label).casefold().strip(" .") for label in (first, second)}
    return first == second or len(spellings) == 1


def usual_positive(classes: list[Any]) -> Any:
    if len(classes) == 2:
        return classes[1]
    if classes[0] in (-1, 0, 1):  # False and True are 0 and 1.
        return 1
    raise InputError(
        f"These rows have only the class {listed(classes)}, which may be the positive or the "
        "negative one. Name the positive class with positive=."
    )


def class_report(y_true: Labels, y_pred: Labels, labels: Labels = None) -> pd.DataFrame:
    """Precision, recall and F1 for each class, then their macro and micro averages.

    y_true, y_pred, labels: as in `confusion_matrix`.
    """
    columns = {}
    for name, fraction in fractions(y_true, y_pred, labels).items():
        by_class = ratio(*fraction, None, None).to_dict()
        order = dict.fromkeys([*([] if labels is None else labels), *by_class])
        columns[name] = {label: by_class[label] for label in order}
        for average in ("macro", "micro"):
            columns[name][f"{average} average"] = ratio(*fraction, average, None)
    return pd.DataFrame(columns)
