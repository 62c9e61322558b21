"""Lay rows out for the neighbour search: merge equal rows, and group nearby ones in boxes."""

import math
from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled, compiled_inner

BLOCK = 96  # Rows that are measured in one go: with 50 columns they fit the fastest cache.
SAMPLE = 32  # About this many rows decide which column is the widest.


class Blocks(NamedTuple):
    values: Array  # (blocks, varying columns, BLOCK); by column, so that the loops vectorise.
    starts: Array  # Block b holds the points starts[b]:starts[b + 1].
    low: Array  # (columns, blocks): the corners of the boxes.
    high: Array
    columns: Array  # (blocks, columns): each block's column order, varying ones first.
    varying: Array  # How many columns vary within each block.
    first: Array  # (blocks, columns): in that order, the values of those that do not vary.
    counts: Array  # How many equal rows each point stands for.


@compiled
def fingerprints(bits: Array, labels: Array) -> Array:
    """A hash of each row and its label."""
    keys = np.empty(len(bits), np.uint64)
    for row in range(len(bits)):
        key = np.uint64(labels[row])
        for column in range(bits.shape[1]):
            key += bits[row, column]
            key = (key ^ (key >> np.uint64(29))) * np.uint64(0x9E3779B97F4A7C15)
        keys[row] = key
    return keys


@compiled
def starts_run(X: Array, labels: Array, order: Array) -> Array:
    """For each row in `order`, whether it differs from the one before."""
    differs = np.empty(len(order), np.bool_)
    for i in range(len(order)):
        differs[i] = i == 0 or labels[order[i]] != labels[order[i - 1]]
        for column in range(X.shape[1]):
            if differs[i]:
                break
            differs[i] = X[order[i], column] != X[order[i - 1], column]
    return differs


def merge_equal(X: Array, labels: Array) -> tuple[Array, Array]:
    """An order that puts equal rows together, and where each run of them starts and ends.

    Sorting by content also makes the result independent of the order in which the rows came.
    """
    with np.errstate(over="ignore"):  # The hash wraps around on purpose.
        keys = fingerprints(X.view(np.uint64), labels)
    # With each row's number in the low bits of its key, a plain sort is a fast, stable argsort.
    low_bits = np.uint64(2 ** len(X).bit_length() - 1)
    numbered = (keys & ~low_bits) | np.arange(len(X), dtype=np.uint64)
    order = (np.sort(numbered) & low_bits).view(np.int64)
    return order, np.append(np.flatnonzero(starts_run(X, labels, order)), len(X))


@compiled
def widest_column(X: Array, rows: Array, order: Array) -> int:
    """The column in which a sample of the rows varies most."""
    sums, squares, count = np.zeros(X.shape[1]), np.zeros(X.shape[1]), 0
    for i in range(0, len(order), 1 + len(order) // SAMPLE):
        first, row = rows[order[0]], rows[order[i]]
        count += 1
        for column in range(X.shape[1]):
            difference = X[row, column] - X[first, column]
            sums[column] += difference
            squares[column] += difference * difference
    widest = 0
    for column in range(X.shape[1]):
        squares[column] -= sums[column] * (sums[column] / count)
        if squares[column] > squares[widest]:
            widest = column
    return widest


@compiled_inner
def move_forward(keys: Array, order: Array, pivot: float, equal_too: bool) -> int:
    """Move the keys below the pivot to the front, and `order` with them. Return how many."""
    front = 0
    for i in range(len(keys)):
        key, item = keys[i], order[i]
        keys[i], order[i] = keys[front], order[front]
        keys[front], order[front] = key, item
        front += (key < pivot) | (equal_too & (key == pivot))
    return front


@compiled
def cut_near(keys: Array, order: Array, target: int) -> int:
    """Quickselect: split as near to `target` as is possible without parting equal keys."""
    low, high = 0, len(keys)
    while True:
        pivot = keys[(low + high) // 2]
        below = low + move_forward(keys[low:high], order[low:high], pivot, False)
        if target < below:
            high = below
            continue
        above = below + move_forward(keys[below:high], order[below:high], pivot, True)
        if target >= above:
            low = above
        elif above < len(keys) and (below == 0 or above - target < target - below):
            return above
        else:
            return below or target


@compiled
def group_nearby(X: Array, rows: Array, size: int, order: Array) -> Array:
    """Halve `rows` along the widest column until no part exceeds `size`.

    Sorts `order`, the positions in `rows`, part by part. Returns where the parts start and end.
    """
    keys = np.empty(len(rows))
    starts, ends = np.zeros(len(rows) + 1, np.int64), np.empty(len(rows) + 1, np.int64)
    parts, waiting, ends[0] = 0, 1, len(rows)
    while waiting:
        start, end = starts[parts], ends[waiting - 1]
        if end - start <= size:
            parts, waiting = parts + 1, waiting - 1
            starts[parts] = end
            continue
        column = widest_column(X, rows, order[start:end])
        for i in range(start, end):
            keys[i] = X[rows[order[i]], column]
        half = (end - start + size - 1) // size // 2 * size  # Whole blocks, so that few are padded.
        ends[waiting] = start + cut_near(keys[start:end], order[start:end], half)
        waiting += 1
    return starts[: parts + 1]


@compiled
def find_boxes(X: Array, rows: Array, starts: Array, low: Array, high: Array) -> None:
    for block in range(len(starts) - 1):
        for i in range(starts[block], starts[block + 1]):
            for column in range(X.shape[1]):
                low[block, column] = min(low[block, column], X[rows[i], column])
                high[block, column] = max(high[block, column], X[rows[i], column])


@compiled
def fill_blocks(X: Array, rows: Array, starts: Array, columns: Array, values: Array) -> None:
    """Copy the rows into their blocks. A short block is padded with its last row."""
    for block in range(len(values)):
        for j in range(values.shape[1]):
            for i in range(BLOCK):
                row = rows[min(starts[block] + i, starts[block + 1] - 1)]
                values[block, j, i] = X[row, columns[block, j]]


def make_blocks(X: Array, rows: Array, starts: Array, counts: Array) -> Blocks:
    """Blocks of X[rows], cut at `starts`."""
    low, high = X[rows[starts[:-1]]], X[rows[starts[:-1]]]
    find_boxes(X, rows, starts, low, high)
    columns = np.argsort(low == high, axis=1, kind="stable").astype(np.uint32)
    varying, first = (low < high).sum(axis=1), np.take_along_axis(low, columns, axis=1)
    values = aligned(len(low), varying.max(), BLOCK)
    fill_blocks(X, rows, starts, columns, values)
    return Blocks(values, starts, low.T.copy(), high.T.copy(), columns, varying, first, counts)


def aligned(*shape: int) -> Array:
    """An array of zeros that starts on a cache line, where vector loads are fastest."""
    size = math.prod(shape)
    memory = np.zeros(size + 8)
    start = (-memory.ctypes.data % 64) // 8
    return memory[start : start + size].reshape(shape)
