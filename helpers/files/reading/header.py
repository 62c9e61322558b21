"""Find the first row of the table below any titles, and whether it holds names or data."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from helpers.files.reading.numbers import is_mostly_numeric, looks_numeric
from helpers.files.reading.options import Options, TableError, require_at_most
from helpers.files.reading.rows import Row, is_comment, usual_width

is_ruled_line = re.compile("[:-]*---[:-]*").fullmatch
could_name_ids = re.compile(r"(?i)\d|.*(id|index|no\.?)$").match


class Layout(NamedTuple):
    names: list[str]  # Empty without a header.
    first_line: int  # Of the header, or else of the data.
    data: list[Row]  # The first rows of data.
    width: int
    text_columns: dict[int, list[str]]  # Some cells of each column that is not numeric.


def find_layout(rows: list[Row], options: Options) -> Layout:
    width = usual_width(rows)
    require_at_most(width, "columns")
    rows = [row for row in rows if not is_ruled_line("".join(row.cells))]
    if not rows:
        raise TableError("is empty. Check that it was saved whole, and any skip= or footer=.")
    lower = [row.cells for row in rows[len(rows) // 2 :] if len(row.cells) == width]
    columns = [[c for c in column if c not in options.gaps] for column in zip(*lower, strict=True)]
    numeric = [i for i, column in enumerate(columns) if is_mostly_numeric(column)]

    starts = possible_starts(rows, width, columns, numeric) if options.skip is None else [0]
    for start in starts:
        body = [row.cells for row in rows[start + 1 :] if len(row.cells) == width]
        first = fitted(rows[start].cells, body, width)
        guess = len(first) == width and FirstRow(first, body, numeric, options.gaps).is_header()
        if guess:
            break

    line = rows[start].line
    has_header = len(first) == width and (guess if options.header is None else options.header)
    names_were_skipped = has_header and guess is False and start > 0
    if has_header is None or names_were_skipped:
        raise TableError(
            f"line {line} ({', '.join(first)[:40]!r}) could be a title, a header or data. Delete a "
            f"title or pass skip={line}. Otherwise pass skip={line - 1} and header=True or False."
        )
    data = rows[start + 1 :] if has_header else rows[start:]
    if all(set(row.cells) <= options.gaps for row in data):
        raise TableError("has no rows of data. Check that it was saved completely.")
    text_columns = {i: column for i, column in enumerate(columns) if i not in numeric}
    return Layout(first if has_header else [], line, data, width, text_columns)


def possible_starts(
    rows: list[Row], width: int, columns: list[list[str]], numeric: list[int]
) -> list[int]:
    """Above a plain header, any other shape is a title. Elsewhere only a comment or a note is."""
    filled_columns = sum(map(bool, columns))
    starts_with_text = bool(numeric) and numeric[0] > 0

    def has_table_shape(cells: list[str]) -> bool:
        mostly_filled = 2 * sum(map(bool, cells)) > filled_columns
        return len(cells) == width and mostly_filled and not is_comment(cells[0])

    def is_note(cells: list[str]) -> bool:
        wordy = width > 2 and not any(map(looks_numeric, cells))
        if len(cells) == width:  # One word and gaps may be data, where the rows start with a word.
            return wordy and not any(cells[1:]) and not starts_with_text
        return (wordy and 2 * len(cells) <= width) or bool(is_comment(cells[0]))

    below_titles = next((i for i, row in enumerate(rows) if has_table_shape(row.cells)), 0)
    below_notes = next((i for i, row in enumerate(rows) if not is_note(row.cells)), 0)
    return [below_titles, below_notes] if numeric else [below_notes]


def fitted(first: list[str], body: list[list[str]], width: int) -> list[str]:
    """The first row at the table's width, if it differs in one of two harmless ways."""
    only_trailing_separators = not any(first[width:]) and not any(
        any(cells[len(first) :]) for cells in body
    )
    if only_trailing_separators:
        return (first + [""] * width)[:width]
    rows_are_numbered = [cells[0] for cells in body[:2]] == ["1", "2"]
    if rows_are_numbered and len(first) == width - 1 > 1 and not could_name_ids(first[0]):
        return ["", *first]  # R gives its row numbers no name.
    return first


@dataclass
class FirstRow:
    """The evidence on whether a row names the columns below it."""

    cells: list[str]
    body: list[list[str]]
    numeric: list[int]
    gaps: frozenset[str]

    def __post_init__(self) -> None:
        others = [row for row in self.body if row != self.cells]
        self.below = [[row[i] for row in others] for i in range(len(self.cells))]
        self.numbers = [cell for cell in self.cells if looks_numeric(cell)]
        # A name does not come again below it, but one of a column's few values does.
        self.recurring = sum(
            cell in below and cell not in self.gaps
            for cell, below in zip(self.cells, self.below, strict=True)
        )

    def is_header(self) -> bool | None:
        """None if it cannot be told."""
        if self.numeric and self.numbers:
            return self.numbers_are_names()
        return self.words_are_names()

    def words_are_names(self) -> bool | None:
        if self.has_word_above_numbers() and 2 * self.recurring <= len(self.cells):
            return True
        if self.recurring:
            return None if self.has_word_above_categories() else False
        if self.leaves_a_column_unnamed() or self.next_row_could_be_the_header():
            return None
        return True

    def numbers_are_names(self) -> bool | None:
        if self.counts_up() and (self.is_whole_above_fractions() or self.has_empty_corner()):
            return True
        if self.counts_up() or self.is_whole_above_fractions() or self.has_empty_corner():
            return None
        if self.has_word_above_numbers() or self.could_be_a_count_line():
            return None
        if self.has_word_above_categories() and not self.recurring:
            return None
        return False

    def has_word_above_numbers(self) -> bool:
        above = [self.cells[i] for i in self.numeric]
        return any(cell not in self.gaps and not looks_numeric(cell) for cell in above)

    def has_word_above_categories(self) -> bool:
        """A column of a few well-repeated values, of which its first cell is none."""
        return any(
            self.cells[i] not in below and 0 < 3 * len(set(below)) <= len(below)
            for i, below in enumerate(self.below)
            if i not in self.numeric
        )

    def has_empty_corner(self) -> bool:
        """An empty first cell above row names, which all differ."""
        return not self.cells[0] and len(set(self.below[0]) - self.gaps) == len(self.body)

    def leaves_a_column_unnamed(self) -> bool:
        columns = range(1 if self.has_empty_corner() else 0, len(self.cells))
        return any(self.cells[i] in self.gaps and any(self.below[i]) for i in columns)

    def next_row_could_be_the_header(self) -> bool:
        never_recurs = all(below[0] not in below[1:] for below in self.below if any(below))
        return never_recurs and self.has_word_above_categories()

    def is_whole_above_fractions(self) -> bool:
        if self.recurring or not all(map(str.isdigit, self.numbers)):
            return False
        cells = {cell for row in self.body for cell in row}
        return any(looks_numeric(cell) and not cell.lstrip("-").isdigit() for cell in cells)

    def counts_up(self) -> bool:
        """Names such as 0, 1, 2, or years. If some cell recurs below, only the clearest."""
        if self.recurring:
            return self.numbers[:3] == ["0", "1", "2"]
        years = [cell for cell in self.numbers[:2] if re.fullmatch(r"(19|20)\d\d", cell)]
        return self.numbers[:2] == ["0", "1"] or len(years) == 2

    def could_be_a_count_line(self) -> bool:
        """The numbers of rows and columns, and nothing else."""
        if len(self.cells) > 2:
            return not any(self.cells[2:])
        return self.cells[0] == str(len(self.body))
