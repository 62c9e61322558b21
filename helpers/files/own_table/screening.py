"""The reasons to set a column aside: it cannot help, or it would cheat."""

import re

import numpy as np
import pandas as pd

from helpers.core.tables import is_text
from helpers.core.times import is_time

FEWEST_VALUES = 5
FEWEST_REPEATS = 6  # If chance would repeat this many values, it is telling that none does.
names_an_id = re.compile(
    r"(?i:(^|[\W_])(id|no|key|uuid)\.?$|^(row[\W_]?)?index$|^unnamed)|[^A-Z]I[Dd]$|[编序学账]号"
).search
names_a_quantity = re.compile(
    r"(?i)income|salar|price|amount|cost|weight|height|length|width|score|balance|revenue|sales"
    r"|distance|duration|population|temperature|timestamp|收入|工资|年龄|价格|金额|日期"
    r"|(?<![a-z])(age|wage|size|area|count|total|value|mass|year|month|day|date|time|hour)s?(?![a-z])"
).search


def reason_to_set_aside(column: pd.Series, y: pd.Series) -> str | None:
    known = column.dropna()
    if known.empty:
        return "empty"
    if column.nunique(dropna=False) == 1:
        return "constant: it is the same in every row"
    if len(known) < FEWEST_VALUES:
        return f"almost empty: it has {len(known)} values"
    if is_copy(column, y):
        return "a copy of the target, which would give the answer away"
    if is_text(known):
        return reason_against_text(known)
    if is_time(known) or (known % 1).any():
        return None
    return reason_against_whole_numbers(known, y)


def is_copy(column: pd.Series, y: pd.Series) -> bool:
    """Whether values and classes pair off one to one, with gaps as a value or apart from them."""
    has_value = column.notna()
    if pair_off(column, y):
        return True
    return has_value.mean() >= 0.5 and pair_off(column[has_value], y[has_value])


def pair_off(column: pd.Series, y: pd.Series) -> bool:
    if not 1 < column.nunique(dropna=False) == y.nunique():
        return False
    return len(pd.DataFrame({"value": column, "label": y}).drop_duplicates()) == y.nunique()


def reason_against_text(known: pd.Series) -> str | None:
    distinct = known.nunique()
    if distinct <= len(known) / 2:
        return None
    if names_an_id(known.name):
        return "id-like: its name says so, and most of its values differ"
    if distinct <= 15:
        return None
    kind = "free text" if known.str.contains(" ").mean() > 0.5 else "id-like"
    return f"{kind}: {distinct:,} different values in {len(known):,} rows"


def reason_against_whole_numbers(known: pd.Series, y: pd.Series) -> str | None:
    distinct = known.nunique()
    if names_an_id(known.name) and distinct > len(known) / 2:
        return "id-like: its name says so, and most of its values differ"
    if names_a_quantity(known.name) or distinct < 0.9 * len(known):
        return None
    steps = np.diff(known.to_numpy(float))
    if avoids_repeats(known) or np.ptp(steps) == 0:
        return "id-like: it numbers the rows"
    if ((steps > 0).all() or (steps < 0).all()) and is_sorted_by_class(y):
        return "id-like: it follows the order of a file that is sorted by class"
    if re.fullmatch(r"column \d+", known.name) and known.median() >= 100_000:
        return "id-like: long whole numbers that nearly all differ"
    return None


def avoids_repeats(known: pd.Series) -> bool:
    """Measurements that lie this close together would often be equal, as birthdays are."""
    room = float(known.max()) - float(known.min()) + 1
    different_by_chance = -room * np.expm1(len(known) * np.log1p(-1 / room))
    repeats_by_chance = len(known) - different_by_chance
    repeats = len(known) - known.nunique()
    return repeats_by_chance >= FEWEST_REPEATS and repeats < repeats_by_chance / 4


def is_sorted_by_class(y: pd.Series) -> bool:
    return (y != y.shift()).sum() == y.nunique()


def could_name_groups(column: pd.Series) -> bool:
    """An id that comes again, as that of a patient with several visits."""
    return bool(names_an_id(column.name)) and 10 <= column.nunique() < column.count()
