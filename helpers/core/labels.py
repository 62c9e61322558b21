"""Check a caller's labels, number their classes, and pair true labels with predicted ones."""

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Labels, Table, listed, require_same_rows


def as_labels(y: Labels, name: str = "y") -> pd.Series | Array:
    """y as one label per row, without gaps. Only a pandas object keeps an index."""
    if y is None:
        raise InputError(f"This step requires {name} to be passed, but the target {name} is None.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if not isinstance(y, pd.Series):
        y = np.array(y, dtype=object) if isinstance(y, list | tuple) else np.asarray(y)
        if y.ndim == 2 and y.shape[1] == 1:
            y = y[:, 0]
        if y.ndim == 1 and y.dtype.kind in "OU":
            y = pd.Series(y).infer_objects().to_numpy()
    if y.ndim != 1:
        raise InputError(f"{name} must hold one label per row. Pass one column, as table['name'].")
    if len(y) == 0:
        raise InputError(f"{name} has no rows. Check the filter or file that made it.")
    values = np.asarray(y)
    if gaps := pd.isna(values).sum():
        raise InputError(f"{name} has {gaps} gaps (NaN). Drop the rows that have no label.")
    if values.dtype.kind == "f" and np.isinf(values).any():
        raise InputError(f"{name} holds infinity, which is no label. Drop or correct those rows.")
    return y


def encode_labels(X: Table, y: Labels) -> tuple[Array, Array]:
    """The classes in sorted order, and each row's position among them."""
    labels = as_labels(y)
    require_same_rows(X=X, y=labels)
    codes, classes = pd.factorize(np.asarray(labels), sort=True)
    if classes.dtype.kind == "f" and len(classes) > 20 and (classes % 1).any():
        raise InputError(
            f"y holds {len(classes)} different continuous measurements, not classes. "
            "Cut it into ranges first, with pandas.cut."
        )
    return classes, codes.astype(np.int32)


def numbered(labels: pd.Series | Array) -> tuple[Array, Array]:
    """Each label's position among the distinct ones, and those as objects."""
    codes, distinct = pd.factorize(labels)
    # NumPy alone would turn dates in nanoseconds into whole numbers.
    return codes, np.asarray(pd.Series(distinct) if labels.dtype.kind in "mM" else distinct, object)


def paired(y_true: Labels, y_pred: Labels, labels: Labels = None) -> tuple[Array, Array, Array]:
    """The classes of both and of `labels`, sorted, and both lists as positions among them."""
    true, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    require_same_rows(y_true=true, y_pred=predicted)
    known = np.array([] if labels is None else list(labels), dtype=object)
    (true_codes, in_true), (predicted_codes, in_predicted) = numbered(true), numbered(predicted)
    seen = np.concatenate([in_true, in_predicted])
    places, classes = pd.factorize(np.concatenate([seen, known]), sort=True)
    of_true, of_predicted, of_known = np.split(places, [len(in_true), len(seen)])
    if len(known) and set(of_known).isdisjoint(places[: len(seen)]):
        raise InputError(
            f"None of the classes {listed(known)} occurs among these labels "
            f"({listed(pd.unique(seen))}). Spell them alike."
        )
    if set(of_true).isdisjoint([*of_predicted, *of_known]):
        advice = "Spell them alike."
        if labels is None:
            advice += " If every prediction really is wrong, name all classes with labels=[...]."
        raise InputError(
            f"The true labels ({listed(pd.unique(true))}) and the predicted ones "
            f"({listed(pd.unique(predicted))}) have nothing in common. {advice}"
        )
    return classes, of_true[true_codes], of_predicted[predicted_codes]


def is_right(y_true: Labels, y_pred: Labels, labels: Labels = None) -> Array:
    _, true, predicted = paired(y_true, y_pred, labels)
    return true == predicted
