"""Refuse what was parsed without trouble but is not data."""

import re

import numpy as np
import pandas as pd

from helpers.files.reading.numbers import looks_numeric
from helpers.files.reading.options import TableError
from helpers.files.reading.rows import Delimited

names_a_total = re.compile(
    r"(?i)((grand |sub)?totals?|sum(me)?|mean|average|gesamt\w*|[合总]计|平均值?)\W*|source:.*"
).fullmatch


def require_split_rows(table: pd.DataFrame) -> None:
    if table.shape[1] > 1:
        return
    has_separator = re.compile("[,;\t，；]").search
    cells = [str(cell) for cell in table.iloc[:9, 0]]
    if has_separator(str(table.columns[0])) or all(map(has_separator, cells)):
        raise TableError("has each row in one cell. Split them, or keep them by separator=','.")


def require_one_header(table: pd.DataFrame, body: Delimited) -> None:
    text = table.select_dtypes("str")
    for name in table.columns.difference(text.columns, sort=False):
        if not (isinstance(name, str) and looks_numeric(name)):
            return  # This column would have refused its name as a stray word.
    repeats = (text == text.columns).sum(axis="columns") > max(1, table.shape[1] / 2)
    if repeats.any():
        line = body.line_of(int(repeats.argmax()))
        raise TableError(f"line {line} repeats the header. Delete it.")


def require_no_footer(table: pd.DataFrame, body: Delimited) -> None:
    last, above = table.iloc[-1].dropna(), table.iloc[:-1]
    if holds_sums(last, above) or is_a_note(last, above):
        raise TableError(
            f"line {body.line_of(len(above))} looks like a footer or a total. "
            "Delete it, or pass footer=1. If it is data, pass footer=0."
        )


def holds_sums(last: pd.Series, above: pd.DataFrame) -> bool:
    sums = above[last.index].select_dtypes("number", exclude="timedelta").sum()
    all_numbers = len(sums) == len(last)
    return len(above) > 2 and all_numbers and sums.any() and np.allclose(sums, last.tolist())


def is_a_note(last: pd.Series, above: pd.DataFrame) -> bool:
    """A word such as "Total", or one word alone in a wide row, that no other row has."""
    if last.empty or not isinstance(word := last.iloc[0], str):
        return False
    stands_alone = len(last) == 1 and above.shape[1] > 2
    if not (names_a_total(word) or stands_alone):
        return False
    return not above[last.index[0]].isin([word]).any()
