"""Find the table in a file's first lines: its separator, decimal mark, title lines and header."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice, pairwise

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SAMPLE_ROWS = 300
# Anything that its writer meant as a number, including 1,234.5, $5, 12% and 5.1 cm.
NUMBER_LIKE = re.compile(
    r"'?[-+−]?[$€£¥]? ?[-+]?(\d+([.,'\s]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
    r"(\s?[%$€£¥]|\s?[cmk][mg])?"
)
COMMENT = re.compile(r"\s*([#%@|]|//)")

Record = tuple[int, list[str]]  # A row's first line, counted from 1, and its cells.


class TableError(ValueError):
    """A file cannot be read for certain. The message says where, and what to change."""


def records(lines: Iterable[str], separator: str, skip: int = 0) -> Iterator[Record]:
    """The rows that are not blank."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(islice(lines, skip, None), delimiter=separator, skipinitialspace=True)
    line = skip + 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"line {line} opens a quote that is not closed, or has a cell of over "
            "131,072 characters. Close the quote, or shorten the cell."
        ) from None


def is_number(cell: str) -> bool:
    return NUMBER_LIKE.fullmatch(cell) is not None


def usual_width(rows: list[Record]) -> int:
    """The commonest number of cells in a row. Of equally common numbers, the largest."""
    data = [cells for _, cells in rows if not COMMENT.match(cells[0])] or [c for _, c in rows]
    widths = Counter(map(len, data))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_separator(lines: list[str]) -> str:
    """The one that gives rows of equal width, and leaves the numbers whole."""

    def merit(separator: str) -> float:
        rows = list(islice(records(lines, separator), 60))
        width = usual_width(rows)
        fitting = [cells for _, cells in rows if len(cells) == width]
        numbers = sum(is_number(c) and c[-1] != "," for cells in fitting for c in cells)
        # Any text has spaces, so they separate only where the rows agree.
        if width < 2 or (separator == " " and len(fitting) < (0.6 if numbers else 1) * len(rows)):
            return 0.01 * (separator == ",")
        return (len(fitting) + numbers / width) / len(rows) - 0.3 * (separator == " ")

    if declared := re.fullmatch(r'"?sep=(.)"?\W*', lines[0]):
        return declared[1]
    return max((s for s in SEPARATORS if s == "," or any(s in line for line in lines)), key=merit)


def find_decimal(rows: list[Record], separator: str) -> str:
    """The mark of most numbers that cannot be read as thousands, such as 5,1 but not 5,100."""
    marks: Counter[str] = Counter()
    doubtful = []
    for line, cell in ((line, cell) for line, cells in rows for cell in cells):
        if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell):
            doubtful += [(line, cell)] * ("," in cell or separator == ";")
        elif found := re.fullmatch(r"[-+−]?[\d.,'\s]*([.,])\d+([eE][-+]?\d+)?", cell):
            repeats = cell.count(found[1]) > 1  # Only a thousands mark can.
            marks[".,".replace(found[1], "") if repeats else found[1]] += is_number(cell)
    if doubtful and not marks.total():
        raise TableError(
            "line {} has {!r}, which could have decimals or thousands. ".format(*doubtful[0])
            + "Name the file's decimal mark with decimal='.' or decimal=','."
        )
    return "," if marks[","] > marks["."] else "."


def numeric_columns(rows: list[Record], width: int, gaps: Collection[str]) -> list[int]:
    columns = zip(*(cells for _, cells in rows if len(cells) == width), strict=True)
    known = ([is_number(cell) for cell in column if cell not in gaps] for column in columns)
    return [i for i, flags in enumerate(known) if 2 * sum(flags) > len(flags)]


def find_table(
    rows: list[Record], gaps: Collection[str], header: bool | None, below_titles: bool
) -> tuple[list[str] | None, list[Record]]:
    """The header's cells, if there is one, and the data rows."""
    width = usual_width(rows)
    numeric = numeric_columns(rows[len(rows) // 2 :], width, gaps)

    def words(cells: list[str]) -> list[str]:
        """The words that a row has above numeric columns."""
        above = [cells[i] for i in numeric] if len(cells) == width else []
        return [cell for cell in above if cell not in gaps and not is_number(cell)]

    def is_title(cells: list[str], below: list[str]) -> bool:
        filled = [cell for cell in cells if cell]
        if len(words(below)) > len(numeric) / 2:  # The next row is plainly a header.
            return len(cells) != width or 2 * len(filled) <= width or bool(COMMENT.match(cells[0]))
        if COMMENT.match(cells[0]) and (len(cells) != width or len(below) != width):
            return True
        if cells[0].isdigit() and cells[1:2] == [str(width - 1)] and words(cells):
            return True  # A count line, as in "150,4,setosa,versicolor,virginica".
        sparse = (
            len(filled) <= width // 2 if len(cells) != width else filled == cells[:1] and width > 2
        )
        return sparse and not any(map(is_number, filled))

    maybe_data = 0
    while not below_titles and len(rows) > 1 and is_title(rows[0][1], rows[1][1]):
        (line, title), *rows = rows
        maybe_data = line if len(title) == width and not any(title[1:]) else 0
    (line, first), body = rows[0], rows[1:]
    if body and len(first) != width and not any(map(is_number, first)):
        if len(first) > width and not any(first[width:]):
            first = first[:width]
        elif len(first) == width - 1 and not any(cells[-1] for _, cells in body):
            first = [*first, ""]
        elif (
            len(first) == width - 1
            and [c[0] for _, c in body[:2]] == ["1", "2"]
            and (not re.fullmatch(r"(?i).*(id|index|no\.?)", first[0]))
        ):
            first = ["", *first]  # R writes no name above its row numbers.
    if len(first) != width:
        raise ragged(line, first, width)
    if header is None:
        header = is_header(line, first, body, numeric, words(first), gaps)
    if maybe_data and not header:
        raise TableError(
            f"line {maybe_data} could be a title or a row with gaps. "
            f"Pass skip={maybe_data} if it is a title, and skip={maybe_data - 1} if it is data."
        )
    return (first, body) if header else (None, rows)


def is_header(
    line: int,
    first: list[str],
    body: list[Record],
    numeric: list[int],
    words: list[str],
    gaps: Collection[str],
) -> bool:
    below = [cells for _, cells in body if len(cells) == len(first) and cells != first]
    columns = [[cells[i] for cells in below] for i in range(len(first))]
    recurs = any(
        cell in column and cell not in gaps for cell, column in zip(first, columns, strict=True)
    )
    numbers = [cell for cell in first if is_number(cell)]
    if not numeric:  # All text: a name does not come again below, and a value does.
        pairs = list(zip(first, columns, strict=True))
        named = any(
            cell not in column and 0 < 3 * len(set(column)) <= len(column) for cell, column in pairs
        )
        nameless = any(any(column) and not cell for cell, column in pairs[1:])
        if named if recurs else nameless:
            raise undecided(line)
        return not recurs and bool(below or not numbers)
    if not numbers:
        return bool(words)
    whole = [cell.lstrip("-").isdigit() for cells in below for cell in cells]
    if len(first) > 2 and all(map(str.isdigit, first)) and 10 * sum(whole) < len(whole) > 10:
        raise undecided(line)  # Whole numbers, such as wavelengths, above nothing but fractions.
    # Columns may be named by counting (0, 1, 2, ...) or by year.
    counting = all(map(str.isdigit, numbers)) and len(numbers) > 1
    counting = counting and all(int(b) - int(a) == 1 for a, b in pairwise(numbers))
    if (
        counting
        and (numbers[0] == "0" or 1900 < int(numbers[0]) < 2100)
        and (
            not recurs
            or any(not cell.isdigit() for cells in below for cell in cells[: len(numbers)])
        )
    ):
        return len(numbers) > 2 or not recurs
    if words:
        raise TableError(
            f"line {line} mixes numbers with {words[0]!r} above numeric columns. Pass header=True "
            f"if it names the columns or skip={line} if it is a title, or correct that cell."
        )
    return False


def undecided(line: int) -> TableError:
    return TableError(
        f"line {line} may or may not name the columns. Pass header=True or header=False, "
        f"or skip={line} if it is a title."
    )


def ragged(line: int, cells: list[str], width: int) -> TableError:
    return TableError(
        f"line {line} has {len(cells)} cell{'s' * (len(cells) > 1)} where the table has {width}: "
        f"{cells[0][:40]!r}, ... "
        "Complete it, put quotes around a cell that holds the separator, or delete it if it is a "
        "note. skip= and footer= leave out lines above and below the table."
    )
