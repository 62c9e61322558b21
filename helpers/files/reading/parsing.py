"""Let pandas split all the rows into columns, and check that it padded and swallowed none."""

import re
from collections.abc import Collection
from io import BytesIO
from typing import Any
from warnings import catch_warnings

import pandas as pd

from helpers.files.reading.header import Layout
from helpers.files.reading.options import TableError
from helpers.files.reading.rows import Delimited

NO_MARK = "\x01"  # As a decimal mark, it leaves every number that has a real one as text.


def parse(
    body: Delimited,
    layout: Layout,
    decimal: str | None,
    gaps: Collection[str],
    as_text: Collection[int],
) -> tuple[pd.DataFrame, int]:
    """The numbered columns, and how many rows of nothing but separators were left out."""
    empty_row = rf'(?m)\n(" *"|[^\S\n]|{re.escape(body.separator)})++$'
    lines, empty_rows = re.subn(empty_row, "", body.text.split("\n", body.skip)[-1])
    types = {i: text_type(cells) for i, cells in layout.text_columns.items()}
    table = read_csv(
        lines,
        sep=r"\s+" if body.separator == " " else body.separator,
        decimal=decimal or NO_MARK,
        dtype=types | dict.fromkeys(as_text, "str"),
        na_values=set(gaps),
    )
    if not is_surely_whole(table, lines, body.separator, layout.width):
        require_whole_rows(body, layout.width, as_text, pandas_failed=table.empty)
    return table, empty_rows


def text_type(cells: list[str]) -> str:
    """Categories are faster where values repeat, but pandas would respell true and false."""
    repeats = len(set(cells)) < len(cells)
    return "category" if repeats and cells[0].lower() not in ("true", "false") else "str"


def read_csv(lines: str, **options: Any) -> pd.DataFrame:
    """An empty table if pandas gives up."""
    options |= {"skipinitialspace": True, "header": None, "keep_default_na": False}
    try:
        with catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(BytesIO(lines.encode()), **options)
        if any(table.dtypes == "object"):  # pandas reads in pieces, and typed them differently.
            table = pd.read_csv(BytesIO(lines.encode()), low_memory=False, **options)
    except pd.errors.ParserError:
        return pd.DataFrame()
    return table


def is_surely_whole(table: pd.DataFrame, lines: str, separator: str, width: int) -> bool:
    """Quick counts that spare most files the slow check of every row."""
    if table.shape[1] != width:
        return False
    none_padded = not table[width - 1].hasnans
    if separator == " " or '"' in lines:
        none_swallowed = len(table) > lines.rstrip().count("\n")
        return none_padded and none_swallowed
    return none_padded or lines.count(separator) == len(table) * (width - 1)


def require_whole_rows(
    body: Delimited, width: int, as_text: Collection[int], pandas_failed: bool
) -> None:
    separator, open_quote = body.separator, pandas_failed
    for line, cells in body.rows():
        if len(cells) != width:
            count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
            raise TableError(
                f"line {line} has {count}, not {width}: {separator.join(cells)[:40]!r}. "
                f"Mend it, quote a cell with {separator!r}, or pass skip= or footer=."
            )
        long_cells = [cell for i, cell in enumerate(cells) if "\n" in cell and i not in as_text]
        if any(cell.count(separator) >= width - 1 for cell in long_cells):  # It holds whole rows.
            open_quote = True
            break
    if open_quote:
        raise TableError(f"line {line} opens a quote. Close it, or pass text= for a long text.")
