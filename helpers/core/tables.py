"""Turn a caller's table into checked rows or numbers, before any compiled loop sees it."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Table, listed
from helpers.core.times import KINDS, as_time, in_seconds

NUMBERS, TIMES = "biuf", "Mm"  # NumPy's letters for these kinds of value.


def as_rows(X: Table) -> pd.DataFrame | Array:
    """X as a DataFrame or a two-dimensional array, with at least one cell."""
    if hasattr(X, "toarray"):
        raise TypeError("X is sparse, and these algorithms need every cell. Pass X.toarray().")
    if isinstance(X, list | tuple) and X and all(isinstance(row, pd.Series) for row in X):
        X = pd.DataFrame(list(X))  # So that their names are matched.
    elif isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # Any other dtype would turn numbers beside text into text.
    elif not isinstance(X, pd.DataFrame):
        X = np.asarray(X)
    if X.size == 0:
        raise InputError("X has no rows or no columns. Check the filter or file that made it.")
    if X.ndim != 2:
        raise InputError(
            "X must be a table whose rows have equal lengths. Reshape your data: pass one row as "
            "[row] or table.iloc[[0]], and one column as table[['name']] or np.c_[values]."
        )
    if isinstance(X, pd.DataFrame) and not X.columns.is_unique:
        repeated = X.columns[X.columns.duplicated()]
        raise InputError(f"X has several columns named {listed(repeated)}. Rename or drop them.")
    return X


def dtypes_of(X: pd.DataFrame | Array) -> list[Any]:
    return X.dtypes.tolist() if isinstance(X, pd.DataFrame) else [X.dtype]


def holds_only_numbers(X: pd.DataFrame | Array) -> bool:
    """In NumPy's own types, whose only gap is NaN."""
    return all(isinstance(dtype, np.dtype) and dtype.kind in NUMBERS for dtype in dtypes_of(X))


def is_array_of_text(X: pd.DataFrame | Array) -> bool:
    """And perhaps gaps, so that no column needs a closer look."""
    return isinstance(X, np.ndarray) and pd.api.types.infer_dtype(X) == "string"


def as_frame(X: Table) -> pd.DataFrame:
    """X as a DataFrame in which a column of only numbers, dates or durations has that dtype.

    It may share its cells with X, so replace whole columns only.
    """
    X = as_rows(X)
    if is_array_of_text(X):
        return pd.DataFrame(X, dtype=object, copy=False)
    frame = pd.DataFrame(X, copy=False)
    if holds_only_numbers(X):
        return frame
    for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
        if dtype.kind == "c":
            raise InputError(f"Complex data not supported: column {name!r}. Pass its real part.")
        if isinstance(dtype, np.dtypes.ObjectDType | pd.PeriodDtype):
            held = pd.api.types.infer_dtype(frame[name])
            if held in ("integer", "floating", "mixed-integer-float", "decimal"):
                frame[name] = pd.to_numeric(frame[name])
            elif held != "string":
                frame[name] = as_time(frame[name], held)
    return frame


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in NUMBERS + TIMES


def columns_of_kind(frame: pd.DataFrame, kinds: str) -> list[Any]:
    pairs = zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)
    return [name for name, dtype in pairs if dtype.kind in kinds]


def only(frame: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    """Those columns. `frame[names]` would take the names True and False for a mask of rows."""
    if names == frame.columns.tolist():
        return frame
    return frame.take([frame.columns.get_loc(name) for name in names], axis="columns")


def numbers_in(frame: pd.DataFrame, names: list[Any]) -> Array:
    """Those columns as floats, with any gaps."""
    return as_floats(only(frame, names), allow_gaps=True)


def with_columns(frame: pd.DataFrame, names: list[Any], values: Array) -> pd.DataFrame:
    """The frame with those columns replaced, all at once."""
    if len(names) == frame.shape[1]:
        return pd.DataFrame(values, frame.index, frame.columns, values.dtype, copy=False)
    replaced = frame.columns.isin(names)
    new = pd.DataFrame(values, frame.index, frame.columns[replaced], values.dtype, copy=False)
    return pd.concat([frame.loc[:, ~replaced], new], axis="columns").reindex(columns=frame.columns)


def as_new_array(result: pd.DataFrame, source: Array) -> Array:
    """A frame that was made from `source`, as an array that the caller may change."""
    values = result.to_numpy()
    if np.may_share_memory(values, source):
        return values.copy()
    values.flags.writeable = True  # pandas guards its cells, but nothing else has these.
    return values


def read_only(values: Array) -> Array:
    view = values.view()
    view.flags.writeable = False
    return view


def row_by_row(floats: Array) -> Array:
    """In the one memory layout that most loops are compiled for."""
    return np.require(floats, requirements=["C", "ALIGNED", "WRITEABLE"])


def as_matrix(X: Table, allow_gaps: bool = False) -> Array:
    return row_by_row(as_floats(X, allow_gaps))


def as_floats(X: Table, allow_gaps: bool = False) -> Array:
    """X as float64, with dates in seconds. It may be X itself, so never write to it."""
    X = as_rows(X)
    if holds_only_numbers(X):
        matrix = X.to_numpy(np.float64) if isinstance(X, pd.DataFrame) else np.asarray(X, float)
    else:
        X = as_frame(X)
        if text := [name for name in X if is_text(X[name]) and X[name].notna().any()]:
            raise InputError(
                f"Column {listed(text)} holds text where numbers are needed. "
                "Encode it with OneHotEncoder or OrdinalEncoder, or drop it."
            )
        for name in columns_of_kind(X, "O"):  # Nothing but gaps, in any spelling.
            X[name] = np.nan
        for name in columns_of_kind(X, TIMES):
            X[name] = in_seconds(X[name])
        matrix = X.to_numpy(np.float64, na_value=np.nan)
    is_refused = np.isinf(matrix).any() if allow_gaps else not np.isfinite(matrix).all()
    if is_refused:
        names = pd.DataFrame(X).columns
        if (bad := np.isinf(matrix).any(axis=0)).any():
            raise InputError(f"Column {listed(names[bad])} holds infinity. Correct those cells.")
        bad = np.isnan(matrix).any(axis=0)
        raise InputError(f"Column {listed(names[bad])} has gaps (NaN). Fill them with Imputer.")
    return matrix


def time_types(X: pd.DataFrame | Array) -> dict[int, Any]:
    """The dtype of each column of dates or durations, by position."""
    no_times = pd.StringDtype | pd.CategoricalDtype
    if all(dtype.kind in NUMBERS or isinstance(dtype, no_times) for dtype in dtypes_of(X)):
        return {}
    places = list(range(X.shape[1]))
    if isinstance(X, np.ndarray):  # One word in a column rules dates out.
        places = [i for i in places if not any(isinstance(cell, str) for cell in X[:5, i])]
        X = X[:, places]
    dtypes = as_frame(X).dtypes.tolist() if places else []
    return {i: dtype for i, dtype in zip(places, dtypes, strict=True) if dtype.kind in KINDS}


def require_same_times(X: pd.DataFrame | Array, at_fit: dict[int, Any]) -> None:
    """As seconds, dates would pass for any other number."""
    now = time_types(X)
    for i in at_fit.keys() | now.keys():
        before, after = (KINDS[t[i].kind] if i in t else "no dates" for t in (at_fit, now))
        column = pd.DataFrame(X).iloc[:, i]
        if before != after and column.notna().any():
            raise InputError(
                f"Column {listed([column.name])} held {before} at fit, and holds {after} now. "
                "Pass it in the same form both times, for example through pandas.to_datetime."
            )
