"""Split text into rows of cells, and find the separator that does it best."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean, multimode
from typing import NamedTuple

from helpers.files.reading.numbers import looks_numeric
from helpers.files.reading.options import TableError
from helpers.files.reading.quotes import with_double_quotes

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
SAMPLE_ROWS = 300  # Guesses are made from this many rows, and checked on all.
is_comment = re.compile(r"[#%@|]|//|sep=|```").match


class Row(NamedTuple):
    line: int  # Its first line, counted from 1.
    cells: list[str]


@dataclass(frozen=True)
class Delimited:
    """Text as rows of cells, below its first `skip` lines. A space stands for runs of spaces."""

    text: str
    separator: str
    skip: int = 0

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank."""
        lines = lines_of(self.text, self.skip)
        if self.separator == " ":
            lines = (line.expandtabs().strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = self.skip + 1
        try:
            for padded in reader:
                cells = [cell.strip(" \t\xa0\u3000") for cell in padded]
                if any(cells):
                    yield Row(line, cells)
                line = self.skip + reader.line_num + 1
        except csv.Error:
            raise TableError(f"line {line} opens a quote or has a huge cell. Correct it.") from None

    def first_rows(self, count: int = SAMPLE_ROWS) -> list[Row]:
        return list(islice(self.rows(), count))

    def line_of(self, position: int) -> int:
        """The line of the row at this position. It reads from the top, so it is for messages."""
        return self.first_rows(position + 1)[-1].line


def lines_of(text: str, skip: int = 0) -> Iterator[str]:
    return (line[0] for line in islice(re.finditer(r".*\n|.+", text), skip, None))


def top_of(text: str, skip: int) -> str:
    return "".join(islice(lines_of(text, skip), SAMPLE_ROWS))


def usual_width(rows: list[Row]) -> int:
    plain = [row for row in rows if not is_comment(row.cells[0])] or rows
    return max(multimode(len(row.cells) for row in plain), default=0)


def find_separator(sample: str) -> str:
    """The one that gives rows of equal width, and leaves the numbers whole."""
    if declared := re.match(r'"?sep=(.)', sample):
        return declared[1]
    candidates = [mark for mark in SEPARATORS if mark in sample or mark == ","]
    return max(candidates, key=lambda separator: merit(sample, separator))


def merit(sample: str, separator: str) -> float:
    """The share of rows of the usual width, and up to as much again for cells that are numbers."""
    rows = Delimited(with_double_quotes(sample, separator, sample), separator).first_rows(60)
    width = usual_width(rows)
    if width < 2:
        return 0.01 if separator == "," else 0  # One column is read as CSV.
    fitting = [row.cells for row in rows if len(row.cells) == width]
    filled = [cell for cells in fitting for cell in cells if cell]
    numeric = fmean(looks_numeric(cell) and not cell.endswith(",") for cell in filled)
    agreement = len(fitting) / len(rows)
    score = agreement * (1 + numeric)
    if separator == " ":
        # Any text has spaces, so they separate only where the rows agree, and never in a tie.
        needed = 0.6 if numeric or width > 2 else 1
        return score - 0.3 if agreement >= needed else 0
    if separator == "," and commas_are_decimal(sample):
        return score - 1
    return score


def commas_are_decimal(sample: str) -> bool:
    """Whether each comma without a space after it is inside a number that stands alone."""
    number = r'(?<![^\s";])[-−$€£]?\d[\d.]*,\d+[%€]?(?![^\s";])'
    rest, count = re.subn(number, "", sample)
    return count > 0 and not re.search(r",\S", rest)
