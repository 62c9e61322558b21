"""A workbook's one sheet of data, as CSV text with each row on the line of its number."""

import csv
from dataclasses import replace
from datetime import timedelta
from io import BytesIO, StringIO
from itertools import accumulate
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, CellError

from helpers.core.checks import listed
from helpers.files.reading.columns import decimal_of
from helpers.files.reading.numbers import looks_numeric
from helpers.files.reading.options import Options, TableError
from helpers.files.reading.rows import Row
from helpers.files.reading.text import UNREADABLE
from helpers.files.reading.xlsx import SheetFiles


class Merge(NamedTuple):
    name: str  # Such as B1:C1.
    lines: range
    columns: range


class Sheet:
    """The cells between a sheet's first and last filled ones."""

    def __init__(self, book: CalamineWorkbook, name: str, can_merge: bool) -> None:
        sheet = book.get_sheet_by_name(name, load_merged_cells=can_merge)
        self.name = name
        self.top, self.left = sheet.start or (0, 0)
        self.grid: list[list[Any]] = sheet.to_python(preserve_errors=True)
        self.merged = sheet.merged_cell_ranges or []

    def thickness(self) -> int:
        """0 for an empty sheet, 1 for a single row or column, and 2 for a table."""
        filled = [row for row in self.grid if row.count("") < len(row)]
        columns = sum(column.count("") < len(column) for column in zip(*filled, strict=True))
        return min(len(filled), columns, 2)

    def spread_merged_values(self) -> list[Merge]:
        """Cells that are merged down one column all get its value. Return every merged range."""
        if not self.merged:
            return []
        # Such a row only makes the one above it taller.
        empty_rows = {i for i, row in enumerate(self.grid) if row.count("") == len(row)}
        heights = [1 + sum(str(cell).count("\n") for cell in row) for row in self.grid]
        lines, merges = list(accumulate(heights, initial=self.top + 1)), []
        for (top, left), (bottom, right) in self.merged:
            rows = range(top - self.top, min(bottom + 1 - self.top, len(self.grid)))
            columns = range(left - self.left, right + 1 - self.left)
            if not rows or rows[0] < 0 or columns[0] not in range(len(self.grid[0])):
                continue  # It is empty.
            if len(columns) == 1:
                for row in set(rows) - empty_rows:
                    self.grid[row][columns[0]] = self.grid[rows[0]][columns[0]]
            name = f"{cell_name(top, left)}:{cell_name(bottom, right)}"
            merges.append(Merge(name, range(lines[rows.start], lines[rows.stop]), columns))
        return merges

    def as_csv(self, decimal: str) -> str:
        text = StringIO()
        rows = ([as_typed(cell, decimal) for cell in row] for row in self.grid)
        csv.writer(text, lineterminator="\n").writerows(rows)
        return "\n" * self.top + text.getvalue()


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def from_workbook(data: bytes, options: Options) -> tuple[str, Options, str, list[Merge]]:
    """The text, the options that it settles, the sheet's name and its merged cells."""
    try:
        sheet = choose_sheet(data, options.sheet)
    except CalamineError, BadZipFile, ParseError, KeyError:
        raise TableError(UNREADABLE) from None
    merges = sheet.spread_merged_values()
    decimal = options.decimal or decimal_in_text_cells(sheet, options)
    known = replace(options, separator=",", decimal=decimal)
    return sheet.as_csv(decimal), known, sheet.name, merges


def choose_sheet(data: bytes, wanted: str | int | None) -> Sheet:
    """The one that is named, or else the only table. A single row or column beside it is a note."""
    files = SheetFiles(data)
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = []
    for number, name in enumerate(book.sheet_names):
        if wanted in (None, number, name):
            files.require_compact(name)
            sheets.append(Sheet(book, name, can_merge=b"opendocument" not in data[:100]))
    thickness = [sheet.thickness() for sheet in sheets]
    best = [sheet for sheet, own in zip(sheets, thickness, strict=True) if own == max(thickness)]
    if not best or (len(best) > 1 and max(thickness) > 0):
        names = [sheet.name for sheet in best] or book.sheet_names
        raise TableError(f"has the sheets {listed(names)}. Pass one as sheet=.")
    files.require_calculated(best[0].name)
    return best[0]


def decimal_in_text_cells(sheet: Sheet, options: Options) -> str:
    """A number that is stored as a number says nothing about those that were typed as text."""
    columns = []
    for position, cells in enumerate(zip(*sheet.grid, strict=True)):
        words = list(dict.fromkeys(cell.strip() for cell in cells if isinstance(cell, str)))
        if options.text.isdisjoint([position, *words]):
            columns.append([word for word in words if looks_numeric(word)])
    numbered = enumerate(sheet.grid, sheet.top + 1)
    rows = (Row(line, [str(cell) for cell in cells]) for line, cells in numbered)
    return decimal_of(columns, rows, separator=",") or "."


def as_typed(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else repr(cell).replace(".", decimal)
    if isinstance(cell, CellError):
        return cell.value
    return str(pd.Timedelta(cell) if isinstance(cell, timedelta) else cell)


def cell_name(row: int, column: int) -> str:
    """From positions that count from 0 to a name such as AB12."""
    letters = ""
    while column >= 0:
        letters = chr(ord("A") + column % 26) + letters
        column = column // 26 - 1
    return f"{letters}{row + 1}"


def require_plain_merges(merges: list[Merge], lines: range, data_line: int, used: set[int]) -> None:
    """Refuse cells that are merged across the table's columns, or from its header into its rows."""
    for merge in merges:
        if merge.lines[-1] < lines.start or merge.lines[0] >= lines.stop:
            continue  # A title or a footer.
        across = len(used.intersection(merge.columns)) > 1
        if merge.lines[0] < data_line and (across or merge.lines[-1] >= data_line):
            raise TableError(
                f"has the merged cells {merge.name}, so its header takes two rows or more, "
                f"{lines.start} and {data_line}. Keep one row of names, or pass skip={lines.start}."
            )
        if across:
            raise TableError(f"has the merged cells {merge.name} across columns. Unmerge them.")
