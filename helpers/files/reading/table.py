"""`read_table`: the steps in order, and one line that says what they found."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from helpers.core.checks import listed
from helpers.files.reading.arff import from_arff, is_arff
from helpers.files.reading.columns import give_types
from helpers.files.reading.header import Layout, find_layout
from helpers.files.reading.leftovers import (
    require_no_footer,
    require_one_header,
    require_split_rows,
)
from helpers.files.reading.numbers import certain_decimal
from helpers.files.reading.options import (
    GAPS,
    SPREADSHEET_ERRORS,
    UNKNOWN,
    Conventions,
    Options,
    TableError,
    require_at_most,
)
from helpers.files.reading.parsing import parse
from helpers.files.reading.quotes import with_double_quotes
from helpers.files.reading.rows import SEPARATORS, Delimited, find_separator, top_of
from helpers.files.reading.text import decode, read_bytes
from helpers.files.reading.workbook import Merge, from_workbook, is_workbook, require_plain_merges
from helpers.files.reading.wrapped import unwrap_lines
from helpers.files.spelling import did_you_mean

files_read: set[Path] = set()  # So that predictions never replace an input.


def read_table(
    path: str | Path,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    footer: int | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    gaps: Collection[str] = GAPS,
    text: Collection[str | int] = (),
    day_first: bool | None = None,
) -> pd.DataFrame:
    """The table in a file, with a summary in `attrs["read"]`. Whatever is None is guessed.

    path: a text file, an ARFF file or a workbook.
    separator: one character; " " stands for runs of spaces.
    decimal: "." or ",". The other mark then groups thousands.
    header: whether the first row names the columns. If not, they are numbered from 0.
    skip, footer: how many lines to leave out at the top and at the bottom.
    encoding: as Python names it, such as "cp1252".
    sheet: a workbook's sheet, by name or by position from 0.
    gaps: the cells that mean "missing".
    text: the columns to keep as they were typed, even if they hold numbers or dates.
    day_first: whether 01/02/2024 is in February.
    """
    file = TableFile(
        path,
        separator=separator,
        decimal=decimal,
        header=header,
        skip=skip,
        footer=footer,
        encoding=encoding,
        sheet=sheet,
        gaps=gaps,
        text=text,
        day_first=day_first,
    )
    return file.read().table


class Reading(NamedTuple):
    table: pd.DataFrame
    conventions: Conventions
    places: list[int]  # Of its columns in the file, which may also have empty ones.


class TableFile:
    """A file whose columns are known, so that a caller can say how to read them."""

    def __init__(self, path: str | Path, **keywords: Any) -> None:
        self.path = Path(path).expanduser()
        with self.named_in_errors():
            given = Options.of(keywords)
            self.source = open_source(read_bytes(self.path), given)
            self.options, self.guessed_separator = self.source.options, not given.separator
            text = without_footer(self.source.text, self.options.footer)
            self.whole = Delimited(text, self.options.separator or ",", self.options.skip or 0)
            self.layout = find_layout(self.whole.first_rows(), self.options)
        self.body = replace(self.whole, skip=self.layout.data[0].line - 1)
        self.names = column_names(self.layout)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        try:
            yield
        except TableError as error:
            raise TableError(f"{self.path.name}: {error}") from None

    def read(self, text: Collection[str | int] = (), usual: Conventions = UNKNOWN) -> Reading:
        """`text` adds columns to keep as typed. `usual` settles what this file leaves open."""
        options = replace(self.options, text=self.options.text | set(text))
        with self.named_in_errors():
            require_names(options.text, self.names)
            table, places, decimal, empty_rows = self._split(options)
            conventions = give_types(table, self.body, decimal, options, usual)
            require_one_header(table, self.body)
            if options.footer is None:
                require_no_footer(table, self.body)
            if not self.layout.names:
                table = table.set_axis(range(len(places)), axis="columns")
            if self.guessed_separator:
                require_split_rows(table)
        files_read.add(self.path.resolve())
        errors = count_errors(self.whole.text, options.gaps)
        found = [self.source.kind, *findings(self.layout, conventions.decimal, empty_rows, errors)]
        size = f"{len(table):,} rows, {table.shape[1]} columns"
        table.attrs["read"] = f"{self.path.name}: {size} ({', '.join(found)})"
        return Reading(table, conventions, places)

    def _split(self, options: Options) -> tuple[pd.DataFrame, list[int], str | None, int]:
        """The named columns, their places, the decimal mark if it is certain, the empty rows."""
        layout = self.layout
        as_text = [i for i, name in enumerate(self.names) if name in options.text]
        rows = [row.cells for row in layout.data if len(row.cells) == layout.width]
        free = [
            {row[i] for row in rows} - options.gaps for i in range(layout.width) if i not in as_text
        ]
        decimal = options.decimal or certain_decimal(free)
        table, empty_rows = parse(self.body, layout, decimal, options.gaps, as_text)

        used = [i for i in table if (layout.names and layout.names[i]) or table[i].count()]
        if self.source.merges:
            lines = range(layout.first_line, self.whole.text.rstrip().count("\n") + 2)
            require_plain_merges(self.source.merges, lines, self.body.skip + 1, set(used))
        table = table.set_axis(self.names, axis="columns").iloc[:, used]
        if repeated := table.columns[table.columns.duplicated()].tolist():
            raise TableError(f"has several columns named {repeated[0]!r}. Rename all but one.")
        return table, used, decimal, empty_rows


@dataclass
class Source:
    """Any kind of file as delimited text, with the options that its kind settles."""

    text: str
    options: Options
    kind: str
    merges: list[Merge] = field(default_factory=list)


def open_source(data: bytes, options: Options) -> Source:
    if is_workbook(data):
        text, options, sheet, merges = from_workbook(data, options)
        return Source(text, options, f"sheet {sheet}", merges)
    text, encoding = decode(data, options.encoding)
    require_at_most(text.count("\n"), "lines")
    if is_arff(text):
        return Source(*from_arff(text, options), f"{encoding}, ARFF")
    skip = options.skip or 0
    if not options.separator:
        text = unwrap_lines(text, skip)
    sample = top_of(text, skip)
    separator = options.separator or find_separator(sample)
    kind = f"{encoding}, {SEPARATORS.get(separator, repr(separator))}-separated"
    text = with_double_quotes(text, separator, sample)
    return Source(text, replace(options, separator=separator), kind)


def without_footer(text: str, lines: int | None) -> str:
    text = text.rstrip(" \x1a")  # Old DOS files end in Ctrl-Z.
    if lines:
        return text.rstrip("\n ").rsplit("\n", lines)[0]
    if text[-10:].rstrip().endswith("\n```"):  # It was copied from Markdown.
        return text.rstrip().removesuffix("```")
    return text


def column_names(layout: Layout) -> list[str | int]:
    if not layout.names:
        return list(range(layout.width))
    return [name.strip() or f"Unnamed: {i}" for i, name in enumerate(layout.names)]


def require_names(wanted: Collection[str | int], names: list[str | int]) -> None:
    for name in wanted:
        if name not in names:
            hint = did_you_mean(name, names)
            raise TableError(f"text= names {name!r}, but its columns are {listed(names)}.{hint}")


def count_errors(text: str, gaps: Collection[str]) -> int:
    errors = [re.escape(error) for error in SPREADSHEET_ERRORS if error in gaps]
    return len(re.findall("|".join(errors), text)) if errors and "#" in text else 0


def findings(layout: Layout, decimal: str | None, empty_rows: int, errors: int) -> list[str]:
    found = ["header" if layout.names else "no header"]
    if decimal == ",":
        found.append("decimal comma")
    if layout.data[0].line > (2 if layout.names else 1):
        found.append(f"data from line {layout.data[0].line}")
    if empty_rows:
        found.append(f"{empty_rows:,} empty {'row' if empty_rows == 1 else 'rows'} left out")
    if errors:
        found.append(f"{errors:,} spreadsheet {'error' if errors == 1 else 'errors'} as gaps")
    return found
