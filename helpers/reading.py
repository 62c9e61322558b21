"""Read a table from a text file or a workbook, as people really save them."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from . import cells, layout
from .checks import is_text, listed
from .layout import Record, TableError

GAPS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
MOST_BYTES, MOST_ROWS, MOST_COLUMNS = 1_000_000_000, 5_000_000, 5_000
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
    text: Collection[Any] = (),
) -> pd.DataFrame:
    """The table in a file, or a TableError that says what to change. `attrs["read"]` says how.

    Whatever is None is guessed. `header` says whether the first row names the columns (if not,
    they are numbered from 0); `skip` and `footer` count lines above and below the table; `gaps`
    lists the spellings of a missing value; `text` names columns that are not to become numbers.
    """
    path = Path(path).expanduser()
    try:
        if not isinstance(header, bool | None) or decimal not in (None, ".", ","):
            raise TableError("pass header=True or False (skip= counts lines), decimal='.' or ','.")
        content, source = _content(path, encoding, sheet)
        separator = "," if source.startswith("sheet") else separator
        table, how = _parse(content, separator, decimal, header, skip, footer, {"", *gaps}, text)
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None
    files_read.add(path.resolve())
    how = [source, *how[source.startswith("sheet") :]]  # A sheet has no separator.
    size = f"{len(table):,} rows, {table.shape[1]} columns"
    table.attrs["read"] = f"{path.name}: {size} ({', '.join(how)})"
    return table


def _content(path: Path, encoding: str | None, sheet: str | int | None) -> tuple[str, str]:
    """The file as text with plain line ends, and where that text came from."""
    from charset_normalizer import from_bytes

    try:
        _require_size(path.stat().st_size, MOST_BYTES, "bytes")
        data = path.read_bytes()
    except OSError as error:
        raise TableError(
            f"cannot be opened ({error.strerror}). Check its name and folder."
        ) from None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _sheet_as_text(data, sheet)
    try:
        # Tables look messy next to prose, hence the threshold. Valid UTF-8 is no accident.
        matches: Any = [] if encoding else from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)
        found = min(matches, key=lambda m: "utf_8" not in m.could_be_from_charset, default=None)
        content = data.decode(encoding) if encoding else str(found or "\0")
    except (UnicodeError, LookupError) as error:
        raise TableError(f"is not {encoding} text ({error}). Pass another encoding=.") from None
    if "\0" in content or re.search("[\x01-\x08\x0e-\x19]", content[:10_000]):
        raise TableError("is not a text file or a workbook. Save it as CSV, or pass encoding=.")
    if "\r" in content:
        content = re.sub("\r+\n|\r", "\n", content) if "\r\r" in content else content
        content = content.replace("\r\n", "\n").replace("\r", "\n")
    return content.lstrip("\ufeff"), (found.encoding if found else encoding or "").replace("_", "-")


def _require_size(size: int, most: int, unit: str) -> None:
    if size > most:
        raise TableError(f"has {size:,} {unit}, and the limit is {most:,}. Use a part of it.")


def _sheet_as_text(data: bytes, sheet: str | int | None) -> tuple[str, str]:
    from python_calamine import CalamineError

    try:
        if data.startswith(b"PK"):
            parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
            _require_size(sum(part.file_size for part in parts), MOST_BYTES, "bytes unpacked")
        book = pd.read_excel(
            io.BytesIO(data), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    except (CalamineError, zipfile.BadZipFile):
        raise TableError("is not a workbook that can be read. Save it as xlsx or CSV.") from None
    names = [name for i, name in enumerate(book) if sheet in (i, name)]
    if sheet is None:  # A sheet with one column or one row holds notes, not data.
        filled = {name: grid != "" for name, grid in book.items() if grid.size}
        names = [n for n, f in filled.items() if min(f.any(axis=i).sum() for i in (0, 1)) > 1]
        names = names or list(filled or book)[:1]
    if len(names) != 1:
        raise TableError(f"has the sheets {listed(names or book)}. Choose one with sheet=.")
    return book[names[0]].to_csv(
        header=False, index=False, lineterminator="\n"
    ), f"sheet {names[0]}"


def _parse(
    content: str,
    separator: str | None,
    decimal: str | None,
    header: bool | None,
    skip: int | None,
    footer: int | None,
    gaps: set[str],
    text: Collection[Any],
) -> tuple[pd.DataFrame, list[str]]:
    content = content.rstrip("\n \x1a").rsplit("\n", footer or 0)[0]
    _require_size(content.count("\n"), MOST_ROWS, "lines")
    head = [line.group() for line in islice(re.finditer(r".*\n|.+", content), (skip or 0) + 1000)]
    quoted = [re.fullmatch(r'"((?:[^"]|"")*)"\n?', line) for line in head if line != "\n"]
    if quoted and all(line and re.search("[,;\t]", line[1]) for line in quoted):
        content = re.sub(r'(?m)^"|"$|"(")', r"\1", content)  # Each whole line was one cell.
        return _parse(content, separator, decimal, header, skip, footer and 0, gaps, text)
    sep = separator or layout.find_separator(head[skip or 0 :] or [""])
    if len(sep) != 1:
        raise TableError("separator= takes one character. Pass ' ' for any run of spaces.")
    rows = list(islice(layout.records(head, sep, skip or 0), layout.SAMPLE_ROWS))
    rows = [row for row in rows if not re.fullmatch(r"sep=.?|[:-]*---[:-]*", "".join(row[1]))]
    if not rows:
        raise TableError("is empty. Check that it was saved completely.")
    _require_size(layout.usual_width(rows), MOST_COLUMNS, "columns")
    names, body = layout.find_table(rows, gaps, header, below_titles=skip is not None)
    if not body:
        raise TableError("has a header but no rows. Check that it was saved completely.")
    above, width = body[0][0] - 1, len(names or body[0][1])
    labels = names or range(width)
    as_text = [i for i, name in enumerate(labels) if name in text]
    decimal = decimal or layout.find_decimal(
        [(line, [c for i, c in enumerate(row) if i not in as_text]) for line, row in body], sep
    )

    def all_rows() -> Iterator[Record]:
        return layout.records(io.StringIO(content), sep, above)

    sampled = map(set, zip(*(row for _, row in body if len(row) == width), strict=True))
    wordy = [
        i
        for i, seen in enumerate(sampled)
        if 0 < len(seen - gaps) < 50 and not any(map(layout.is_number, seen))
    ]
    lines = content.split("\n", above)[-1]
    table, blank = cells.parse(lines, sep, decimal, gaps, as_text + wordy, width, all_rows)
    table.columns = pd.Index(
        [name or f"Unnamed: {i}" for i, name in enumerate(names)] if names else range(width)
    )

    def line_of(row: int) -> int:
        return next(islice(all_rows(), row, None))[0]

    if table.columns.has_duplicates:
        twice = listed(table.columns[table.columns.duplicated()])
        raise TableError(f"has several columns named {twice}. Rename them, or pass header=False.")
    cells.refuse_other_rows(table, names, footer is None, line_of)
    for i, (name, column) in enumerate(table.items()):
        if is_text(column):
            table[name] = cells.tidy(
                column, None if i in as_text else decimal, gaps, sep, width, line_of
            )
    empty = [
        name for i, name in enumerate(table) if not ((names and names[i]) or table[name].count())
    ]
    table = table.drop(columns=empty)
    how = [f"{layout.SEPARATORS.get(sep, repr(sep))}-separated", "header" if names else "no header"]
    how += [f"{blank:,} empty row{'s' * (blank > 1)} left out"] * (blank > 0)
    how += ["decimal comma"] * (decimal == ",")
    how += [f"data from line {above + 1}"] * (above > bool(names))
    return table if names else table.set_axis(range(table.shape[1]), axis=1), how
