"""Find the rows that must not be parted by a split: copies, and the rows of one group."""

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components

from helpers.core.checks import Array
from helpers.core.tables import is_text
from helpers.core.times import is_time

FEW_KINDS = 20  # Of rows, or of values in a column.


def kinds_of(table: pd.DataFrame) -> Array:
    """A number for each row, which is the same for equal rows."""
    return table.groupby(list(table), dropna=False, sort=False).ngroup().to_numpy()


def agree_by_chance(X: pd.DataFrame, y: pd.Series) -> bool:
    """Whether equal rows are separate cases, in columns that allow only a few different rows.

    Shuffling each column within each class destroys copies, but leaves as many chance agreements.
    """
    if not all(is_coarse(column) for _, column in X.items()):
        return False
    random = np.random.RandomState(0)
    labels = pd.factorize(y)[0]
    shuffled = X.apply(lambda column: column.array[np.lexsort((random.random(len(X)), labels))])
    kinds, kinds_by_chance = kinds_of(X).max() + 1, kinds_of(shuffled).max() + 1
    if kinds < FEW_KINDS:
        return kinds_by_chance < 3 * FEW_KINDS
    with_labels = kinds_of(pd.DataFrame({"kind": kinds_of(X), "label": y.to_numpy()}))
    all_repeated_alike = np.gcd.reduce(np.bincount(with_labels)) > 1
    return not all_repeated_alike and 0.8 * kinds_by_chance <= kinds <= len(X) / 2


def is_coarse(column: pd.Series) -> bool:
    """Categories, a few values, or whole numbers that fill their range, as ages do."""
    if is_text(column) or column.nunique() < FEW_KINDS:
        return True
    if is_time(column) or (column.dropna() % 1 > 0).mean() > 0.1:  # A baby's age may be 0.5.
        return False
    return column.max() - column.min() < 2 * column.nunique()


def is_common_case(kinds: Array, y: pd.Series) -> Array:
    """For each row, whether its kind is far too frequent, and too mixed in its labels, for copies.

    Customers who bought nothing can be such a kind, among others who all differ.
    """
    by_label = y.groupby(kinds).value_counts()
    sizes, commonest = np.bincount(kinds), by_label.groupby(level=0).max().to_numpy()
    is_frequent = sizes >= max(FEW_KINDS, 10 * np.median(sizes))
    return (is_frequent & (sizes - commonest >= 3))[kinds]


def joined(first: Array, second: Array) -> Array:
    """Number the rows alike if they share a group of either kind, or are linked through others."""
    size = 2 * len(first)
    links = coo_array((np.ones(len(first)), (first, len(first) + second)), (size, size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0]


def groups_of(column: pd.Series) -> Array:
    """A number for each value. A row with a gap is a group of its own."""
    groups, names = pd.factorize(column)
    groups[groups < 0] = len(names) + np.arange((groups < 0).sum())
    return groups
