"""Lay rows out for the neighbour search, in blocks with a box around each."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices
from helpers.engine.compiled import compiled
from helpers.engine.flags import Packed

BLOCK = 128  # Rows that are measured in one go.
CELLS_PER_CHUNK = 100_000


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
