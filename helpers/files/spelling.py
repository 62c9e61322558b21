"""Treat names and labels as equal when they differ only in how they were typed."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd


def loosely(value: Any) -> str:
    """Without case, spaces, full-width forms and a final full stop. 1.0 is 1."""
    whole = isinstance(value, float) and value.is_integer()
    text = unicodedata.normalize("NFKC", str(int(value) if whole else value))
    return "".join(text.casefold().split()).removesuffix(".")


def respell(column: pd.Series, model: pd.Series) -> pd.Series:
    """Give each value the commonest spelling that it has in `model`."""
    usual = {loosely(value): value for value in model.value_counts().index[::-1]}
    found = (value for value in column.unique() if pd.notna(value))
    spellings = {value: usual.get(loosely(value), str(value)) for value in found}
    if all(value == spelling for value, spelling in spellings.items()):
        return column
    return column.map(spellings).astype("str")


def did_you_mean(typed: Any, choices: Iterable[Any]) -> str:
    """A sentence, with a space before it, that names the closest choice. Empty if none is close."""
    by_spelling = {loosely(choice): choice for choice in choices}
    close = difflib.get_close_matches(loosely(typed), by_spelling, n=1)
    return f" Did you mean {by_spelling[close[0]]!r}?" if close else ""
