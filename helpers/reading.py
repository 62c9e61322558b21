"""Read a table from a text file or a workbook, as people really save them."""

import io
import re
import zipfile
from collections.abc import Collection
from itertools import islice
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes
from python_calamine import CalamineError

from . import cells, layout
from .checks import listed
from .layout import TableError

GAPS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
ONE_CELL = r'("(?=.*[,;\t])([^"]|"")*")?\n?'  # A whole row that a spreadsheet saved as one cell.
LIMITS = {"bytes": 1_000_000_000, "lines": 5_000_000, "columns": 5_000}
NOT_TEXT = 'is not a workbook or readable text. Save it as "CSV UTF-8", or correct encoding=.'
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
) -> pd.DataFrame:
    """The table in a file, or a TableError that says what to change. `attrs["read"]` says how.

    Whatever is None is guessed. `skip` and `footer` count lines above and below the table, `gaps`
    lists the spellings of a missing value, and `text` names columns that are not to be numbers.
    """
    path, gaps = Path(path).expanduser(), {"", *gaps}
    try:
        if not isinstance(header, bool | None) or decimal not in (None, ".", ","):
            raise TableError("pass header=True or False (skip= counts lines), decimal='.' or ','.")
        if len(separator or ",") > 1:
            raise TableError("separator= takes one character. Pass ' ' for any run of spaces.")
        require_at_most(path.stat().st_size, "bytes")
        is_book = (data := path.read_bytes()).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))
        content, source = sheet_as_csv(data, sheet) if is_book else decode(data, encoding)
        require_at_most(content.count("\n"), "lines")
        content = content.rstrip("\n \x1a" if footer else " \x1a").rsplit("\n", footer or 0)[0]
        if all(re.fullmatch(ONE_CELL, line) for line in layout.split_lines(content)):
            content = re.sub(r'(?m)^"|"$|"(")', r"\1", content)
        sep = "," if is_book else separator or layout.find_separator(content, skip or 0)
        rows = list(islice(layout.split_rows(content, sep, skip or 0), 300))
        rows = [row for row in rows if not re.fullmatch(r"sep=.?|[:-]*---[:-]*", "".join(row[1]))]
        require_at_most(width := layout.usual_width(rows), "columns")
        names, rows, numeric = layout.find_table(rows, width, gaps, header, skip is None)
        body = cells.Body(content, sep, rows[0][0] - 1, width)
        labels = [name or f"Unnamed: {i}" for i, name in enumerate(names)] or range(width)
        kept = [i for i in range(width) if labels[i] in text]
        decimal = decimal or layout.find_decimal(rows, sep, kept)
        types = cells.text_types(rows, {*range(width)} - {*numeric} | {*kept}, gaps)
        table, blank = cells.parse(body, decimal=decimal, dtype=types, na_values=gaps)
        used = [i for i in table if (names and names[i]) or table[i].count()]
        table = table.set_axis(labels, axis="columns").iloc[:, used]
        cells.require_plain(table, body, check_footer=footer is None)
        for name in table.select_dtypes(exclude="number"):
            table[name] = cells.tidy(table[name], None if name in text else decimal, gaps, body)
    except OSError as error:
        problem = f"cannot be opened ({error.strerror}). Check its name and folder."
        raise TableError(f"{path.name}: {problem}") from None
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None
    files_read.add(path.resolve())
    how = [source] + [f"{layout.SEPARATORS.get(sep, repr(sep))}-separated"] * (not is_book)
    how += ["header" if names else "no header"] + ["decimal comma"] * (decimal == ",")
    how += [f"data from line {body.skip + 1}"] * (body.skip > bool(names))
    how += [f"{blank:,} empty row{'s' * (blank > 1)} left out"] * (blank > 0)
    size = f"{len(table):,} rows, {len(used)} columns"
    table.attrs["read"] = f"{path.name}: {size} ({', '.join(how)})"
    return table if names else table.set_axis(range(len(used)), axis="columns")


def require_at_most(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise TableError(f"has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Use a part.")


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding."""
    if not encoding:  # Tables look messy next to prose, hence the threshold.
        fits = [match.encoding for match in from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)]
        encoding = fits[0] if fits and "utf_8" not in fits else "utf_8"  # Rarely fits by chance.
    try:
        content = io.TextIOWrapper(io.BytesIO(data), encoding).read().lstrip("\ufeff")
    except (UnicodeError, LookupError):
        raise TableError(NOT_TEXT) from None
    if "\0" in content or re.search("[\x01-\x08\x0e-\x19]", content[:10_000]):
        raise TableError(NOT_TEXT)
    shown = encoding in ENCODINGS[2:] and re.search("[^\0-\x7f]{1,6}", content)  # To check by eye.
    return content, encoding.replace("_", "-") + (f" as in {shown[0]!r}" if shown else "")


def sheet_as_csv(data: bytes, sheet: str | int | None) -> tuple[str, str]:
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        require_at_most(sum(part.file_size for part in parts), "bytes")  # Once unpacked.
        as_typed = {"header": None, "dtype": object, "na_filter": False}
        book = pd.read_excel(io.BytesIO(data), None, engine="calamine", **as_typed)
    except (CalamineError, zipfile.BadZipFile):
        raise TableError("is not a workbook that can be read. Save it as xlsx or CSV.") from None
    names = [name for i, name in enumerate(book) if sheet in (None, i, name)]
    shapes = {n: min((book[n] != "").any(axis=i).sum() for i in (0, 1)) for n in names}
    # Beside a table, a sheet with one column or one row holds notes.
    names = [n for n in names if shapes[n] > 1] or [n for n in names if shapes[n]] or names[:1]
    if len(names) != 1:
        raise TableError(f"has the sheets {listed(names or book)}. Pass one of these as sheet=.")
    # A fourth decimal keeps the number 1.234 from being taken for thousands.
    grid = book[names[0]].map(lambda v: f"{v}0" if type(v) is float and str(v)[-4:-3] == "." else v)
    return grid.to_csv(header=False, index=False, lineterminator="\n"), f"sheet {names[0]}"
