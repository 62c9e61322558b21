"""Give a type to each column that pandas left as text: numbers, dates, durations or text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from helpers.files.reading.numbers import DoubtfulNumber, looks_numeric, read_number, settle_decimal
from helpers.files.reading.options import Conventions, Options, TableError
from helpers.files.reading.rows import Delimited, Row
from helpers.files.reading.times import DoubtfulDate, read_times

MOST_LEVELS, MOST_SHAPES = 6, 10


class Words:
    """A column as its different words, without padding, so that each is read only once."""

    def __init__(self, column: pd.Series, gaps: frozenset[str]) -> None:
        self.name = column.name.item() if isinstance(column.name, np.generic) else column.name
        self.codes, found = pd.factorize(column)
        stripped = [str(value).strip() for value in found]
        self.words = pd.Series([None if word in gaps else word for word in stripped], dtype="str")
        self.known = self.words.dropna()

    def spread(self, values: pd.Series) -> pd.Series:
        """From a value for each word to one for each row."""
        return pd.Series(values.array.take(self.codes, allow_fill=True), copy=False)

    def counts(self) -> pd.Series:
        """How many rows have each word."""
        return pd.Series(np.bincount(self.codes + 1)[1:])[self.known.index]

    def first_row(self, word: str) -> int:
        return int(np.isin(self.codes, self.known.index[self.known == word]).argmax())


def give_types(
    table: pd.DataFrame, body: Delimited, decimal: str | None, options: Options, usual: Conventions
) -> Conventions:
    """Change the table in place. Return its conventions, which may take all rows to settle."""
    columns = [Words(table[name], options.gaps) for name in table.select_dtypes(exclude="number")]
    free = [column.known.tolist() for column in columns if column.name not in options.text]
    decimal = decimal or decimal_of(free, body.rows(), body.separator, usual.decimal)
    day_first = options.day_first
    for column in columns:
        values = column.words
        if column.name not in options.text:
            values = as_times(column, free, body, options, usual.day_first)
            if values is None:
                values = as_numbers(column, decimal or ".", body, options)
            day_first = values.attrs.get("day_first", day_first)
        table[column.name] = column.spread(values)
    return Conventions(decimal, day_first)


def decimal_of(
    columns: list[list[str]], rows: Iterable[Row], separator: str, usual: str | None = None
) -> str | None:
    try:
        return settle_decimal(columns, separator)
    except DoubtfulNumber as doubt:
        if usual:
            return usual
        (cell,) = doubt.args
        line = next(row.line for row in rows if cell in map(str.strip, row.cells))
        raise TableError(
            f"line {line} has {cell!r}, whose mark could be for decimals or thousands. "
            "Name the decimal mark: pass decimal=',' or decimal='.'."
        ) from None


def as_times(
    column: Words, columns: list[list[str]], body: Delimited, options: Options, usual: bool | None
) -> pd.Series | None:
    """A date or a duration for each of the column's words, or None if it holds neither."""
    try:
        times = read_times(column.words, options.day_first, columns)
    except DoubtfulDate as doubt:
        if usual is not None:
            return as_times(column, columns, body, replace(options, day_first=usual), usual)
        (word,) = doubt.args
        raise TableError(
            f"line {body.line_of(column.first_row(word))} has {word!r} in the column "
            f"{column.name!r}, and no date shows which part is the day. "
            f"Pass day_first=True or False, or text=[{column.name!r}]."
        ) from None
    if times is None or (strays := column.known[times.isna()]).empty:
        return times
    if times.dtype.kind == "M":
        raise stray_error(column, strays.iloc[0], "date", body, options)
    if column.known.str.count(":").max() < 2:  # Ratios such as 1:20, or terms such as "30 days".
        return None
    raise stray_error(column, strays.iloc[0], "duration", body, options)


def as_numbers(column: Words, decimal: str, body: Delimited, options: Options) -> pd.Series:
    """A number for each of the column's words, or the words themselves if it holds text."""
    meant_as_numbers = [looks_like_an_amount(word) for word in column.known.tolist()]
    if meant_as_numbers and not any(meant_as_numbers):
        return column.words
    numbers = read_numbers(column.known, decimal).reindex(column.words.index)
    strays = column.known[numbers.isna()]
    if strays.empty:
        return numbers
    if is_text_with_numbers(column, strays, meant_as_numbers):
        return column.words
    raise stray_error(column, strays.iloc[0], "numeric", body, options)


def looks_like_an_amount(word: str) -> bool:
    """A number, with or without a short word such as "lbs" after it."""
    number, _, unit = word.rpartition(" ")
    has_unit = unit.isascii() and unit.isalpha() and len(unit) <= 6
    numbers_a_level = number.endswith((".", ")"))  # As in "1. White".
    return looks_numeric(word) or (has_unit and looks_numeric(number) and not numbers_a_level)


def read_numbers(words: pd.Series, decimal: str) -> pd.Series:
    """The words that are numbers in the column's usual unit, so that $5 is not mixed with 5%."""
    found = {
        i: read_number(word, decimal) for i, word in zip(words.index, words.tolist(), strict=True)
    }
    units = Counter(number.unit for number in found.values() if number)
    usual = max(units, key=units.__getitem__, default="")
    plain = {i: number.plain for i, number in found.items() if number and number.unit == usual}
    return pd.to_numeric(pd.Series(plain, dtype=object))


def is_text_with_numbers(column: Words, strays: pd.Series, meant_as_numbers: list[bool]) -> bool:
    """Whether the words that are not numbers belong in the column, rather than being mistakes."""
    counts = column.counts()
    few_numeric_rows = 2 * counts[meant_as_numbers].sum() < counts.sum()
    if few_numeric_rows and 2 * len(strays) >= len(counts):
        return True
    shapes = {re.sub(r"\d", "", word) for word in strays}
    if len(shapes) > MOST_SHAPES:  # Codes, such as ticket numbers.
        return True
    # A few well-filled levels, such as 2, 4 and "more". A mark for a gap is no level.
    well_filled = (counts[strays.index] >= max(3, counts.sum() / 20)).all()
    marks_gaps = strays.str.fullmatch(r"(?i)\W+|n\.?a\.?|missing|unknown").any()
    return len(counts) <= MOST_LEVELS and well_filled and not marks_gaps


def stray_error(
    column: Words, word: str, kind: str, body: Delimited, options: Options
) -> TableError:
    return TableError(
        f"line {body.line_of(column.first_row(word))} has {word!r} in the {kind} column "
        f"{column.name!r}. Write it like the others, without a unit of its own, or delete a line "
        f"of units or notes. Or pass text=[{column.name!r}], or "
        f"gaps={sorted(options.gaps | {word})} if it marks a gap."
    )
