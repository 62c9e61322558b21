"""Divide rows into training and test rows, or into folds."""

import math
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Labels, Table, require_count, require_same_rows
from helpers.core.labels import as_labels

type Folds = Any  # A count, pairs of row positions, or a splitter such as KFold(3).


def take(values: Any, rows: Array) -> Any:
    if isinstance(values, pd.DataFrame | pd.Series):
        return values.iloc[rows]
    return values[rows] if isinstance(values, np.ndarray) else [values[row] for row in rows]


def shuffled_by_class(y: Labels, random: np.random.RandomState) -> tuple[Array, Array]:
    """The rows class by class, shuffled within each, and the size of each class."""
    codes, _ = pd.factorize(as_labels(y), sort=True)
    order = random.permutation(len(codes))
    return order[np.argsort(codes[order], kind="stable")], np.bincount(codes)


def train_test_split(
    X: Table,
    y: Labels,
    test_size: float = 0.25,
    random_state: int | None = 0,
    stratify: Labels = None,
) -> tuple[Any, Any, Any, Any]:
    """X_train, X_test, y_train, y_test. Without `stratify` the rows are scikit-learn's.

    X, y: the rows and their labels.
    test_size: a share of the rows, or a count.
    random_state: the seed of the shuffle, or None for a new one each time.
    stratify: labels, usually y. Each of their classes keeps its share on both sides as nearly as
        it can, and always keeps a training row.
    """
    if isinstance(stratify, bool | str):
        raise InputError("stratify takes the labels themselves. Pass stratify=y, or leave it out.")
    require_same_rows(X=X, y=y)
    if stratify is not None:
        require_same_rows(X=X, stratify=stratify)
    n_test = math.ceil(test_size * len(X)) if isinstance(test_size, float) else test_size
    if not 0 < n_test < len(X):
        raise InputError(
            f"test_size={test_size} of {len(X)} rows leaves one side without rows. "
            "Give a share between 0 and 1, or more rows."
        )
    random = np.random.RandomState(random_state)
    if stratify is None:
        order = random.permutation(len(X))
    else:
        order, sizes = shuffled_by_class(stratify, random)
        if n_test > len(X) - len(sizes):
            raise InputError(
                f"{len(sizes)} classes cannot all keep a training row. Lower test_size."
            )
        # The i-th of a class's n rows queues at (i + 1/2) / n, and its last row behind all others.
        place = np.concatenate([(np.arange(n) + 0.5) / n for n in sizes])
        place[np.cumsum(sizes) - 1] = 2
        order = order[np.argsort(place, kind="stable")]
        order = np.concatenate([random.permutation(side) for side in np.split(order, [n_test])])
    test, train = order[:n_test], order[n_test:]
    return take(X, train), take(X, test), take(y, train), take(y, test)


def stratified_folds(
    y: Labels, n_folds: int = 5, repeats: int = 1, random_state: int | None = 0
) -> list[tuple[Array, Array]]:
    """(training rows, validation rows) for each fold. Each class is dealt out like cards.

    y: the labels.
    n_folds: how many folds the rows are dealt into.
    repeats: how often they are shuffled and dealt.
    random_state: the seed of the shuffles, or None for a new one each time.
    """
    require_count("cv", n_folds, 2)
    require_count("repeats", repeats, 1)
    if n_folds > len(y):
        raise InputError(f"{len(y)} rows cannot fill {n_folds} folds. Use fewer folds.")
    random, folds = np.random.RandomState(random_state), []
    for _ in range(repeats):
        fold_of = np.argsort(shuffled_by_class(y, random)[0]) % n_folds
        folds += [
            (np.flatnonzero(fold_of != i), np.flatnonzero(fold_of == i)) for i in range(n_folds)
        ]
    return folds


def as_folds(cv: Folds, X: Table, y: Labels) -> list[tuple[Array, Array]]:
    if hasattr(cv, "get_n_splits"):
        if "Group" in type(cv).__name__:
            raise InputError("This cv needs the groups. Pass list(cv.split(X, y, groups)) as cv.")
        cv = cv.split(X, y)
    if not np.iterable(cv):
        return stratified_folds(y, cv)
    folds = [(np.asarray(train), np.asarray(held)) for train, held in cv]
    sides = [side for fold in folds for side in fold]
    if not folds or not all(
        side.size and side.dtype.kind in "iu" and side.min() >= 0 and side.max() < len(y)
        for side in sides
    ):
        raise InputError(f"cv must be a count, or pairs of row positions from 0 to {len(y) - 1}.")
    return folds
