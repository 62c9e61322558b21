"""Keep columns of 0 and 1 as bits, so that one instruction compares 64 of them.

Such a *flag* adds 1 to a Minkowski sum if it differs, whatever the power. One-hot encoding makes
tables that are nearly all flags.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array

FEWEST_FLAGS = 4  # Fewer are measured just as fast as numbers.


class Packed(NamedTuple):
    numbers: Array  # (rows, other columns)
    words: Array  # (rows, words of 64 flags)

    def take(self, rows: Array) -> Packed:
        return Packed(self.numbers.take(rows, axis=0), self.words.take(rows, axis=0))

    def part(self, rows: slice) -> Packed:
        return Packed(self.numbers[rows], self.words[rows])


def zeros_or_ones(X: Array) -> Array:
    return ((X == 0) | (X == 1)).all(axis=0)


def flag_columns(X: Array) -> Array:
    """Which columns are worth packing. A few rows are enough to clear most tables."""
    if np.count_nonzero(zeros_or_ones(X[:8])) >= FEWEST_FLAGS:
        is_flag = zeros_or_ones(X)
        if np.count_nonzero(is_flag) >= FEWEST_FLAGS:
            return is_flag
    return np.zeros(X.shape[1], bool)


def pack(X: Array, is_flag: Array) -> Packed:
    words = np.zeros((len(X), -(-np.count_nonzero(is_flag) // 64)), np.uint64)
    if not words.size:
        return Packed(X, words)
    octets = np.packbits((X == 1).compress(is_flag, axis=1), axis=1)
    words.view(np.uint8)[:, : octets.shape[1]] = octets
    return Packed(X.compress(~is_flag, axis=1), words)


def unpack(rows: Packed, is_flag: Array) -> Array:
    X = np.empty((len(rows.numbers), len(is_flag)))
    X[:, ~is_flag] = rows.numbers
    X[:, is_flag] = np.unpackbits(rows.words.view(np.uint8), axis=1, count=is_flag.sum())
    return X
