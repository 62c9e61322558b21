"""Turn a table's lines into typed columns, and refuse whatever would be misread."""

import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from .checks import is_text
from .layout import Record, TableError, is_number, ragged

SUMMARY = re.compile(r"(?i)((grand |sub)?totals?|sum|mean|average|summe|合计|总计|平均值?)[:：]?")
GAP_LIKE = re.compile(r"(?i)\W+|n\.?a\.?|missing|unknown")


def holds_number(word: str) -> bool:
    """Also with a unit behind it, or in an accountant's brackets."""
    return is_number(re.sub(r" [A-Za-z]{1,6}$|^\(|\)$", "", word))


def parse(
    lines: str,
    separator: str,
    decimal: str,
    gaps: set[str],
    as_text: list[int],
    width: int,
    all_rows: Callable[[], Iterator[Record]],
) -> tuple[pd.DataFrame, int]:
    """The columns, and how many rows of nothing but separators were left out."""

    def read(lines: str, in_pieces: bool = True) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                io.BytesIO(lines.encode()),
                sep=r"\s+" if separator == " " else separator,
                header=None,
                decimal=decimal,
                dtype=dict.fromkeys(as_text, "category"),  # Each distinct word is made once.
                na_values=list(gaps),
                keep_default_na=False,
                skipinitialspace=True,
                low_memory=in_pieces,
            )
        # Pieces are faster, but may each give a column another type.
        return read(lines, False) if in_pieces and (table.dtypes == "object").any() else table

    try:
        table = read(lines)
    except pd.errors.ParserError:
        table = pd.DataFrame()
    if table.shape[1] == width and table[width - 1].notna().all():
        return table, 0
    # pandas pads a short row with gaps in silence, so only now is it worth counting cells.
    line = 0
    for line, cells in all_rows():
        if len(cells) != width:
            raise ragged(line, cells, width)
    lines, blank = re.subn(
        rf'(?m)^ *[\t"{re.escape(separator)}][ \t"{re.escape(separator)}]*$', "", lines
    )
    try:
        return table if table.shape[1] == width and not blank else read(lines), blank
    except pd.errors.ParserError:
        raise TableError(f"line {line} opens a quote that is not closed. Close it.") from None


def refuse_other_rows(
    table: pd.DataFrame,
    names: list[str] | None,
    check_footer: bool,
    line_of: Callable[[int], int],
) -> None:
    """Refuse a footer and a repeated header."""
    last = table.iloc[-1].dropna()
    if check_footer and len(table) > 1 and len(last) and isinstance(word := last.iloc[0], str):
        once = (table[last.index[0]] == word).sum() == 1
        if once and (SUMMARY.fullmatch(word.strip()) or len(last) == 1 < table.shape[1] - 1):
            raise TableError(
                f"line {line_of(len(table) - 1)} ({word[:40]!r}) looks like a footer. "
                "Delete it, or pass footer=1. If it is data, pass footer=0."
            )
    text = [column for _, column in table.items() if is_text(column)]
    named = [name for name in names or () if name]
    if len(named) > 1 and len(text) >= len(named):
        again = np.all([table[name].astype(str).str.strip() == name for name in named], axis=0)
        if again.any():
            raise TableError(f"line {line_of(again.argmax())} repeats the header. Delete it.")


def tidy(
    column: pd.Series,
    decimal: str | None,
    gaps: set[str],
    separator: str,
    width: int,
    line_of: Callable[[int], int],
) -> pd.Series:
    """Strip a text column's padding. If `decimal` is given and it holds numbers, convert it."""
    codes, found = pd.factorize(column)
    words = [None if word in gaps else word for word in (str(value).strip() for value in found)]
    known = [word for word in words if word]

    def line_with(word: str | None) -> int:
        return line_of(int((codes == words.index(word)).argmax()))

    spanning = [word for word, raw in zip(words, found.tolist(), strict=True) if "\n" in str(raw)]
    run_on = [word for word in spanning if word and word.count(separator) >= width - 1]
    if decimal and run_on:
        raise TableError(
            f"line {line_with(run_on[0])} has a quote that swallows the next rows. Remove it, "
            f"or pass text=[{column.name!r}] if the cell really spans lines."
        )
    if decimal and any(map(holds_number, known)):
        numbers = np.array([as_number(word, decimal) for word in words] + [np.nan])
        strays = [i for i, word in enumerate(words) if word and np.isnan(numbers[i])]
        if not strays:
            whole = not any(decimal in word for word in known)
            values = pd.Series(numbers[codes])
            return values.astype(int) if whole and (values % 1 == 0).all() else values
        counts = np.bincount(codes[codes >= 0])
        numeric = sum(
            n for word, n in zip(words, counts, strict=True) if word and holds_number(word)
        )
        total = sum(n for word, n in zip(words, counts, strict=True) if word)
        # Two kinds of text column hold many numbers: a few levels (2, 4, "more"), and codes.
        levels = len(known) <= 6 and counts[strays].min() >= max(3, 0.05 * total)
        levels &= not any(GAP_LIKE.fullmatch(str(words[i])) for i in strays)
        shapes = {re.sub(r"\d", "", str(words[i])) for i in strays}
        mostly_numbers = 2 * numeric >= total or 2 * len(strays) < len(known)
        if mostly_numbers and not levels and len(shapes) <= 10:
            raise TableError(
                f"line {line_with(words[strays[0]])} has {words[strays[0]]!r} in the "
                f"numeric column {column.name!r}. Make it a plain number, or delete the line if it "
                f"holds units or a note; or pass gaps=[{words[strays[0]]!r}] if it marks a gap, "
                f"or text=[{column.name!r}] if the column is text."
            )
    return pd.Series(pd.array(words, dtype="str").take(codes, allow_fill=True), copy=False)


def as_number(word: str | None, decimal: str) -> float:
    """A number that pandas left as text because of padding or thousands marks, or else NaN."""
    marks = r"['\s" + ".,".replace(decimal, "") + "]"
    plain = unicodedata.normalize("NFKC", word or "").replace("−", "-")
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}({marks}\d{{3}})+([{decimal}]\d*)?", plain):
        plain = re.sub(marks, "", plain)
    if re.fullmatch(rf"[-+]?(\d+[{decimal}]?\d*|[{decimal}]\d+)([eE][-+]?\d+)?", plain):
        return float(plain.replace(decimal, "."))
    return np.nan
