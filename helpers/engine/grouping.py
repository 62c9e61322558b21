"""Put nearby rows together, by cutting them in two along the widest column again and again."""

from itertools import pairwise

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel
from helpers.engine.blocks import BLOCK
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner

SAMPLE = 16  # About this many rows decide which column is the widest, and where its middle is.
PART = 30_000  # Rows are cut into parts of at most this many, which the cores then share.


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
    leeway, low, high = (end - start) // 4 if end - start > 8 * size else 0, start, end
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
def halve(X: Array, order: Array, size: int, keys: Array, edges: Array, sums: Array) -> int:
    """Halve `order` along the widest column until no part exceeds `size`. Return their number.

    `edges` gets where the parts start. The ends of those still waiting are stacked at its back.
    """
    X, order, keys, sums = borrowed((X, order, keys, sums))
    parts, waiting, edges[0], edges[-1] = 0, 1, 0, len(order)
    while waiting:
        start, end = edges[parts], edges[-waiting]
        if end - start <= size:
            parts, waiting = parts + 1, waiting - 1
            edges[parts] = end
            continue
        column, middle = widest_column(X, order, start, end, sums)
        for i in range(start, end):
            keys[i] = X[order[i], column]
        waiting += 1
        edges[-waiting] = cut_near(keys, order, start, end, middle, min(size, BLOCK))
    return parts


def group_nearby(X: Array, size: int) -> tuple[Array, Array]:
    """An order of the rows, and where in it groups of at most `size` nearby ones start and end."""
    order = np.arange(len(X))

    def cut(start: int, end: int, most: int) -> Array:
        edges, sums = np.empty(end - start + 3, np.int64), np.empty((2, X.shape[1]))
        parts = halve(X, order[start:end], most, np.empty(end - start), edges, sums)
        return start + edges[1 : parts + 1]

    if len(X) <= PART:
        return order, np.append(0, cut(0, len(X), size))
    parts = list(pairwise([0, *cut(0, len(X), PART).tolist()]))
    ends = in_parallel(lambda part: cut(part[0], part[1], size), parts, "Indexing")
    return order, np.concatenate([[0], *ends])
