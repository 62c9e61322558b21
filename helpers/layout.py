"""Find the table in a file's first lines: its separator, decimal mark, title lines and header."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import fmean

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
# Whatever its writer meant as a number, including 1,234.5, $5, (7), 12% and 5.1 cm.
NUMBER = r"['(]?[-+−]?[$€£¥]? ?-?(\d+([.,'\s]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?"
is_number = re.compile(NUMBER + r"(\s?([%$€£¥)]|[cmk][mg]))?").fullmatch
is_comment = re.compile(r"[#%@|]|//").match
names_ids = re.compile(r"(?i)\d|.*(id|index|no\.?)$").match
Row = tuple[int, list[str]]  # Its first line, counted from 1, and its cells.
Grid = list[list[str]]


class TableError(ValueError):
    """A file cannot be read for certain. The message says where, and what to change."""


def split_lines(content: str, skip: int = 0) -> Iterator[str]:
    return (line[0] for line in islice(re.finditer(r".*\n|.+", content), skip, None))


def split_rows(content: str, separator: str, skip: int = 0) -> Iterator[Row]:
    """The rows that are not blank."""
    lines = (s.expandtabs().strip() if separator == " " else s for s in split_lines(content, skip))
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), skip + 1
    try:
        for cells in reader:
            if any(cells := list(map(str.strip, cells))):
                yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error:
        raise TableError(f"line {line} opens a quote or has a huge cell. Correct it.") from None


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row) for _, row in [r for r in rows if not is_comment(r[1][0])] or rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def find_separator(content: str, skip: int) -> str:
    """The one that gives rows of equal width, and leaves the numbers whole."""
    sample = "".join(islice(split_lines(content, skip), 300))
    rest, decimals = re.subn(r'(?<![^\s";])-?\d+,\d+(?![^\s";])', "", sample)
    handicaps = {" ": 0.3, ",": decimals > 0 and not re.search(r",\S", rest)}

    def merit(separator: str) -> float:
        width = usual_width(rows := list(islice(split_rows(sample, separator), 60)))
        fitting = [cells for _, cells in rows if len(cells) == width]
        numbers = [c[-1] != "," and bool(is_number(c)) for cells in fitting for c in cells if c]
        # Any text has spaces, so they separate only where the rows agree.
        least = (0.6 if any(numbers) or width > 2 else 1) * (separator == " ")
        if width < 2 or len(fitting) < least * len(rows):
            return 0.01 * (separator == ",")
        return len(fitting) / len(rows) * (1 + fmean(numbers)) - handicaps.get(separator, 0)

    declared = re.match(r'"?sep=(.)', sample)
    return declared[1] if declared else max((s for s in SEPARATORS if s in sample + ","), key=merit)


def find_decimal(rows: list[Row], separator: str, ignored: list[int]) -> str:
    """The mark of most numbers that cannot be read as thousands, such as 5,1 but not 5,100."""
    cells = {c: line for line, row in rows[::-1] for i, c in enumerate(row) if i not in ignored}
    unsure = [cell for cell in cells if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell)]
    found = (re.sub("[^.,]", "", cell) for cell in filter(is_number, cells.keys() - unsure))
    marks = [{",,": ".", "..": ","}.get(m[-2:], m[-1]) for m in found if m]  # Thousands repeat.
    if not marks and (risky := [(cells[c], c) for c in unsure if "," in c or separator == ";"]):
        problem = "line {} has {!r}, which could have decimals or thousands.".format(*min(risky))
        raise TableError(f"{problem} Pass the file's decimal mark: decimal='.' or decimal=','.")
    return max(".,", key=marks.count)


def find_table(
    rows: list[Row], width: int, gaps: set[str], header: bool | None, may_have_titles: bool
) -> tuple[list[str], list[Row], list[int]]:
    """The names (none without a header), the data rows, and the positions of numeric columns."""
    if not rows:
        raise TableError("is empty. Check that it was saved whole, and any skip= or footer=.")
    lower = zip(*(cells for _, cells in rows[len(rows) // 2 :] if len(cells) == width), strict=True)
    flags = ([bool(is_number(cell)) for cell in column if cell not in gaps] for column in lower)
    numeric = [i for i, column in enumerate(flags) if 2 * sum(column) > len(column)]

    def words(cells: list[str]) -> int:  # Above numeric columns.
        return sum(not (cells[i] in gaps or is_number(cells[i])) for i in numeric if cells[i:])

    def is_title(cells: list[str], below: list[str]) -> bool:
        odd, sparse = len(cells) != width, 2 * sum(map(bool, cells)) <= width
        if len(below) == width and 2 * words(below) > len(numeric):  # That is plainly a header.
            return odd or sparse or bool(is_comment(cells[0]))
        if cells[0].isdigit() and cells[1:2] == [str(width - 1)] and words(cells):
            return not any(map(is_number, cells[2:]))  # A count line: "150,4,setosa,..."
        short = sparse if odd else width > 2 and not any(cells[1:])
        note = short and not any(map(is_number, cells))
        return note or bool(is_comment(cells[0]) and (odd or len(below) != width))

    title: Row = (0, [])
    while may_have_titles and len(rows) > 1 and is_title(rows[0][1], rows[1][1]):
        title, *rows = rows
    (line, first), body = rows[0], [cells for _, cells in rows[1:] if len(cells) == width]
    if not any(first[width:]) and not any(any(cells[len(first) :]) for cells in body):
        first = (first + [""] * width)[:width]  # Only trailing separators differ.
    elif [row[0] for row in body[:2]] == ["1", "2"] and not names_ids(first[0]):
        first = [""] * (len(first) == width - 1) + first  # R's row numbers have no name.
    if len(first) != width:
        return [], rows, numeric  # It will be refused as a ragged row.
    guess = is_header(first, body, gaps, words(first) if numeric else None)
    header, count = guess if header is None else header, len(title[1])
    # Above plain data, the last title may have been a row with gaps or an incomplete header.
    alike = not words(title[1]) if count == width else count == width - 1 > 0
    if guess is False and count and (header or (alike and not is_comment(title[1][0]))):
        header, (line, first) = None, title
    if header is None:
        raise TableError(
            f"line {line} ({', '.join(first)[:40]!r}) could be a title, a header or data. Delete a "
            f"title or pass skip={line}. Otherwise pass skip={line - 1} and header=True or False."
        )
    if header and not rows[1:]:
        raise TableError("has a header but no rows. Check that it was saved completely.")
    return first if header else [], rows[header:], numeric


def is_header(first: list[str], body: Grid, gaps: set[str], words: int | None) -> bool | None:
    """None if it cannot be told. `words` counts those above numeric columns, if there are any."""
    pairs = [(cell, [row[i] for row in body if row != first]) for i, cell in enumerate(first)]
    recurs = any(cell in column and cell not in gaps for cell, column in pairs)
    # R and pandas leave an empty cell above the row names.
    corner = not first[0] and len({row[0] for row in body} - gaps) == len(body)
    if words is None or not (numbers := list(filter(is_number, first))):
        # A name does not come again below it, but one of a column's few values does.
        named = any(c not in below and 0 < 3 * len({*below}) <= len(below) for c, below in pairs)
        nameless = any(cell in gaps and any(below) for cell, below in pairs[corner:])
        return True if words else None if (named if recurs else nameless) else not recurs
    whole = [float(cell) for cell in numbers] if "".join(numbers).isdigit() else []
    counting = {b - a for a, b in pairwise(whole)} == {1} and re.match(r"0|(19|20)..$", numbers[0])
    digits = [cell.lstrip("-").isdigit() for row in body for cell in row if is_number(cell)]
    if counting and not recurs and (whole[0] or corner or not all(digits)):
        return True  # The columns are named 0, 1, 2, or by year.
    above_fractions = len(whole) == len(first) > 2 and 10 * sum(digits) < len(digits) > 10
    # A count line, as in "150,4,,,".
    size_only = whole and not any(first[2:]) and (digits[2 * len(body) :] or whole[0] == len(body))
    doubts = words, corner, counting and (whole[2:] or not recurs), above_fractions, size_only
    return None if any(doubts) else False
