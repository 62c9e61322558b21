"""Checks on a caller's parameters, with messages that say what to change."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray
Table: TypeAlias = Any  # A DataFrame, a two-dimensional array or a list of rows.
Labels: TypeAlias = Any  # A Series, a one-dimensional array or a list.


def listed(items: Iterable[Any], most: int = 8) -> str:
    """Name the first few items in a message."""
    names = [repr(item.item() if isinstance(item, np.generic) else item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if names[most:] else "")


def require_count(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")


def require_number(name: str, value: Any, least: float) -> None:
    if not isinstance(value, Real) or not least <= float(value) < math.inf:
        raise ValueError(f"{name} must be a finite number of at least {least}, not {value!r}.")


def require_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise ValueError(f"{name} must be one of {listed(choices)}, not {value!r}.")


def require_same_length(**inputs: Any) -> None:
    if len({len(values) for values in inputs.values()}) > 1:
        lengths = " but ".join(f"{name} has {len(values)} rows" for name, values in inputs.items())
        raise ValueError(f"{lengths}. Select the same rows from both.")
