"""How well predicted labels agree with the true ones."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import InputError, Labels, listed, require_choice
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
    counts = class_counts(y_true, y_pred, labels)
    return float((counts["hits"] / counts["true"]).mean())  # 0 / 0 is left out.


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
    counts = class_counts(y_true, y_pred, labels)
    return ratio(counts["hits"], counts["predicted"], average, positive)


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
    counts = class_counts(y_true, y_pred, labels)
    return ratio(counts["hits"], counts["true"], average, positive)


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
    counts = class_counts(y_true, y_pred, labels)
    return ratio(2 * counts["hits"], counts["true"] + counts["predicted"], average, positive)


def class_counts(y_true: Labels, y_pred: Labels, labels: Labels) -> pd.DataFrame:
    """For each class: its true rows, the rows predicted as it, and the hits, which are both."""
    classes, true, predicted = paired(y_true, y_pred, labels)
    rows = {"true": true, "predicted": predicted, "hits": true[true == predicted]}
    counts = {name: np.bincount(codes, minlength=len(classes)) for name, codes in rows.items()}
    return pd.DataFrame(counts, pd.Index(classes.tolist(), name="class"))


def ratio(hits: pd.Series, totals: pd.Series, average: str | None, positive: Any) -> Any:
    require_choice("average", average, ("auto", "macro", "micro", None))
    by_class = (hits / totals).fillna(0.0).rename(None)
    classes = by_class.index.tolist()
    if positive is None and average == "auto" and len(classes) <= 2:
        positive = usual_positive(classes)
    if positive is not None:
        if len(classes) == 1 and not is_spelt_alike(positive, classes[0]):
            return 0.0  # These rows have no positives.
        require_choice("positive", positive, classes)
        return float(by_class.iloc[classes.index(positive)])
    if average is None:
        return by_class
    return float(hits.sum() / totals.sum() if average == "micro" else by_class.mean())


def is_spelt_alike(first: Any, second: Any) -> bool:
    return first == second or str(first).casefold().strip(" .") == str(second).casefold().strip(
        " ."
    )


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
    for name, score in {"precision": precision, "recall": recall, "F1": f1}.items():
        by_class = score(y_true, y_pred, None, labels=labels).to_dict()
        order = dict.fromkeys([*([] if labels is None else labels), *by_class])
        columns[name] = {label: by_class[label] for label in order}
        for average in ("macro", "micro"):
            columns[name][f"{average} average"] = score(y_true, y_pred, average, labels=labels)
    return pd.DataFrame(columns)
