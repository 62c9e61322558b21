"""Lay rows out in leaves of a few dozen, and measure a query against a whole leaf at once.

The loops compare sums of |difference|**p, which rank rows as the distances do.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import aligned, in_blocks
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner, compiled_inner_sums, compiled_sums
from helpers.engine.flags import Packed
from helpers.engine.vectors import absolute, copies, flags_set, load, square_root, total, where

LEAF = 32
PLACES = np.arange(1.0, LEAF + 1)


class Leaves(NamedTuple):
    values: Array  # (leaves, columns, LEAF). A short leaf ends in copies of its last row.
    words: Array  # (leaves, words, LEAF): the flags.
    starts: Array  # Leaf i holds the points starts[i]:starts[i + 1].


@compiled
def fill_leaves(
    points: Packed, rows: Array, leaves: Leaves, first_leaf: int, end_leaf: int
) -> None:
    for leaf in range(first_leaf, end_leaf):
        own = rows[leaves.starts[leaf] : leaves.starts[leaf + 1]]
        for column in range(points.numbers.shape[1]):
            for i in range(LEAF):
                row = np.uint64(own[min(i, len(own) - 1)])
                leaves.values[leaf, column, i] = points.numbers[row, column]
        for word in range(points.words.shape[1]):
            for i in range(LEAF):
                row = np.uint64(own[min(i, len(own) - 1)])
                leaves.words[leaf, word, i] = points.words[row, word]


def make_leaves(points: Packed, rows: Array, starts: Array) -> Leaves:
    """Leaves of these rows of the points, cut at `starts`."""
    count, width = len(starts) - 1, points.numbers.shape[1]
    words = np.empty((count, points.words.shape[1], LEAF), np.uint64)
    leaves = Leaves(aligned((count, width, LEAF)), words, starts)
    in_blocks(partial(fill_leaves, points, rows, leaves), count, LEAF * (1 + width))
    return leaves


def points_of(leaves: Leaves) -> Packed:
    is_row = np.arange(LEAF) < np.diff(leaves.starts)[:, None]
    return Packed(leaves.values.swapaxes(1, 2)[is_row], leaves.words.swapaxes(1, 2)[is_row])


@compiled_inner
def is_quick_power(p: float) -> bool:
    """Whole and half powers need only products and a root, which are many times faster than **."""
    return 2 * p == int(2 * p)


@compiled_inner_sums
def add_terms(sums: Any, differences: Any, p: float) -> Any:
    """Add one column's part of the Minkowski sums."""
    if p == 2:
        return sums + differences * differences
    sizes = absolute(differences)
    if p == 1:
        return sums + sizes
    if not is_quick_power(p):
        return sums + sizes**p
    terms = sizes if p == int(p) else sizes * square_root(sizes)
    for _ in range(1, int(p)):
        terms = terms * sizes
    return sums + terms


@compiled_inner_sums
def add_columns(sums: Any, queries: Packed, q: int, leaves: Leaves, leaf: int, p: float) -> Any:
    for column in range(queries.numbers.shape[1]):
        values = load(leaves.values, (leaf, column, 0), LEAF)
        sums = add_terms(sums, values - queries.numbers[q, column], p)
    return sums


@compiled_inner_sums
def measure(queries: Packed, q: int, leaves: Leaves, leaf: int, p: float) -> Any:
    """A vector of the sums between query q and each row of the leaf."""
    sums = copies(0.0, LEAF)
    for word in range(queries.words.shape[1]):
        sums = sums + flags_set(load(leaves.words, (leaf, word, 0), LEAF) ^ queries.words[q, word])
    if p == 1:  # With p spelled out, the compiler drops the tests in `add_terms` from the loop.
        return add_columns(sums, queries, q, leaves, leaf, 1.0)
    if p == 2:
        return add_columns(sums, queries, q, leaves, leaf, 2.0)
    return add_columns(sums, queries, q, leaves, leaf, p)


@compiled_sums
def sum_distances(queries: Packed, leaves: Leaves, owners: Array, totals: Array) -> None:
    """Add the Euclidean distance from query q to each row of leaf i to totals[q, owners[i]]."""
    queries, leaves = borrowed((queries, leaves))
    for leaf in range(len(owners)):
        is_row = load(PLACES, (0,), LEAF) <= leaves.starts[leaf + 1] - leaves.starts[leaf]
        for q in range(len(queries.numbers)):
            sums = measure(queries, q, leaves, leaf, 2.0)
            totals[q, owners[leaf]] += total(where(is_row, square_root(sums), 0.0))
