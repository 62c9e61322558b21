"""Turn a table's lines into typed columns, and refuse whatever would be misread."""

import io
import re
import warnings
from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .checks import is_text
from .layout import Row, TableError, is_number, split_rows

TOTAL = (
    r"(?i)(((grand |sub)?totals?|sum(me)?|mean|average|gesamt\w*|[合总]计|平均值?)\W*|source:.*)"
)
is_word = re.compile(r"(?i)(?!true|false|inf|nan)[^\W\d]").match


class Body(NamedTuple):
    content: str
    separator: str
    skip: int  # The lines above the first row of data.
    width: int

    def refusal(self, row: Any, problem: str) -> TableError:
        line, _ = max(islice(split_rows(self.content, self.separator, self.skip), row + 1))
        return TableError(f"line {line} {problem}")


def text_types(rows: list[Row], columns: set[int], gaps: set[str]) -> dict[int, str]:
    """The types in which pandas leaves these columns as they were typed."""
    seen = Counter((i, c) for _, row in rows[:50] for i, c in enumerate(row) if c not in gaps)
    # Categories are faster for a word that repeats. Without a word, pandas makes them numbers.
    repeating = {i for (i, cell), count in seen.items() if count > 1 and is_word(cell)}
    return {i: "category" if i in repeating else "str" for i in columns}


def parse(body: Body, **options: Any) -> tuple[pd.DataFrame, int]:
    """The columns, and how many rows of nothing but separators were left out."""
    content, separator, skip, width = body
    empty_row = rf'(?m)\n(" *"|[^\S\n]|{re.escape(separator)})++$'
    lines, blank = re.subn(empty_row, "", content.split("\n", skip)[-1])
    options |= {"sep": r"\s+" if separator == " " else separator, "skipinitialspace": True}
    options |= {"header": None, "keep_default_na": False}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(io.BytesIO(lines.encode()), **options)
        if any(table.dtypes == "object"):  # pandas reads in pieces, and typed them differently.
            table = pd.read_csv(io.BytesIO(lines.encode()), low_memory=False, **options)
    except pd.errors.ParserError:
        table = pd.DataFrame()
    # pandas pads a short row with gaps in silence. Without quotes, the separators would show it.
    countable = separator != " " and '"' not in lines
    if table.shape[1] != width or (
        table[width - 1].hasnans
        and not (countable and lines.count(separator) == len(table) * (width - 1))
    ):
        for line, cells in split_rows(content, separator, skip):
            if len(cells) != width:
                raise TableError(
                    f"line {line} has {len(cells)} cell{'s' * (len(cells) > 1)}, not {width}: "
                    f"{separator.join(cells)[:40]!r}. Complete it, quote a cell that holds the "
                    "separator, or delete a note (or pass skip= or footer=)."
                )
        if table.shape[1] != width:
            raise TableError(f"line {line} opens a quote that is not closed. Close it.")
    return table, blank


def tidy(column: pd.Series, decimal: str | None, gaps: set[str], body: Body) -> pd.Series:
    """Strip a text column's padding. If `decimal` is given and it holds numbers, convert it."""
    codes, found = pd.factorize(column)
    raw, as_text = [str(value) for value in found], f"pass text=[{column.name!r}]"
    spans = [word for word in raw if "\n" in word and word.count(body.separator) >= body.width - 1]
    if decimal and spans:
        problem = f"has a quote that swallows rows. Remove it, or {as_text} if that is meant."
        raise body.refusal(column.isin(spans).argmax(), problem)
    words = pd.Series([None if word.strip() in gaps else word.strip() for word in raw], dtype="str")
    numeric = [not word[:1].isalpha() and holds_number(word.strip()) for word in raw]
    if decimal and (any(numeric) or not words.count()):
        numbers = as_numbers(words, decimal)
        strays, counts = words[numbers.isna()].dropna(), np.bincount(codes + 1)[1:] * words.notna()
        # Two kinds of text column hold many numbers: a few levels (2, 4, "more"), and codes.
        levels = words.count() <= 6 and (counts[strays.index] >= max(3, counts.sum() / 20)).all()
        levels &= not strays.str.fullmatch(r"(?i)\W+|n\.?a\.?|missing|unknown").any()
        coded = strays.str.replace(r"\d", "", regex=True).nunique() > 10
        mostly = 2 * counts[numeric].sum() >= counts.sum() or 2 * len(strays) < words.count()
        if len(strays) and mostly and not levels and not coded:
            raise body.refusal(
                np.argmax(codes == strays.index[0]),
                f"has {strays.iloc[0]!r} in the numeric column {column.name!r}. Make it a plain "
                f"number, or delete a line of units, names or notes. Or {as_text} if the column "
                f"is text, or gaps={sorted({*gaps, strays.iloc[0]})} if that marks a gap.",
            )
        words = words if len(strays) else numbers
    return pd.Series(words.array.take(codes, allow_fill=True), copy=False)


def holds_number(word: str) -> bool:
    """Also with a unit behind it."""
    return bool(is_number(re.sub(" [A-Za-z]{1,6}$", "", word)))


def as_numbers(words: pd.Series, decimal: str) -> pd.Series:
    """Numbers that pandas left as text because of padding or thousands marks, or else NaN."""
    marks = r"['\s" + ".,".replace(decimal, "") + "]"
    grouped = words.str.fullmatch(rf"[-+−]?[1-9]\d?\d?({marks}\d{{3}})+([{decimal}]\d*)?")
    plain = words.str.replace(marks, "", regex=True).str.replace(decimal, ".").str.replace("−", "-")
    return pd.to_numeric(plain.where(grouped | ~words.str.contains(marks)), errors="coerce")


def require_plain(table: pd.DataFrame, body: Body, check_footer: bool) -> None:
    """Refuse a table of gaps, a repeated name, a repeated header and a footer."""
    if table.empty:
        raise TableError("holds nothing but gaps. Check that it is the right file.")
    if twice := table.columns[table.columns.duplicated()].tolist():
        raise TableError(f"has several columns named {twice[0]!r}. Rename all but one.")
    text, half = [column for _, column in table.items() if is_text(column)], table.shape[1] / 2
    if len(text) > half and np.any(again := sum(map(holds_its_name, text)) > max(1, half)):
        raise body.refusal(np.argmax(again), "repeats the header. Delete it, or pass header=False.")
    if check_footer and len(table) > 1 and is_footer(table):
        advice = "Delete it, or pass footer=1. If it is data, pass footer=0."
        raise body.refusal(len(table) - 1, f"looks like a footer or a total. {advice}")


def holds_its_name(column: pd.Series) -> pd.Series:
    return column.isin([cell for cell in column.unique() if str(cell).strip() == column.name])


def is_footer(table: pd.DataFrame) -> bool:
    """Whether the last row is a note, is named like a total, or holds the columns' sums."""
    last, above = table.iloc[-1].dropna(), table.iloc[:-1]
    if len(last) and isinstance(word := last.iloc[0], str):
        note = re.fullmatch(TOTAL, word.strip()) or len(last) == 1 < table.shape[1] - 1
        return bool(note) and not above[last.index[0]].isin([word]).any()
    sums = above[last.index].sum(numeric_only=True)
    return len(above) > 2 and len(sums) == len(last) and sums.any() and np.allclose(sums, [*last])
