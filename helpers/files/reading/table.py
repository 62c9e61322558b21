"""`read_table`: the steps in order, and one line that says what they found."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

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
    path = Path(path).expanduser()
    try:
        options = Options(
            *(separator, decimal, header, skip, footer, encoding, sheet),
            gaps=frozenset(["", *([gaps] if isinstance(gaps, str) else gaps)]),
            text=frozenset([text] if isinstance(text, str) else text),
            day_first=day_first,
        )
        source = open_source(read_bytes(path), options)
        table, findings = read_source(source)
        if not separator:
            require_split_rows(table)
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None
    files_read.add(path.resolve())
    size = f"{len(table):,} rows, {table.shape[1]} columns"
    table.attrs["read"] = f"{path.name}: {size} ({', '.join([source.kind, *findings])})"
    return table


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


def read_source(source: Source) -> tuple[pd.DataFrame, list[str]]:
    """The table, and what was found on the way to it."""
    options = source.options
    text = without_footer(source.text, options.footer)
    whole = Delimited(text, options.separator or ",", options.skip or 0)
    layout = find_layout(whole.first_rows(), options)
    body = replace(whole, skip=layout.data[0].line - 1)
    names = column_names(layout, options.text)
    as_text = [i for i, name in enumerate(names) if name in options.text]

    rows = [row.cells for row in layout.data if len(row.cells) == layout.width]
    free = [
        {row[i] for row in rows} - options.gaps for i in range(layout.width) if i not in as_text
    ]
    decimal = options.decimal or certain_decimal(free)
    table, empty_rows = parse(body, layout, decimal, options.gaps, as_text)

    used = [i for i in table if (layout.names and layout.names[i]) or table[i].count()]
    if source.merges:
        lines = range(layout.first_line, text.rstrip().count("\n") + 2)
        require_plain_merges(source.merges, lines, body.skip + 1, set(used))
    table = table.set_axis(names, axis="columns").iloc[:, used]
    if repeated := table.columns[table.columns.duplicated()].tolist():
        raise TableError(f"has several columns named {repeated[0]!r}. Rename all but one.")
    decimal = give_types(table, body, decimal, options)

    require_one_header(table, body)
    if options.footer is None:
        require_no_footer(table, body)
    if not layout.names:
        table = table.set_axis(range(len(used)), axis="columns")
    return table, findings(layout, decimal, empty_rows, count_errors(text, options.gaps))


def without_footer(text: str, lines: int | None) -> str:
    text = text.rstrip(" \x1a")  # Old DOS files end in Ctrl-Z.
    if lines:
        return text.rstrip("\n ").rsplit("\n", lines)[0]
    if text[-10:].rstrip().endswith("\n```"):  # It was copied from Markdown.
        return text.rstrip().removesuffix("```")
    return text


def column_names(layout: Layout, wanted: Collection[str | int]) -> list[str | int]:
    names: list[str | int] = list(range(layout.width))
    if layout.names:
        names = [name.strip() or f"Unnamed: {i}" for i, name in enumerate(layout.names)]
    for name in wanted:
        if name not in names:
            hint = did_you_mean(name, names)
            raise TableError(f"text= names {name!r}, but its columns are {listed(names)}.{hint}")
    return names


def count_errors(text: str, gaps: Collection[str]) -> int:
    errors = [re.escape(error) for error in SPREADSHEET_ERRORS if error in gaps]
    return len(re.findall("|".join(errors), text)) if errors and "#" in text else 0


def findings(layout: Layout, decimal: str, empty_rows: int, errors: int) -> list[str]:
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
