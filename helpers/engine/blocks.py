"""Lay rows out for the neighbour search: merge equal rows, and group nearby ones in boxes."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.flags import Packed

BLOCK = 128  # Rows that are measured in one go.
SAMPLE = 16  # About this many rows decide which column is the widest, and where its middle is.
CELLS_PER_CHUNK = 100_000
PART = 30_000  # Rows are cut into parts of at most this many, which the cores then share.
MIXER = np.uint64(0x9E3779B97F4A7C15)


class Blocks(NamedTuple):
    values: Array  # (blocks, columns, BLOCK); by column, so that the loops vectorise.
    starts: Array  # Block b holds the points starts[b]:starts[b + 1].
    low: Array  # (columns, blocks): the corners of the boxes.
    high: Array
    columns: Array  # (blocks, columns): each block's column order, varying ones first.
    varying: Array  # How many columns vary within each block.
    first: Array  # (blocks, columns): in that order, the values of those that do not vary.
    words: Array  # (blocks, words, BLOCK): the flags.
    always: Array  # (words, blocks): the flags that are set in every row of a block,
    ever: Array  # and those that are set in any.


@compiled_inner
def mixed(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(32))) * MIXER
    return (bits ^ (bits >> np.uint64(29))) * MIXER


@compiled
def add_hashes(bits: Array, keys: Array) -> None:
    """Mix each row into its key."""
    for row in range(len(bits)):
        key = mixed(keys[row])
        for column in range(bits.shape[1]):
            key += mixed(bits[row, column] + np.uint64(column + 1) * MIXER) >> np.uint64(1)
        keys[row] = mixed(key)


def merge_equal(rows: Packed, labels: Array) -> tuple[Array, Array]:
    """An order that puts equal rows together, and where each run of them starts and ends.

    Sorting by content also makes the result independent of the order in which the rows came.
    """
    count, keys = len(labels), labels.astype(np.uint64)
    parts = [part.view(np.uint64) for part in rows if part.size]
    with np.errstate(over="ignore"):  # The hash wraps around on purpose.
        for part in parts:
            add_hashes(part, keys)
    # With each row's number in the low bits of its key, a plain sort is a fast, stable argsort.
    low_bits = np.uint64(2 ** count.bit_length() - 1)
    numbered = np.sort((keys & ~low_bits) | np.arange(count, dtype=np.uint64))
    order, starts_run = (numbered & low_bits).view(np.int64), np.ones(count + 1, bool)
    alike = 1 + np.flatnonzero((numbered[1:] ^ numbered[:-1]) <= low_bits)
    these, before = order[alike], order[alike - 1]
    starts_run[alike] = labels[these] != labels[before]
    for part in parts:
        starts_run[alike] |= (part[these] != part[before]).any(axis=1)
    return order, np.flatnonzero(starts_run)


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


@compiled
def fill_blocks(
    points: Array, words: Array, blocks: Blocks, first_block: int, end_block: int
) -> None:
    """Find the boxes, and copy the points into their blocks, padded with the last one."""
    for block in range(first_block, end_block):
        start, end = blocks.starts[block], blocks.starts[block + 1]
        varying, constant = 0, points.shape[1]
        for column in range(points.shape[1]):
            low = high = points[start, column]
            for row in range(start, end):
                low, high = min(low, points[row, column]), max(high, points[row, column])
            blocks.low[column, block], blocks.high[column, block] = low, high
            if low == high:
                constant -= 1
                blocks.columns[block, constant], blocks.first[block, constant] = column, low
                continue
            for i in range(BLOCK):
                blocks.values[block, varying, i] = points[min(start + i, end - 1), column]
            blocks.columns[block, varying] = column
            varying += 1
        blocks.varying[block] = varying
        for word in range(words.shape[1]):
            always = ever = words[start, word]
            for i in range(BLOCK):
                flags = blocks.words[block, word, i] = words[min(start + i, end - 1), word]
                always, ever = always & flags, ever | flags
            blocks.always[word, block], blocks.ever[word, block] = always, ever


def make_blocks(points: Packed, starts: Array) -> Blocks:
    """Blocks of the points, cut at `starts`."""
    count, width = len(starts) - 1, points.numbers.shape[1]
    low, high = np.empty((2, width, count))
    columns, varying = np.empty((count, width), np.uint32), np.empty(count, np.int64)
    values, first = aligned((count, width, BLOCK)), np.empty((count, width))
    words = aligned((count, points.words.shape[1], BLOCK), np.uint64)
    always, ever = np.empty((2, words.shape[1], count), np.uint64)
    blocks = Blocks(values, starts, low, high, columns, varying, first, words, always, ever)
    in_blocks(lambda first, end: fill_blocks(*points, blocks, first, end), count, 1 + width)
    return blocks


def in_blocks(work: Callable[[int, int], None], count: int, width: int) -> None:
    """Share `count` blocks of this width among the cores, as work(first block, end block)."""
    parts = slices(count, 1 + CELLS_PER_CHUNK // (BLOCK * width))
    in_parallel(lambda part: work(part.start, min(part.stop, count)), parts, "Indexing")


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> Array:
    """An empty array that starts on a cache line, where vector loads are fastest."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.__array_interface__["data"][0] % 64
    return memory[start : start + size].view(dtype).reshape(shape)
