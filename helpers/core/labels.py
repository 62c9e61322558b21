"""Check a caller's labels, and number their classes."""

import numpy as np
import pandas as pd

from helpers.core.checks import Array, Labels, Table, listed, require_same_length


def as_labels(y: Labels, name: str = "y") -> pd.Series:
    """y as one label per row, without gaps."""
    if np.ndim(y) != 1:
        raise ValueError(f"{name} must hold one label per row. Pass one column, as table['name'].")
    labels = y if isinstance(y, pd.Series) else pd.Series(y)
    if labels.empty:
        raise ValueError(f"{name} has no rows. Check the filter or file that made it.")
    if gaps := pd.isna(labels.array).sum():
        raise ValueError(f"{name} has {gaps} gaps (NaN). Drop the rows that have no label.")
    return labels


def encode_labels(X: Table, y: Labels) -> tuple[Array, Array]:
    """The classes in sorted order, and each row's position among them."""
    labels = as_labels(y)
    require_same_length(X=X, y=labels)
    codes, classes = pd.factorize(np.asarray(labels), sort=True)
    if classes.dtype.kind == "f" and len(classes) > 20 and (classes % 1).any():
        raise ValueError(
            f"y holds {len(classes)} different measurements, not classes. "
            "Cut it into ranges first, with pandas.cut."
        )
    return classes, codes.astype(np.int32)


def paired(y_true: Labels, y_pred: Labels, labels: Labels = None) -> tuple[Array, Array, Array]:
    """The sorted classes, and both label lists as positions among them."""
    true, predicted = as_labels(y_true, "y_true"), as_labels(y_pred, "y_pred")
    require_same_length(y_true=true, y_pred=predicted)
    known = np.asarray([] if labels is None else labels, dtype=object)
    both = np.concatenate([np.asarray(true, object), np.asarray(predicted, object), known])
    codes, classes = pd.factorize(both, sort=True)
    true_codes, other_codes = codes[: len(true)], codes[len(true) :]
    if not np.bincount(other_codes, minlength=len(classes))[true_codes].any():
        raise ValueError(
            f"The true labels ({listed(true.unique())}) and the predicted ones "
            f"({listed(predicted.unique())}) have nothing in common. Spell them alike, "
            "or name all classes with labels=[...] if every prediction really is wrong."
        )
    return classes, true_codes, other_codes[: len(true)]
