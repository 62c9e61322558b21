"""Find equal rows by a hash of their bits, so that a search measures them only once."""

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled, compiled_inner

MIXER = np.uint64(0x9E3779B97F4A7C15)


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


def merge_equal(X: Array, labels: Array) -> tuple[Array, Array]:
    """An order that puts equal rows together, and where each run of them starts and ends.

    Sorting by content also makes the result independent of the order in which the rows came.
    """
    count, keys = len(labels), labels.astype(np.uint64)
    bits = X.view(np.uint64)
    with np.errstate(over="ignore"):  # The hash wraps around on purpose.
        add_hashes(bits, keys)
    # With each row's number in the low bits of its key, a plain sort is a fast, stable argsort.
    low_bits = np.uint64(2 ** count.bit_length() - 1)
    numbered = np.sort((keys & ~low_bits) | np.arange(count, dtype=np.uint64))
    order, starts_run = (numbered & low_bits).view(np.int64), np.ones(count + 1, bool)
    alike = 1 + np.flatnonzero((numbered[1:] ^ numbered[:-1]) <= low_bits)
    these, before = order[alike], order[alike - 1]
    starts_run[alike] = (labels[these] != labels[before]) | (bits[these] != bits[before]).any(
        axis=1
    )
    return order, np.flatnonzero(starts_run)
