"""Each column's mean and spread. Rows are added in order, so arrays and DataFrames round alike."""

import numpy as np

from helpers.core.checks import Array
from helpers.core.tables import read_only
from helpers.engine.compiled import compiled, compiled_inner


@compiled_inner
def with_value(
    count: float, total: float, squares: float, value: float, origin: float
) -> tuple[float, float, float]:
    is_known = not np.isnan(value)
    deviation = value - origin if is_known else 0.0
    return count + is_known, total + deviation, squares + deviation * deviation


@compiled
def add_by_rows(X: Array, origin: Array, counts: Array, totals: Array, squares: Array) -> None:
    for row in range(len(X)):
        for j in range(X.shape[1]):
            sums = counts[j], totals[j], squares[j]
            counts[j], totals[j], squares[j] = with_value(*sums, X[row, j], origin[j])


@compiled
def add_by_columns(X: Array, origin: Array, counts: Array, totals: Array, squares: Array) -> None:
    for j in range(X.shape[1]):
        sums = 0.0, 0.0, 0.0
        for row in range(len(X)):
            sums = with_value(*sums, X[row, j], origin[j])
        counts[j], totals[j], squares[j] = sums


def moments(X: Array, origin: Array) -> Array:
    """For each column's values: their count, and the sums of x - origin and of its square."""
    sums = np.zeros((3, X.shape[1]))
    # Follow the memory: an array keeps each row in one piece, and a DataFrame each column.
    add = add_by_columns if X.flags.f_contiguous else add_by_rows
    with np.errstate(all="ignore"):
        add(read_only(X), origin, *sums)  # So that fewer versions are compiled.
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
