"""Each column's mean and spread. Rows are added in order, so arrays and DataFrames round alike."""

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled


@compiled
def add_deviations(X: Array, origin: Array, counts: Array, totals: Array, squares: Array) -> None:
    for row in range(len(X)):
        for column in range(X.shape[1]):
            is_known = not np.isnan(X[row, column])
            deviation = X[row, column] - origin[column] if is_known else 0.0
            counts[column] += is_known
            totals[column] += deviation
            squares[column] += deviation * deviation


def moments(X: Array, origin: Array) -> Array:
    """For each column's values: their count, and the sums of x - origin and of its square."""
    sums = np.zeros((3, X.shape[1]))
    with np.errstate(all="ignore"):
        add_deviations(np.broadcast_to(X, X.shape), origin, *sums)  # As read-only, to compile less.
    return sums


def mean_and_deviation(X: Array, ddof: int) -> tuple[Array, Array, Array]:
    """Each column's count of values, their mean and their standard deviation."""
    # Measured from one of its own values, a constant column is exactly zero.
    origin = X[0].copy()
    for column in np.flatnonzero(np.isnan(origin)):
        origin[column] = X[np.isnan(X[:, column]).argmin(), column]
    with np.errstate(all="ignore"):
        count, total, _ = moments(X, origin)
        mean = origin + total / count
        _, total, squares = moments(X, mean)
        mean, spread = mean + total / count, np.sqrt(squares / (count - ddof))
    # Where the squares left the range of float64, measure again in a unit near the values.
    for column in np.flatnonzero((count > ddof) & ~((spread > 1e-140) & (spread < 1e140))):
        unit = 2.0 ** (np.frexp(np.nanmax(np.abs(X[:, column])))[1] - 1)
        if not 1e-50 < unit < 1e50:
            _, *in_unit = mean_and_deviation(X[:, [column]] / unit, ddof)
            mean[column], spread[column] = unit * np.concatenate(in_unit)
    return count, mean, spread
