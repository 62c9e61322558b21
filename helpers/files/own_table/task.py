"""Read a table, and decide which of its rows and columns a model may learn from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError, listed
from helpers.core.tables import is_text
from helpers.core.times import is_time
from helpers.files.own_table.classes import require_classes, without_zero_decimals
from helpers.files.own_table.copies import (
    agree_by_chance,
    groups_of,
    is_common_case,
    joined,
    kinds_of,
)
from helpers.files.own_table.names import (
    as_name,
    find_column,
    find_columns,
    matching,
    naming_read_options,
)
from helpers.files.own_table.screening import could_name_groups, reason_to_set_aside
from helpers.files.reading.options import Conventions
from helpers.files.reading.table import TableFile
from helpers.files.spelling import loosely, respell

ROW_ORDER = "row order"  # As ORDER_BY, for a file that follows time but has no column for it.
FEWEST_GROUPS = 5


class Caution(NamedTuple):
    sentence: str
    column: str = ""  # It takes the place of {} in the sentence.


@dataclass
class Origin:
    """What it takes to read a second file like the first."""

    options: Mapping[str, Any]
    conventions: Conventions
    columns: list[str]  # All that the table had.
    has_header: bool
    kept: list[str]


@dataclass
class Task:
    X: pd.DataFrame
    y: pd.Series  # As it was typed.
    groups: Array  # Rows with the same number stay on one side of any split.
    times: Array | None  # Each row's rank in time, if splits are to follow it.
    set_aside: dict[str, str]  # Column: why.
    notes: list[str]  # On what was read.
    cautions: list[Caution]  # On what the scores mean.
    origin: Origin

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


def read_task(
    path: str | Path,
    target: Any,
    options: Mapping[str, Any] | None = None,
    keep: Collection[Any] = (),
    drop: Collection[Any] = (),
    id: Any = "",
    order_by: Any = "",
    group_by: Any = "",
) -> Task:
    """The usable rows and columns of a file, which is read with `read_table`'s `options`.

    keep, drop: columns to use exactly as they are, and to leave out.
    id: a column that only names the rows. It may be in the file of new rows alone.
    order_by, group_by: columns that say when a row was recorded, and whose it is.
    """
    with naming_read_options():
        file = TableFile(path, **(options or {}))
    names = {as_name(name): name for name in file.names}
    target, kept = find_column("TARGET", target, names), find_columns("KEEP", keep, names)
    grouping = find_columns("GROUP_BY", group_by, names)
    unused = dict.fromkeys(find_columns("DROP", drop, names), "named in DROP")
    unused |= dict.fromkeys(grouping, "named in GROUP_BY")
    if id_name := matching(id, names):
        unused[id_name] = "named in ID"
    follows_rows = loosely(order_by) == loosely(ROW_ORDER) and not matching(order_by, names)
    ordering = [] if follows_rows else find_columns("ORDER_BY", order_by, names)
    require_one_role(target, kept, unused, ordering)

    as_typed = [names[name] for name in (target, *unused) if name not in ordering]
    with naming_read_options():
        table, conventions, _ = file.read(text=as_typed)
    origin = Origin(options or {}, conventions, [], bool(file.layout.names), kept)
    notes, table = [table.attrs["read"]], table.rename(columns=as_name)
    origin.columns = list(table)
    if unlabelled := table[target].isna().sum():
        notes.append(f"{unlabelled:,} rows have no label and are set aside")
    table = table.dropna(subset=[target]).reset_index(drop=True)
    untouched = {*kept, *unused} - set(grouping)
    notes += merge_spellings(table, [name for name in table if name not in untouched])
    y = without_zero_decimals(table[target])
    require_classes(y)

    set_aside = unused | screen(table.drop(columns=list(unused)), y, kept)
    X = table.drop(columns=[target, *set_aside])
    if X.columns.empty:
        raise InputError(f"No column is left to learn from: {set_aside}. Name some in KEEP.")
    groups, cautions = find_groups(X, y, table[grouping])
    if not grouping:
        cautions += group_hints(table.drop(columns=[target, *unused]))
    times = np.arange(len(X)) if follows_rows else find_times(table[ordering])
    return Task(X, y, groups, times, set_aside, notes, cautions, origin)


def require_one_role(
    target: str, kept: list[str], unused: dict[str, str], ordering: list[str]
) -> None:
    for name, reason in unused.items():
        if name == target or name in kept:
            role = "is the TARGET" if name == target else "is in KEEP"
            raise InputError(f"{name!r} {role}, and is also {reason}. Name it only once.")
    if target in ordering:
        raise InputError(f"{target!r} is the TARGET, and cannot be ORDER_BY too.")


def merge_spellings(table: pd.DataFrame, names: list[str]) -> list[str]:
    """Change the table in place, and return a note for each column that changed."""
    notes = []
    for name in names:
        if is_text(column := table[name]):
            table[name] = respell(column, column)
            if len(changed := column[column.notna() & (column != table[name])].unique()):
                usual = respell(pd.Series(changed), column).unique()
                notes.append(f"In {name!r}, {listed(changed, 4)} became {listed(usual, 4)}")
    return notes


def screen(table: pd.DataFrame, y: pd.Series, kept: list[str]) -> dict[str, str]:
    """Copied rows count once, or an id that was copied with them would pass for a category."""
    once = table.drop_duplicates()
    if len(once) < 20:  # Too few to tell an id from a category.
        once = table
    names = [name for name in table if name != y.name and name not in kept]
    reasons = {name: reason_to_set_aside(once[name], y[once.index]) for name in names}
    return {name: reason for name, reason in reasons.items() if reason}


def find_groups(X: pd.DataFrame, y: pd.Series, named: pd.DataFrame) -> tuple[Array, list[Caution]]:
    """Each row's group, from copies and any `named` columns, and what to say about equal rows."""
    groups, sentence = kinds_of(X), ""
    kinds = groups.max() + 1
    if kinds < len(X) and agree_by_chance(X, y):
        groups = np.arange(len(X))
        sentence = (
            f"The columns allow few different rows, and only {kinds:,} occur. So equal rows are "
            "taken for separate cases, not for copies, and the test rows repeat training rows."
        )
    elif kinds < len(X):
        sentence = (
            f"In the columns used, the {len(X):,} rows are only {kinds:,} different ones. Copies "
            "are kept together, so that no test row is a copy of a training row."
        )
        if (is_common := is_common_case(groups, y)).any():
            groups = pd.factorize(np.where(is_common, kinds + np.arange(len(X)), groups))[0]
            sentence += (
                f" But {is_common.sum():,} rows count as separate cases, since very many share "
                "their values while their labels differ."
            )
    for _, column in named.items():
        groups = joined(groups, groups_of(column))
    if groups.max() + 1 < FEWEST_GROUPS:
        units = "groups" if named.shape[1] else "different rows"
        raise InputError(
            f"The table has only {groups.max() + 1} {units}, if copies are kept together, and a "
            f"fair test needs {FEWEST_GROUPS}."
        )
    return groups, [Caution(sentence)] if sentence else []


def group_hints(table: pd.DataFrame) -> list[Caution]:
    sentence = (
        "The ids in {} come again. If new rows will have other ids, the score may be too kind, "
        "and that column belongs in GROUP_BY."
    )
    return [Caution(sentence, name) for name, column in table.items() if could_name_groups(column)]


def find_times(named: pd.DataFrame) -> Array | None:
    """Each row's rank by the `named` columns, if there are any. Equal times share a rank."""
    for name, column in named.items():
        if is_text(column):
            raise InputError(
                f"ORDER_BY {name!r} holds text, which has no order in time. Name a column of dates "
                f"or numbers, or {ROW_ORDER!r} if the file itself is in order."
            )
        if column.hasnans:
            raise InputError(
                f"ORDER_BY {name!r} has {column.isna().sum():,} gaps. Fill or delete those rows."
            )
    return named.groupby(list(named)).ngroup().to_numpy() if named.shape[1] else None
