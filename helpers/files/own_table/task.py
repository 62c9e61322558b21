"""Turn any table into a classification task, and say what had to be set aside."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.core.checks import InputError, listed
from helpers.core.tables import is_text
from helpers.core.times import is_time
from helpers.files.spelling import did_you_mean, loosely, respell

FEWEST_ROWS, FEWEST_VALUES = 20, 5
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|no|key|uuid)\.?$|^unnamed)|[^A-Z]I[Dd]$|[编序学账]号")


@dataclass
class Task:
    X: pd.DataFrame
    y: pd.Series
    set_aside: dict[Any, str]  # Column: why.
    notes: list[str]
    kept: Collection[Any]
    columns: list[Any]  # All that the table had.

    def profile(self) -> pd.DataFrame:
        """For each column: its gaps, its different values and, unless it is text, their range."""
        rows = {}
        for name, column in self.X.items():
            if is_text(column):
                spread = ["text"] * 3
            elif is_time(column):
                spread = column.agg(["min", "median", "max"]).astype(str).tolist()
            else:
                spread = [f"{v:g}" for v in column.astype(float).agg(["min", "median", "max"])]
            rows[name] = [column.isna().sum(), column.nunique(), *spread]
        names = ["gaps", "different values", "min", "median", "max"]
        return pd.DataFrame.from_dict(rows, "index", columns=names)

    def for_new_rows(self, options: dict[str, Any]) -> dict[str, Any]:
        """`read_table`'s options for a second table, which needs only the task's columns."""
        text = options.get("text", ())
        names = [text] if isinstance(text, str) else text
        return options | {"text": [n for n in names if n in self.X or f"column {n}" in self.X]}

    def align(self, table: pd.DataFrame) -> pd.DataFrame:
        """A second table with the task's columns, and its categories in the task's spelling."""
        if table.columns.dtype.kind == "i":  # No header: the same order, with or without the label.
            order = [
                c for c in self.columns if c != self.y.name or table.shape[1] == len(self.columns)
            ]
            if len(order) != table.shape[1]:
                raise InputError(
                    f"TO_PREDICT has no header, so it needs {len(order)} columns in TABLE's order."
                )
            table = table.set_axis(order, axis="columns")
        names = {loosely(name): name for name in table}
        if absent := [name for name in self.X if name not in table and loosely(name) not in names]:
            raise InputError(f"TO_PREDICT lacks the column {listed(absent)}. Add or rename it.")
        aligned = pd.DataFrame({c: table[c if c in table else names[loosely(c)]] for c in self.X})
        for name, known in self.X.items():
            if is_text(known) and name not in self.kept:
                aligned[name] = respell(aligned[name], known)
        return aligned


def find_target(table: pd.DataFrame, target: Any) -> Any:
    matches = [name for name in table if name == target]
    matches = matches or [
        name for name in table if loosely(name) in (loosely(target), loosely(f"column {target}"))
    ]
    if len(matches) == 1:
        return matches[0]
    hint = did_you_mean(target, table.columns)
    raise InputError(f"TARGET {target!r} is not a column.{hint} The table has {listed(table, 30)}.")


def require_classes(y: pd.Series) -> None:
    counts = y.value_counts()
    if len(y) < FEWEST_ROWS:
        raise InputError(f"Only {len(y)} rows have a label, and a fair test needs {FEWEST_ROWS}.")
    if len(counts) == 1:
        raise InputError(
            f"TARGET {y.name!r} has the single class {listed(counts.index)}, so there is nothing "
            "to tell apart. Choose another column. "
            "If its labels differ only by case, name it in KEEP."
        )
    measured = False
    if is_time(y):
        measured = len(counts) > 20
    elif not is_text(y):
        numbered = y.min() in (0, 1) and y.max() - y.min() + 1 == len(counts)
        measured = len(counts) > 10 if y.dtype.kind == "f" else len(counts) > 20 and not numbered
    if measured or len(counts) > len(y) / 2:
        kind = "a name or free text" if is_text(y) else "a continuous measurement"
        raise InputError(
            f"TARGET {y.name!r} has {len(counts):,} different values in {len(y):,} rows, so it is "
            f"{kind}, not a class. Choose another column, or group its values into a few classes."
        )


def reason_to_set_aside(column: pd.Series, y: pd.Series) -> str | None:
    known = column.dropna()
    distinct = known.nunique()
    if column.nunique(dropna=False) == 1:
        return "constant: it is the same in every row" if distinct else "empty"
    if len(known) < FEWEST_VALUES:
        return f"almost empty: it has {len(known)} values"
    whole = not is_text(known) and not is_time(known) and (known % 1 == 0).all()
    if (whole or is_text(known)) and distinct > len(known) / 2 and ID_NAME.search(str(column.name)):
        return "id-like: its name says so, and most of its values differ"
    if whole and distinct > 0.9 * len(known) > FEWEST_VALUES:
        in_order = known.is_monotonic_increasing or known.is_monotonic_decreasing
        if known.max() - known.min() < (100 if in_order else 1.2) * distinct:
            return "id-like: it numbers the rows"
        if re.fullmatch(r"column \d+", str(column.name)) and known.median() >= 100_000:
            return "id-like: long whole numbers that nearly all differ"
    if is_text(known) and distinct > max(len(known) / 2, 15):
        kind = "free text" if known.str.contains(" ").mean() > 0.5 else "id-like"
        return f"{kind}: {distinct:,} different values in {len(known):,} rows"
    pairs = len(pd.DataFrame({"value": column, "label": y}).drop_duplicates())
    if distinct == y.nunique() == pairs and loosely(y.name) in loosely(column.name):
        return "a copy of the target, which would give the answer away"
    return None


def classification_task(table: pd.DataFrame, target: Any, keep: Collection[Any] = ()) -> Task:
    """The usable rows and columns. Columns named in `keep` stay exactly as they are."""
    table = table.add_prefix("column ") if table.columns.dtype.kind == "i" else table
    target, notes = find_target(table, target), []
    labelled = table.dropna(subset=[target])
    if unlabelled := len(table) - len(labelled):
        notes.append(f"{unlabelled:,} rows have no label and are set aside")
    for name, column in labelled.items():
        if is_text(column) and name not in keep:
            labelled[name] = respell(column, column)
            if len(changed := column[column.notna() & (column != labelled[name])].unique()):
                usual = respell(pd.Series(changed), column).unique()
                notes.append(f"In {name!r}, {listed(changed, 4)} became {listed(usual, 4)}")
    y = labelled.pop(target)
    if y.dtype.kind == "f" and (y % 1 == 0).all():  # Gaps had made the integers floats.
        y = y.astype("int64")
    require_classes(y)
    reasons = {
        name: reason_to_set_aside(labelled[name], y) for name in labelled if name not in keep
    }
    set_aside = {name: reason for name, reason in reasons.items() if reason}
    if len(set_aside) == labelled.shape[1]:
        raise InputError(f"No column is left to learn from: {set_aside}. Name some in KEEP.")
    return Task(labelled.drop(columns=list(set_aside)), y, set_aside, notes, keep, list(table))
