"""Quick lower bounds on squared Euclidean distances, from a matrix product in float32.

|a - b|² is |a|² + |b|² - 2 a·b. So a *point* [-2a, 1, |a|²] times a *column* [b, |b|², 1] gives it
in one product, whose rounding error is below `error` × (|a|² + |b|²). The lengths are lowered by
that much, so a product is never above the true value, nor more than twice that far below it. The
bounds only rule rows out. Whatever they leave in doubt is measured exactly, in float64.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import BLOCK, aligned, in_blocks
from helpers.engine.compiled import compiled_inner, compiled_inner_sums, compiled_sums
from helpers.engine.vectors import HAS_WIDE_REGISTERS, absolute, as_bits, copies, load, store

TILE = 4  # So many points, and so many of their entries, are multiplied together.
SPAN = 64 if HAS_WIDE_REGISTERS else 16  # So many columns' sums with a tile fit in the registers.
UNDERFLOW = 1e-30  # More than all that float32 can lose to numbers that are too small for it.
FARTHEST = 2.0**40  # A point beyond this is so far out that its error covers every column anyway.
WIDEST = 50_000  # With more columns, the error would be too large for its bound to hold.


class Frame(NamedTuple):
    """Rows are moved to this origin, so that offsets cost no digits, and scaled to below 1."""

    origin: Array
    scale: float
    error: float
    stretch: float  # A squared distance is at most (its bound + `slack_of`) × this.


def frame_of(X: Array, largest: float) -> Frame:
    """For rows like X, in which no value is farther from zero than `largest`."""
    sample = np.sort(X[:: 1 + len(X) // 16], axis=0)
    # Each of d + 2 terms is rounded once, and together they are at most 2 (|a|² + |b|²). The rest
    # covers the rounding of a and b to float32.
    error = (2 * X.shape[1] + 16) * 2.0**-24
    stretch = 1 / (1 - 5 * error) if X.shape[1] <= WIDEST else np.inf
    return Frame(sample[len(sample) // 2], 2.0 ** -(math.frexp(largest)[1] + 1), error, stretch)


@compiled_inner
def slack_of(length: float, frame: Frame) -> float:
    """With |b|² <= 2 |a|² + 2 |a - b|², the error is one part in |a|² and one in the result."""
    return 7 * frame.error * (length + UNDERFLOW) + 3 * UNDERFLOW


def width_of(X: Array) -> int:
    """The entries of a point: the row's, two more, and zeros up to whole tiles."""
    return -(-(X.shape[1] + 2) // TILE) * TILE


def room_for_points(count: int, width: int) -> Array:
    return np.zeros((-(-count // TILE) * TILE, width), np.float32)


@compiled_inner_sums
def write_point(X: Array, row: int, frame: Frame, points: Array, at: int) -> None:
    length, d = 0.0, X.shape[1]
    for j in range(d):
        value = min(max((X[row, j] - frame.origin[j]) * frame.scale, -FARTHEST), FARTHEST)
        points[at, j], length = -2 * value, length + value * value
    points[at, d], points[at, d + 1] = 1, length * (1 - frame.error) - UNDERFLOW


@compiled_inner_sums
def write_block(
    X: Array, rows: Array, frame: Frame, blocks: Array, block: int, lengths: Array
) -> None:
    """Turn BLOCK of the rows into columns, four at a time. More would be read more slowly."""
    d = X.shape[1]
    for tile in range(BLOCK // TILE):
        first = tile * TILE
        chosen = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
        for j in range(d):
            origin = frame.origin[j]
            for i in range(TILE):
                blocks[block, j, first + i] = (X[chosen[i], j] - origin) * frame.scale
    for i in range(BLOCK):
        lengths[i] = 0.0
    for j in range(d):
        for i in range(BLOCK):
            lengths[i] += np.float64(blocks[block, j, i]) ** 2
    for i in range(BLOCK):
        blocks[block, d, i], blocks[block, d + 1, i] = lengths[i] * (1 - frame.error), 1
    for j in range(d + 2, blocks.shape[1]):
        for i in range(BLOCK):
            blocks[block, j, i] = 0


@compiled_sums
def fill_columns(X: Array, frame: Frame, blocks: Array, first_block: int, end_block: int) -> None:
    rows, lengths = np.empty(BLOCK, np.uint32), np.empty(BLOCK)
    for block in range(first_block, end_block):
        for i in range(BLOCK):
            rows[i] = min(block * BLOCK + i, len(X) - 1)
        write_block(X, rows, frame, blocks, block, lengths)


def room_for_columns(X: Array) -> Array:
    return aligned((-(-len(X) // BLOCK), width_of(X), BLOCK), np.float32)


def as_columns(X: Array, frame: Frame) -> Array:
    """The rows X as columns: shape (blocks, width, BLOCK). The last row fills the last block."""
    blocks = room_for_columns(X)
    in_blocks(partial(fill_columns, X, frame, blocks), len(blocks), blocks[0].size)
    return blocks


@compiled_inner
def is_blank(points: Array, first: int, j: int) -> bool:
    """Whether a tile of points has only zeros in the tile of entries from j on."""
    if points[first, j] != 0:
        return False
    sizes = copies(np.float32(0), TILE)
    for point in range(TILE):
        sizes = sizes + absolute(load(points, (first + point, j), TILE))
    return not as_bits(sizes > 0)


@compiled_inner_sums
def multiply(points: Array, first: int, blocks: Array, block: int, bounds: Array) -> None:
    """Set bounds[r × BLOCK + i] to the point first + r times column i, for r from 0 to 3.

    The four points are spelled out so that their sums stay in registers, and share each load.
    """
    for start in range(0, BLOCK, SPAN):
        a = b = c = d = copies(np.float32(0), SPAN)
        for tile in range(blocks.shape[1] // TILE):
            if is_blank(points, first, tile * TILE):  # As in the margins of images.
                continue
            for step in range(TILE):
                j = tile * TILE + step
                values = load(blocks, (block, j, start), SPAN)
                a, b = a + values * points[first, j], b + values * points[first + 1, j]
                c, d = c + values * points[first + 2, j], d + values * points[first + 3, j]
        store(bounds, (start,), a)
        store(bounds, (start + BLOCK,), b)
        store(bounds, (start + 2 * BLOCK,), c)
        store(bounds, (start + 3 * BLOCK,), d)


@compiled_inner_sums
def squared_sum(A: Array, a: int, B: Array, b: int) -> float:
    """What the bounds stand in for: the squared distance from A[a] to B[b], in float64."""
    total = 0.0
    for j in range(A.shape[1]):
        total += (A[a, j] - B[b, j]) ** 2
    return total


@compiled_sums
def is_too_coarse(sample: Array, frame: Frame) -> bool:
    """Whether the bounds could not tell these rows' neighbours apart, as in far-flung groups."""
    blurred, origin = 0, frame.origin.reshape(1, -1)
    for row in range(min(len(sample), 16)):
        nearest = np.inf
        for other in range(len(sample)):
            if other != row:
                nearest = min(nearest, squared_sum(sample, row, sample, other))
        length = squared_sum(sample, row, origin, 0) * frame.scale**2
        blurred += slack_of(length, frame) > nearest * frame.scale**2 / 8
    return blurred > 2
