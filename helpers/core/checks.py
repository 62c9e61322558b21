"""Checks on a caller's parameters, with messages that say what to change."""

import math
from collections.abc import Collection, Iterable
from itertools import combinations
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

type Array = np.ndarray
type Table = Any  # A DataFrame, a two-dimensional array or a list of rows.
type Labels = Any  # A Series, a one-dimensional array or a list.


class InputError(ValueError):
    """A mistake in what the caller gave. Its message says what to change."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback, whose frames would only be ours."""
        return [f"{type(self).__name__}: {self}"]


def listed(items: Iterable[Any], most: int = 8) -> str:
    """Name the first few items in a message."""
    names = [repr(item.item() if isinstance(item, np.generic) else item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def require_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def require_number(name: str, value: Any, least: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) < math.inf:
        raise InputError(f"{name} must be a finite number of at least {least}, not {value!r}.")


def require_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be one of {listed(choices)}, not {value!r}.")


def require_same_rows(**inputs: Any) -> None:
    """Rows are paired by position, so refuse inputs whose lengths or indexes say otherwise."""
    if len({len(values) for values in inputs.values()}) > 1:
        lengths = " but ".join(f"{name} has {len(values)} rows" for name, values in inputs.items())
        raise InputError(f"{lengths}. Select the same rows from both.")
    indexed = {n: v.index for n, v in inputs.items() if isinstance(v, pd.Series | pd.DataFrame)}
    for (first, index), (second, other) in combinations(indexed.items(), 2):
        if not index.equals(other) and index.isin(other).all() and other.isin(index).all():
            by_index = f"pass {second}.loc[{first}.index]"
            if not other.is_unique:
                by_index = "give each row its own index with reset_index before any shuffling"
            raise InputError(
                f"{second} has the index of {first} in another order. To pair the rows by index, "
                f"{by_index}. To pair them by position, pass {second}.to_numpy()."
            )


def require_room(cells: int, most: int, what: str, advice: str) -> None:
    """Refuse, before it is made, an array that could exhaust the memory."""
    if cells > most:
        raise InputError(f"{what} would take {cells:,} cells, and the limit is {most:,}. {advice}")
