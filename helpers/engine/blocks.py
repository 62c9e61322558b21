"""Room for rows that are laid out in blocks, and the sharing of those among the cores."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices

BLOCK = 128  # Rows that are multiplied in one go.
CELLS_PER_CHUNK = 200_000


def in_blocks(work: Callable[[int, int], None], count: int, cells: int) -> None:
    """Share `count` blocks of so many cells among the cores, as work(first block, end block)."""
    parts = slices(count, 1 + CELLS_PER_CHUNK // cells)
    in_parallel(lambda part: work(part.start, min(part.stop, count)), parts, "Indexing")


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> Array:
    """An empty array that starts on a cache line, where vector loads are fastest."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + 64, np.uint8)
    start = -memory.__array_interface__["data"][0] % 64
    return memory[start : start + size].view(dtype).reshape(shape)
