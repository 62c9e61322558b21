"""Dates and durations are ordered quantities, which the algorithms see as seconds."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array

KINDS = {"M": "dates", "m": "durations"}
SECOND = pd.Timedelta(1, "s").as_unit("s")


def is_time(column: pd.Series) -> bool:
    return column.dtype.kind in KINDS


def as_time(column: pd.Series, held: str) -> pd.Series:
    """Python's dates, times and durations, and periods, in pandas' own two types.

    held: what `pandas.api.types.infer_dtype` says of the column. Other columns pass through.
    """
    if held == "period":
        return column.astype(object).map(lambda span: span.start_time, "ignore").astype("M8[us]")
    if held in ("date", "datetime", "datetime64"):
        has_zone = any(getattr(value, "tzinfo", None) for value in column.dropna().head(1))
        return pd.to_datetime(column, utc=has_zone)
    if held in ("timedelta", "timedelta64"):
        return pd.to_timedelta(column)
    if held == "time":
        return pd.to_timedelta(column.map(str, "ignore"))
    return column


def origin(dtype: Any) -> Any:
    if dtype.kind == "m":
        return 0 * SECOND
    return pd.Timestamp(0, unit="s", tz=getattr(dtype, "tz", None))


def in_seconds(column: pd.Series) -> Array:
    """Since 1970, for dates. Gaps are NaN."""
    return ((column - origin(column.dtype)) / SECOND).to_numpy(np.float64, na_value=np.nan)


def from_seconds(seconds: Any, dtype: Any) -> pd.Index:
    """The dates or durations again, to the microsecond."""
    microseconds = np.round(np.atleast_1d(seconds) * 1e6)
    return origin(dtype) + pd.TimedeltaIndex(microseconds.astype("m8[us]"))
