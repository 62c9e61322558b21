"""Read a table from a text file or a workbook, and refuse whatever could be misread."""

import csv
import re
from collections.abc import Collection, Iterator
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from statistics import fmean, multimode
from typing import Any
from warnings import catch_warnings
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from python_calamine import CalamineError

from helpers.core.checks import listed

GAPS = ("", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "<NA>", "NULL", "null")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030"]
SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
LIMITS = {"bytes": 1_000_000_000, "lines": 5_000_000, "columns": 5_000}
TOTAL = r"(?i)((grand |sub)?totals?|sum(me)?|mean|average|gesamt\w*|[合总]计|平均值?)\W*|source:.*"
# Whatever its writer meant as a number, including 1,234.5, $5, (7), 12% and 5.1 cm.
NUMBER = r"['(]?[-+−]?[$€£¥]? ?-?(\d+([.,'\s]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
is_number = re.compile(NUMBER + r"(\s?([%$€£¥)]|[cmk][mg]))?").fullmatch
is_comment = re.compile(r"[#%@|]|//|sep=").match
names_ids = re.compile(r"(?i)\d|.*(id|index|no\.?)$").match
find_lines = re.compile(r".*\n|.+").finditer
Row = tuple[int, list[str]]  # Its first line, counted from 1, and its cells.
Grid = list[list[str]]
files_read: set[Path] = set()  # So that predictions never replace an input.


class TableError(ValueError):
    """A file cannot be read for certain. The message says where, and what to change."""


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
    """The table in a file, with a summary in `attrs["read"]`. Whatever is None is guessed."""
    path, gaps = Path(path).expanduser(), {"", *gaps}
    try:
        if not isinstance(header, bool | None) or decimal not in (None, ".", ","):
            raise TableError("pass header=True or False (skip= counts lines), decimal='.' or ','.")
        if len((separator or ",").encode()) > 1:
            raise TableError("separator= takes one ASCII character. Pass ' ' for runs of spaces.")
        content, source = read_text(path, encoding, sheet)
        require_at_most(content.count("\n"), "lines")
        content = content.rstrip("\n \x1a" if footer else " \x1a").rsplit("\n", footer or 0)[0]
        sep = "," if "sheet" in source else separator or find_separator(content, skip or 0)
        rows, width = first_rows(content, sep, skip or 0, 300)
        require_at_most(width, "columns")
        names, rows, types = find_table(rows, width, gaps, header, guess_start=skip is None)
        labels = [name.strip() or f"Unnamed: {i}" for i, name in enumerate(names)] or range(width)
        kept, above = {i: "str" for i, name in enumerate(labels) if name in text}, rows[0][0] - 1
        decimal = decimal or find_decimal(rows, sep, kept)
        options = {"decimal": decimal, "dtype": types | kept, "na_values": gaps}
        table, blank = parse(content, sep, above, width, kept, keep_default_na=False, **options)
        used = [i for i in range(width) if (names and names[i]) or table[i].count()]
        table = table.set_axis(labels, axis="columns").iloc[:, used]
        if twice := table.columns[table.columns.duplicated()].tolist():
            raise TableError(f"has several columns named {twice[0]!r}. Rename all but one.")
        lines = (line for line, _ in split_rows(content, sep, above))  # Only a refusal reads them.
        for name in table.select_dtypes(exclude="number"):
            table[name] = tidy(table[name], None if name in text else decimal, gaps, lines)
        require_plain(table, lines, split=not separator, footer=footer is None)
    except (UnicodeError, CalamineError, BadZipFile):
        problem = 'is not a workbook or readable text. Save it as "CSV UTF-8", or pass encoding=.'
        raise TableError(f"{path.name}: {problem}") from None
    except OSError as error:
        problem = f"cannot be opened ({error.strerror}). Check its name and folder."
        raise TableError(f"{path.name}: {problem}") from None
    except TableError as error:
        raise TableError(f"{path.name}: {error}") from None
    files_read.add(path.resolve())
    how = [source] + [f"{SEPARATORS.get(sep, repr(sep))}-separated"] * ("sheet" not in source)
    how += ["header" if names else "no header"] + ["decimal comma"] * (decimal == ",")
    how += [f"data from line {above + 1}"] * (above > bool(names))
    how += [f"{blank:,} empty row{'s' * (blank > 1)} left out"] * (blank > 0)
    size = f"{len(table):,} rows, {len(used)} columns"
    table.attrs["read"] = f"{path.name}: {size} ({', '.join(how)})"
    return table if names else table.set_axis(range(len(used)), axis="columns")


def require_at_most(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise TableError(f"has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Use a part.")


def read_text(path: Path, encoding: str | None, sheet: str | int | None) -> tuple[str, str]:
    """The text with plain line ends, and the encoding or sheet that it came from."""
    require_at_most(path.stat().st_size, "bytes")
    if (data := path.read_bytes()).startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        parts = ZipFile(BytesIO(data)).infolist() if data.startswith(b"PK") else []
        require_at_most(sum(part.file_size for part in parts), "bytes")  # Once unpacked.
        as_typed = {"header": None, "dtype": object, "na_filter": False}
        book = pd.read_excel(BytesIO(data), None, engine="calamine", **as_typed)
        sizes = {name: min((book[name] != "").any(axis=i).sum() for i in (0, 1)) for name in book}
        names = [name for i, name in enumerate(book) if sheet in (None, i, name)]
        # Beside a table, a sheet with one column or one row holds notes.
        names = [n for n in names if sizes[n] > 1] or [n for n in names if sizes[n]] or names[:1]
        if len(names) != 1:
            raise TableError(f"has the sheets {listed(names or book)}. Pass one as sheet=.")
        grid = book[names[0]].to_csv(header=False, index=False, lineterminator="\n")
        return grid, f"sheet {names[0]}"
    if not encoding:  # Tables look messy next to prose, hence the threshold.
        fits = [match.encoding for match in from_bytes(data, cp_isolation=ENCODINGS, threshold=1.0)]
        encoding = fits[0] if fits and "utf_8" not in fits else "utf_8"  # Rarely fits by chance.
    content = TextIOWrapper(BytesIO(data), encoding).read().lstrip("\ufeff")
    if "\0" in content or re.search("[\x01-\x08\x0e-\x19]", content[:10_000]):
        raise UnicodeError
    shown = encoding in ENCODINGS[2:] and re.search("[^\0-\x7f]{1,6}", content)  # To check by eye.
    return content, encoding.replace("_", "-") + (f" as in {shown[0]!r}" if shown else "")


def split_rows(content: str, separator: str, skip: int = 0) -> Iterator[Row]:
    """The rows that are not blank."""
    found = islice(find_lines(content), skip, None)
    lines = (s[0].expandtabs().strip() + "\n" if separator == " " else s[0] for s in found)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), skip + 1
    try:
        for cells in reader:
            if any(cells := [cell.strip(" \t\xa0\u3000") for cell in cells]):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error:
        raise TableError(f"line {line} opens a quote or has a huge cell. Correct it.") from None


def first_rows(content: str, separator: str, skip: int, count: int) -> tuple[list[Row], int]:
    """Some rows to guess from, and their usual width."""
    rows = list(islice(split_rows(content, separator, skip), count))
    plain = [row for row in rows if not is_comment(row[1][0])] or rows
    return rows, max(multimode(len(cells) for _, cells in plain), default=0)


def find_separator(content: str, skip: int) -> str:
    """The one that gives rows of equal width, and leaves the numbers whole."""
    sample = "".join(line[0] for line in islice(find_lines(content), skip, skip + 300))
    rest, decimals = re.subn(r'(?<![^\s";])-?\d+,\d+(?![^\s";])', "", sample)
    handicaps = {" ": 0.3, ",": decimals > 0 and not re.search(r",\S", rest)}

    def merit(separator: str) -> float:
        rows, width = first_rows(sample, separator, 0, 60)
        fitting = [cells for _, cells in rows if len(cells) == width]
        numbers = [c[-1] != "," and bool(is_number(c)) for cells in fitting for c in cells if c]
        # Any text has spaces, so they separate only where the rows agree.
        least = (0.6 if any(numbers) or width > 2 else 1) * (separator == " ")
        if width < 2 or len(fitting) < least * len(rows):
            return 0.01 * (separator == ",")
        return len(fitting) / len(rows) * (1 + fmean(numbers)) - handicaps.get(separator, 0)

    declared = re.match(r'"?sep=(.)', sample)
    return declared[1] if declared else max((s for s in SEPARATORS if s in sample + ","), key=merit)


def find_decimal(rows: list[Row], separator: str, ignored: Collection[int]) -> str:
    """The mark of most numbers that cannot be read as thousands, such as 5,1 but not 5,100."""
    cells = {c: line for line, row in rows[::-1] for i, c in enumerate(row) if i not in ignored}
    unsure = [cell for cell in cells if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell)]
    marks = [re.sub("[^.,]", "", cell)[-1:] for cell in cells.keys() - unsure if is_number(cell)]
    risky = [(cells[cell], cell) for cell in unsure if "," in cell or separator == ";"]
    if risky and not any(marks):
        problem = "line {} has {!r}. Remove thousands marks, or pass decimal=',' or decimal='.'."
        raise TableError(problem.format(*min(risky)))
    return max(".,", key=marks.count)


def find_table(
    rows: list[Row], width: int, gaps: set[str], header: bool | None, guess_start: bool
) -> tuple[list[str], list[Row], dict[int, str]]:
    """The names (none without a header), the first data rows, and the types of text columns."""
    rows = [row for row in rows if not re.fullmatch("[:-]*---[:-]*", "".join(row[1]))]  # Rules.
    if not rows:
        raise TableError("is empty. Check that it was saved whole, and any skip= or footer=.")
    lower = zip(*(cells for _, cells in rows[len(rows) // 2 :] if len(cells) == width), strict=True)
    columns = [[cell for cell in column if cell not in gaps] for column in lower]
    numeric = [i for i, c in enumerate(columns) if 2 * len([*filter(is_number, c)]) >= len(c) > 0]
    # Categories are faster where values repeat, but pandas would respell true and false.
    fast = [len({*c}) < len(c) and c[0].lower() not in ("true", "false") for c in columns]
    types = {i: "category" if fast[i] else "str" for i in range(len(fast)) if i not in numeric}
    # Above a plain header, any other shape is a title. Elsewhere only a comment or a note is.
    half = sum(map(bool, columns)) / 2
    odd = [len(c) != width or sum(map(bool, c)) <= half or bool(is_comment(c[0])) for _, c in rows]
    notes = [is_note(cells, width, may_be_data=min(numeric, default=0) > 0) for _, cells in rows]
    for titles in (odd, notes) if numeric else (notes,):
        start = next((i for i, title in enumerate(titles) if guess_start and not title), 0)
        (line, first), body = rows[start], [c for _, c in rows[start + 1 :] if len(c) == width]
        if not any(first[width:]) and not any(any(cells[len(first) :]) for cells in body):
            first = (first + [""] * width)[:width]  # Only trailing separators differ.
        elif [c[0] for c in body[:2]] == ["1", "2"] and not names_ids(first[0]):
            first = [""] * (len(first) == width - 1 > 1) + first  # R's row numbers have no name.
        if guess := len(first) == width and is_header(first, body, numeric, gaps):
            break
    header = len(first) == width and (guess if header is None else header)
    if header is None or (header and guess is False and start):  # A title may have held the names.
        raise TableError(
            f"line {line} ({', '.join(first)[:40]!r}) could be a title, a header or data. Delete a "
            f"title or pass skip={line}. Otherwise pass skip={line - 1} and header=True or False."
        )
    if all({*cells} <= gaps for _, cells in rows[start + header :]):
        raise TableError("has no rows of data. Check that it was saved completely.")
    return first if header else [], rows[start + header :], types


def is_note(cells: list[str], width: int, may_be_data: bool) -> bool:
    wordy = width > 2 and not any(map(is_number, cells))
    if len(cells) == width:
        return wordy and not any(cells[1:]) and not may_be_data
    return (wordy and 2 * len(cells) <= width) or bool(is_comment(cells[0]))


def is_header(first: list[str], body: Grid, numeric: list[int], gaps: set[str]) -> bool | None:
    """None if it cannot be told."""
    pairs = [(cell, [row[i] for row in body if row != first]) for i, cell in enumerate(first)]
    recurs = sum(cell in below and cell not in gaps for cell, below in pairs)
    words = any(first[i] not in gaps and not is_number(first[i]) for i in numeric)
    corner = not first[0] and len({*pairs[0][1]} - gaps) == len(body)  # Above row names.
    # A name does not come again below it, but one of a column's few values does.
    texts = [pair for i, pair in enumerate(pairs) if i not in numeric]
    named = any(c not in below and 0 < 3 * len({*below}) <= len(below) for c, below in texts)
    if not numeric or not (numbers := "".join(f"{c} " for c in first if is_number(c))):
        nameless = any(cell in gaps and any(below) for cell, below in pairs[corner:])
        second = named and all(below[0] not in below[1:] for _, below in pairs if any(below))
        plain = words and 2 * recurs <= len(first)
        return True if plain else None if (named if recurs else nameless or second) else not recurs
    # Whole numbers may be a count line, or names: 0, 1, 2 or years.
    fractions = any(is_number(c) and not c.lstrip("-").isdigit() for row in body for c in row)
    unlike = fractions and not recurs and numbers.replace(" ", "").isdigit()
    numbered = re.match("0 1 2 " if recurs else r"0 1 |((19|20)\d\d ){2}", numbers)
    counts = not any(first[2:]) and (first[2:] or first[0] == str(len(body)))
    doubt = words or corner or unlike or numbered or counts or (named and not recurs)
    return True if numbered and (unlike or corner) else None if doubt else False


def parse(
    content: str, sep: str, skip: int, width: int, kept: Collection[int], **options: Any
) -> tuple[pd.DataFrame, int]:
    """The columns, and how many rows of nothing but separators were left out."""
    empty_row = rf'(?m)\n(" *"|[^\S\n]|{re.escape(sep)})++$'
    lines, blank = re.subn(empty_row, "", content.split("\n", skip)[-1])
    options |= {"sep": r"\s+" if sep == " " else sep, "skipinitialspace": True, "header": None}
    try:
        with catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(BytesIO(lines.encode()), **options)
        if any(table.dtypes == "object"):  # pandas reads in pieces, and typed them differently.
            table = pd.read_csv(BytesIO(lines.encode()), low_memory=False, **options)
    except pd.errors.ParserError:
        table = pd.DataFrame()
    # pandas pads a short row, and lets a stray quote swallow rows. Look only if it may have.
    full = table.shape[1] == width and not table[width - 1].hasnans
    if sep == " " or '"' in lines:
        if full and len(table) > lines.rstrip().count("\n"):
            return table, blank
    elif full or (table.shape[1] == width and lines.count(sep) == len(table) * (width - 1)):
        return table, blank
    for line, cells in split_rows(content, sep, skip):
        if (typed := sep.join(cells)) and len(cells) != width:
            raise TableError(
                f"line {line} has {len(cells)} cell{'s' * (len(cells) > 1)}, not {width}: "
                f"{typed[:40]!r}. Mend it, quote a cell with {sep!r}, or pass skip= or footer=."
            )
        spans = (c for i, c in enumerate(cells) if "\n" in c and i not in kept)
        if swallows := "\n" in typed and any(cell.count(sep) >= width - 1 for cell in spans):
            break
    if swallows or table.empty:
        raise TableError(f"line {line} opens a quote. Close it, or pass text= for a long text.")
    return table, blank


def tidy(column: pd.Series, decimal: str | None, gaps: set[str], lines: Iterator[int]) -> pd.Series:
    """Strip a text column's padding. If `decimal` is given and it holds numbers, convert it."""
    codes, found = pd.factorize(column)
    raw = [str(value).strip() for value in found]
    words = pd.Series([None if word in gaps else word for word in raw], dtype="str")
    like = [not w[:1].isalpha() and bool(is_number(re.sub(" [A-Za-z]{1,6}$", "", w))) for w in raw]
    if decimal and (any(like) or not words.count()):
        swap = str.maketrans(decimal + ".", "." + decimal)
        numbers = pd.to_numeric(words.str.translate(swap), errors="coerce")
        strays, counts = words[numbers.isna()].dropna(), np.bincount(codes + 1)[1:] * words.notna()
        # Two kinds of text column hold many numbers: a few levels (2, 4, "more"), and codes.
        levels = words.count() <= 6 and (counts[strays.index] >= max(3, counts.sum() / 20)).all()
        levels &= not strays.str.fullmatch(r"(?i)\W+|n\.?a\.?|missing|unknown").any()
        coded = strays.str.replace(r"\d", "", regex=True).nunique() > 10
        mostly = 2 * counts[like].sum() >= counts.sum() or 2 * len(strays) < words.count()
        if len(strays) and mostly and not levels and not coded:
            word, row = strays.iloc[0], int(np.argmax(codes == strays.index[0]))
            raise TableError(
                f"line {max(islice(lines, row + 1))} has {word!r} in the numeric column "
                f"{column.name!r}. Make it a plain number, or delete a line of units or notes. Or "
                f"pass text=[{column.name!r}], or gaps={sorted({*gaps, word})} if it marks a gap."
            )
        words = words if len(strays) else numbers
    return pd.Series(words.array.take(codes, allow_fill=True), copy=False)


def require_plain(table: pd.DataFrame, lines: Iterator[int], split: bool, footer: bool) -> None:
    """Refuse whole rows in one cell, a repeated header and a footer."""
    last, above, width = table.iloc[-1].dropna(), table.iloc[:-1], table.shape[1]
    joined = (re.search("[,;\t，；]", str(cell)) for cell in [table.columns[0], *table.iloc[:9, 0]])
    if split and width == 1 and (next(joined) or all(joined)):
        raise TableError("has each row in one cell. Split them, or keep them by separator=','.")
    # Below a word, a numeric column has refused a second header as a stray word.
    text = table.select_dtypes(exclude="number")
    unchecked = all(n in text or (isinstance(n, str) and is_number(n)) for n in table)
    if unchecked and any(again := (text == text.columns).sum(axis=1) > max(1, width / 2)):
        line = max(islice(lines, int(again.argmax()) + 1))
        raise TableError(f"line {line} repeats the header. Delete it.")
    sums, word = above[last.index].sum(numeric_only=True), next(iter(last), None)
    summed = len(above) > 2 and len(sums) == len(last) and sums.any() and np.allclose(sums, [*last])
    note = isinstance(word, str) and (re.fullmatch(TOTAL, word) or len(last) == 1 < width - 1)
    if footer and (summed or (note and not above[last.index[0]].isin([word]).any())):
        advice = "Delete it, or pass footer=1. If it is data, pass footer=0."
        raise TableError(f"line {max(lines)} looks like a footer or a total. {advice}")
