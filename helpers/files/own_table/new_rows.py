"""Read the rows to predict as the task's own table was read, and check that they fit it."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, Labels, listed
from helpers.core.tables import is_text
from helpers.core.times import KINDS
from helpers.files.own_table.names import as_name, find_column, matching, naming_read_options
from helpers.files.own_table.task import Task
from helpers.files.reading import TableError
from helpers.files.reading.rows import Delimited, Row
from helpers.files.reading.table import TableFile
from helpers.files.spelling import respell


@dataclass
class NewRows:
    X: pd.DataFrame
    lines: Array  # Each row's place among the file's rows, counting the empty ones.
    ids: pd.Series | None  # One for each of those, as it was typed.
    notes: list[str]

    def in_place(self, answers: Labels) -> Array:
        """The `answers` for X, with an empty one for each empty row."""
        placed = np.full(self.lines[-1] + 1, "", dtype=object)
        placed[self.lines] = answers
        return placed


def read_new_rows(path: str | Path, task: Task, id: Any = "") -> NewRows:
    """The task's columns from a second file, with their types and spellings, and any `id`."""
    options = {key: value for key, value in task.origin.options.items() if key != "text"}
    # Lines that were cut off TABLE could be rows here, so they are cut only if they must be.
    if cuts := [key for key in ("skip", "footer") if options.get(key)]:
        with suppress(TableError, InputError):
            uncut = {key: value for key, value in options.items() if key not in cuts}
            return rows_of(open_like(path, task, uncut), task, id)
    with naming_read_options():
        return rows_of(open_like(path, task, options), task, id)


def rows_of(file: TableFile, task: Task, id: Any) -> NewRows:
    names = names_in(file, task)
    found = {name: matching(name, names) for name in task.X}
    if absent := [name for name, match in found.items() if match is None]:
        raise InputError(f"TO_PREDICT lacks the column {listed(absent)}. Add or rename it.")
    own = {name: names[match] for name, match in found.items() if match}
    typed = [own[name] for name, column in task.X.items() if not is_text(column)]
    reading = file.read([name for name in file.names if name not in typed], task.origin.conventions)
    # Without a header, the reader leaves empty columns out.
    table = reading.table.set_axis([file.names[i] for i in reading.places], axis="columns")
    X = table.reindex(columns=own.values()).set_axis(list(own), axis="columns")

    notes = [reading.table.attrs["read"]]
    for name, known in task.X.items():
        if not X[name].count():
            notes.append(f"{name!r} is empty in every new row")
            continue
        require_same_kind(X[name], known)
        if is_text(known):
            X[name] = X[name] if name in task.origin.kept else respell(X[name], known)
            notes += unseen_values(X[name], known)
    rows, lines = rows_and_lines(file)
    if lines[-1] >= len(lines):
        notes.append("Each empty row gets an empty prediction, so that the others keep their lines")
    ids = None
    if id != "":
        id = find_column("ID", id, names, "TO_PREDICT")
        place = file.names.index(names[id])
        ids = pd.Series([row.cells[place] for row in rows], lines, name=id)
        ids = ids.reindex(range(lines[-1] + 1), fill_value="")
    return NewRows(X, lines, ids, notes)


def open_like(path: str | Path, task: Task, options: dict[str, Any]) -> TableFile:
    """A few rows say little about a header, so first try whether the file is headed like TABLE."""
    if "header" not in options:
        with suppress(TableError):  # If it is not, the reader decides, and reports any fault.
            alike = TableFile(path, **options, header=task.origin.has_header)
            if top_row_fits(alike, task):
                return alike
    return TableFile(path, **options)


def top_row_fits(file: TableFile, task: Task) -> bool:
    """Whether it holds the task's names if TABLE had a header, and does not if TABLE had none."""
    cells = [str(cell) for cell in file.layout.names or file.layout.data[0].cells]
    if not task.origin.has_header:
        return not matching(task.X.columns[0], cells)
    named = [name for name in task.X if not name.startswith("column ")]
    return all(matching(name, cells) for name in named)


def names_in(file: TableFile, task: Task) -> dict[str, str | int]:
    """For each of its columns' names, what the reader calls it."""
    if file.layout.names:
        return {as_name(name): name for name in file.names}
    # Without a header, the columns must be TABLE's, with or without the label and empty columns.
    labelled = task.origin.columns
    unlabelled = [name for name in labelled if name != task.y.name]
    for places in (file.names, filled_columns(file.layout.data)):
        for names in (labelled, unlabelled):
            if len(names) == len(places):
                return dict(zip(names, places, strict=True))
    raise InputError(
        f"TO_PREDICT has no header, so it needs {len(unlabelled)} columns in TABLE's order."
    )


def filled_columns(rows: Iterable[Row]) -> list[int]:
    return sorted({place for row in rows for place, cell in enumerate(row.cells) if cell})


def require_same_kind(column: pd.Series, known: pd.Series) -> None:
    before, now = (
        "text" if is_text(values) else KINDS.get(values.dtype.kind, "numbers")
        for values in (known, column)
    )
    if before != now:
        raise InputError(
            f"{known.name!r} holds {before} in TABLE, but {now} in TO_PREDICT, such as "
            f"{listed(column.dropna().astype(str).unique(), 3)}. Write it alike in both."
        )


def unseen_values(column: pd.Series, known: pd.Series) -> list[str]:
    """A note if there are some. If most are, and that is no surprise in TABLE, an error."""
    values = column.dropna()
    unseen = values[~values.isin(known)]
    mostly_recurs = known.dropna().duplicated(keep=False).mean() > 0.75
    if len(unseen) > len(values) / 2 and mostly_recurs:
        raise InputError(
            f"Most values of {known.name!r} in TO_PREDICT never occur in TABLE: it has "
            f"{listed(unseen.unique(), 3)}, where TABLE has {listed(known.dropna().unique(), 3)}. "
            "Spell them alike, or name the column in DROP."
        )
    if unseen.empty:
        return []
    examples = listed(unseen.unique(), 3)
    return [f"{known.name!r} is unseen in {len(unseen):,} of the new rows: {examples}"]


def rows_and_lines(file: TableFile) -> tuple[list[Row], Array]:
    """The rows of data, and the place of each if empty rows count too."""
    top = Delimited(file.whole.text, file.whole.separator, file.layout.first_line - 1)
    rows = list(top.rows())
    empty_above = [0] + [
        row.line - above.line - 1 - "".join(above.cells).count("\n")
        for above, row in pairwise(rows)
    ]
    first = [row.line for row in rows].index(file.layout.data[0].line)
    rows, empty = rows[first:], np.array(empty_above[first:])
    blank_lines = file.body.text.count("\n\n")
    is_double_spaced = (empty[1:] == 1).all() and blank_lines >= len(rows) - 1 >= 3
    return rows, np.arange(len(rows)) + (0 if is_double_spaced else empty.cumsum())
