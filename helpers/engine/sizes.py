"""Check that a table's values are of a size at which distances can be measured."""

import math

import numpy as np

from helpers.core.checks import Array, InputError
from helpers.engine.compiled import compiled

ALL_BUT_THE_SIGN = 2**63 - 1


@compiled
def largest_size(matrix: Array) -> float:
    """Without their signs, floats rank as their bits do, and those are faster to compare."""
    bits, largest = matrix.reshape(matrix.size).view(np.int64), 0
    for i in range(len(bits)):
        largest = max(largest, bits[i] & ALL_BUT_THE_SIGN)
    return np.int64(largest).view(np.float64)


def require_measurable(matrix: Array, power: float, at_least: float = 0.0) -> float:
    """Refuse values whose differences, raised to `power`, would not fit in a float64.

    Returns the largest size of a value, or `at_least` if that is more.
    """
    largest = max(largest_size(matrix), at_least)
    if largest and (power * math.log10(largest) > 290 or power * math.log10(largest) < -250):
        raise InputError(
            f"Values of size {largest:.0e} raised to the power {power:g} leave the range of "
            "float64, so distances cannot be measured. Rescale the columns with ZScore."
        )
    return largest
