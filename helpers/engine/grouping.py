"""Put nearby rows together, by cutting them in two along the widest column again and again."""

from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.leaves import LEAF

SAMPLE = 16  # About this many rows decide which column is the widest, and where its middle is.
PART = 30_000  # Rows are cut into parts of at most this many, which the cores then share.


class Groups(NamedTuple):
    order: Array  # Group i is the rows order[starts[i] : starts[i + 1]].
    starts: Array
    spans: Array  # For each group, the size of the part that was cut just after it.


@compiled_inner
def widest_column(X: Array, order: Array, start: int, end: int, sums: Array) -> tuple[int, float]:
    """The column in which a sample of the rows varies most, and the sample's mean in it."""
    first, count, widest = order[start], 0, 0
    for column in range(X.shape[1]):
        sums[0, column] = sums[1, column] = 0.0
    for i in range(start, end, 1 + (end - start) // SAMPLE):
        row, count = order[i], count + 1
        for column in range(X.shape[1]):
            difference = X[row, column] - X[first, column]
            sums[0, column] += difference
            sums[1, column] += difference * difference
    for column in range(X.shape[1]):
        sums[1, column] -= sums[0, column] * (sums[0, column] / count)
        if sums[1, column] > sums[1, widest]:
            widest = column
    return widest, X[first, widest] + sums[0, widest] / count


@compiled_inner
def move_forward(
    keys: Array, order: Array, start: int, end: int, pivot: float, equal_too: bool
) -> int:
    """Move the keys below the pivot to the front, and `order` with them. Return where they end."""
    front = np.uint64(start)
    for i in range(np.uint64(start), np.uint64(end)):
        key, item = keys[i], order[i]
        keys[i], order[i] = keys[front], order[front]
        keys[front], order[front] = key, item
        front += np.uint64((key < pivot) | (equal_too & (key == pivot)))
    return np.intp(front).item()


@compiled_inner
def cut_near(keys: Array, order: Array, start: int, end: int, pivot: float, size: int) -> int:
    """Quickselect: cut near the middle, and part equal keys only to avoid a sliver.

    Few rows are cut exactly after whole blocks, so that little is padded. Many can be cut roughly.
    """
    target = start + (end - start + size - 1) // size // 2 * size
    leeway, low, high = (end - start) // 4 if end - start > 4 * size else 0, start, end
    while True:
        below = move_forward(keys, order, low, high, pivot, False)
        if abs(below - target) <= leeway:
            return below
        if target < below:
            high = below
        else:
            above = move_forward(keys, order, below, high, pivot, True)
            if target < above:
                nearer = above if above - target < target - below else below
                for cut in (nearer, above + below - nearer):
                    if min(cut - start, end - cut) > size // 8:
                        return cut
                return target
            low = above
        pivot = keys[(low + high) // 2]


@compiled
def halve(X: Array, order: Array, size: int, span: int, keys: Array, sums: Array) -> Array:
    """Halve `order` along the widest column until no part exceeds `size`.

    Returns two rows: where each part ends, and the size of the part that was cut there, which at
    the very end is `span`.
    """
    cuts = np.empty((len(order) + 1, 2), np.int64)  # Those still ahead are stacked at its back.
    X, order, keys, sums = borrowed((X, order, keys, sums))
    start, parts, waiting = 0, 0, 1
    cuts[-1, 0], cuts[-1, 1] = len(order), span
    while waiting:
        end = cuts[-waiting, 0]
        if end - start <= size:
            cuts[parts, 0], cuts[parts, 1] = end, cuts[-waiting, 1]
            start, parts, waiting = end, parts + 1, waiting - 1
            continue
        column, middle = widest_column(X, order, start, end, sums)
        for i in range(np.uint64(start), np.uint64(end)):
            keys[i] = X[np.uint64(order[i]), np.uint64(column)]
        waiting += 1
        cuts[-waiting, 0] = cut_near(keys, order, start, end, middle, min(size, LEAF))
        cuts[-waiting, 1] = end - start
    return cuts[:parts].T


def group_nearby(X: Array, size: int) -> Groups:
    """Groups of at most `size` nearby rows."""
    order = np.arange(len(X))

    def cut_up(start: int, end: int, span: int, most: int = size) -> Array:
        room = np.empty(end - start), np.empty((2, X.shape[1]))
        return halve(X, order[start:end], most, span, *room) + np.array([[start], [0]])

    if len(X) <= PART:
        ends, spans = cut_up(0, len(X), 0)
    else:
        ends, spans = cut_up(0, len(X), 0, PART)
        parts = list(zip([0, *ends[:-1]], ends, spans, strict=True))
        ends, spans = np.hstack(in_parallel(lambda part: cut_up(*part), parts, "Indexing"))
    return Groups(order, np.concatenate([[0], ends]), spans)
