"""Turn a caller's table into checked rows or numbers, before any compiled loop sees it."""

import math

import numpy as np
import pandas as pd

from helpers.core.checks import Array, Table, listed


def as_rows(X: Table) -> pd.DataFrame | Array:
    """X as a DataFrame or a two-dimensional array, with at least one cell."""
    if not isinstance(X, pd.DataFrame | np.ndarray):
        X = np.array(X, dtype=object)  # Any other dtype would turn numbers beside text into text.
    if X.size == 0:
        raise ValueError("X has no rows or no columns. Check the filter or file that made it.")
    if X.ndim != 2:
        raise ValueError(
            "X must be a table whose rows have equal lengths. "
            "Pass one column as table[['name']] or as values.reshape(-1, 1)."
        )
    if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
        repeated = X.columns[X.columns.duplicated()]
        raise ValueError(f"X has several columns named {listed(repeated)}. Rename or drop them.")
    return X


def as_frame(X: Table) -> pd.DataFrame:
    """X as a DataFrame in which a column that holds only numbers has a numeric dtype."""
    frame = pd.DataFrame(as_rows(X))
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        kind = pd.api.types.infer_dtype(frame[name])
        if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
            frame[name] = pd.to_numeric(frame[name])
    return frame


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biuf"


def as_matrix(X: Table, allow_gaps: bool = False) -> Array:
    """X as float64 rows in the one memory layout that the loops are compiled for.

    It may be X itself, so never write to it.
    """
    X = as_rows(X)
    dtypes = X.dtypes if isinstance(X, pd.DataFrame) else [X.dtype]
    if any(dtype.kind not in "biuf" for dtype in dtypes):
        X = as_frame(X)
        if text := [name for name in X if is_text(X[name]) and X[name].notna().any()]:
            raise ValueError(
                f"Column {listed(text)} holds text where numbers are needed. "
                "Encode it with OneHotEncoder or OrdinalEncoder, or drop it."
            )
    values = X.to_numpy(np.float64, na_value=np.nan) if isinstance(X, pd.DataFrame) else X
    matrix = np.require(values, np.float64, ["C", "ALIGNED", "WRITEABLE", "ENSUREARRAY"])
    if not np.isfinite(matrix).all():
        names = pd.DataFrame(X).columns
        if (bad := np.isinf(matrix).any(axis=0)).any():
            raise ValueError(f"Column {listed(names[bad])} holds infinity. Correct those cells.")
        if not allow_gaps:
            bad = np.isnan(matrix).any(axis=0)
            raise ValueError(f"Column {listed(names[bad])} has gaps (NaN). Fill them with Imputer.")
    return matrix


def require_measurable(matrix: Array, power: float) -> None:
    """Refuse values whose differences, raised to `power`, would not fit in a float64."""
    largest = max(matrix.max(), -matrix.min())
    if largest and (power * math.log10(largest) > 290 or power * math.log10(largest) < -250):
        raise ValueError(
            f"Values of size {largest:.0e} raised to the power {power:g} leave the range of "
            "float64, so distances cannot be measured. Rescale the columns with ZScore."
        )
