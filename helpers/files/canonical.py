"""Bring anyone's copy of a known data set into its usual columns, units and labels."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.core.checks import listed
from helpers.core.tables import is_text
from helpers.files.reading import TableError
from helpers.files.spelling import did_you_mean, loosely, respell

NEUTRAL_WORDS = (
    "y outcome output response result category code id level bracket group type true encoded "
    "cls binary num annual earnings earns wage iris flower"
)


@dataclass(frozen=True)
class Schema:
    synonyms: dict[str, str]  # For each column, the label last: its other names, as `name_key`s.
    numbers: list[str]
    spellings: dict[str, str]  # From each `label_key` to its class.
    optional: str | None = None  # A column, besides the label, that a copy may lack.

    @property
    def label(self) -> str:
        return list(self.synonyms)[-1]

    def holds_labels(self, column: pd.Series) -> bool:
        values = column.dropna().unique()
        return len(values) > 0 and all(label_key(value) in self.spellings for value in values)


def name_key(name: Any) -> str:
    """A column name without case, punctuation and units."""
    return re.sub(r"(cm|mm|厘米)$", "", re.sub(r"[(\[].*[)\]]|[\W_]", "", loosely(name)))


def label_key(label: Any) -> str:
    return re.sub(r"^iris[-_.]?|^i\.|['\"]", "", loosely(label))


def is_row_name(column: pd.Series) -> bool:
    named = re.fullmatch(r"|unnamed\d*|x|id|index|no|row\w*|编号|序号", name_key(column.name))
    return bool(named) or (
        column.dtype.kind == "i" and len(column) > 2 and (column.diff()[1:] == 1).all()
    )


def canonical(table: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """The schema's columns, under its names and in its order. Others are dropped."""
    # pandas and R number the columns that have no names: 0, 1, 2 or V1, V2, V3.
    if all(re.fullmatch(r"(v|x|unnamed)?\d+", name_key(name)) for name in table.columns[:3]):
        table = name_by_position(table, schema)
    sources = find_columns(table, schema)
    columns = {}
    for name, source in sources.items():
        if name == schema.label:
            columns[name] = canonical_labels(table[source], schema)
        elif name in schema.numbers:
            in_millimetres = re.search(r"(?i)mm\W*$", str(source))
            columns[name] = table[source] / 10 if in_millimetres else table[source]
        else:
            columns[name] = respell(table[source], table[source])
    return pd.DataFrame(columns)


def name_by_position(table: pd.DataFrame, schema: Schema) -> pd.DataFrame:
    """Name a headerless table's columns. They are in the usual order; the label may be first."""
    names = list(schema.synonyms)
    if is_row_name(table.iloc[:, 0]) and table.shape[1] >= len(names):
        table = table.iloc[:, 1:]
    first, *others = table.columns
    if is_text(table[first]) and schema.holds_labels(table[first]):
        table = table[[*others, first]]
    if table.shape[1] == len(names) - 1:
        if schema.optional and schema.holds_labels(table.iloc[:, -1]):
            names.remove(schema.optional)
        else:
            names.remove(schema.label)
    if table.shape[1] != len(names):
        raise TableError(
            f"has no header and {table.shape[1]} columns, not {len(names)}. "
            f"Add a first line that names them, from {listed(names, 15)}."
        )
    return table.set_axis(names, axis="columns")


def find_columns(table: pd.DataFrame, schema: Schema) -> dict[str, Any]:
    """For each of the schema's names, the table's name for that column."""
    found = {}
    for name, others in schema.synonyms.items():
        keys = [name_key(name), *others.split()]
        matches = [column for key in keys for column in table if name_key(column) == key]
        if len(matches) > 1 and name != schema.label:
            raise TableError(f"has {listed(matches)}, which all mean {name!r}. Keep one.")
        if matches:
            found[name] = matches[0]
        if matches and name != schema.label:
            require_kind(table[matches[0]], numeric=name in schema.numbers)
    spare = [c for c in table if c not in found.values() and not is_row_name(table[c])]
    needed = [name for name in schema.synonyms if name not in (schema.label, schema.optional)]
    if absent := [name for name in needed if name not in found]:
        raise absence_error(absent, spare)
    if schema.label not in found and spare:
        found[schema.label] = find_label(table[spare], schema)
    return found


def absence_error(absent: list[str], spare: list[Any]) -> TableError:
    message = f"lacks the column {listed(absent, 15)}. Add or rename it."
    for name in spare:
        if hint := did_you_mean(name, absent):
            return TableError(f"{message} It has {name!r}.{hint}")
    return TableError(f"{message} Its other columns are {listed(spare)}." if spare else message)


def find_label(spare: pd.DataFrame, schema: Schema) -> Any:
    """The one column that holds the classes, or several that hold the very same."""
    likely = [name for name in spare if schema.holds_labels(spare[name])]
    if not likely or not all(spare[name].equals(spare[likely[0]]) for name in likely):
        raise TableError(
            f"has the unknown column {listed(spare)}. If it is the label, write the classes' "
            f"names in it and call it {schema.label!r}. Otherwise delete it."
        )
    return likely[0]


def require_kind(column: pd.Series, numeric: bool) -> None:
    fits = column.dtype.kind in "iuf" if numeric else is_text(column)
    if column.count() and not fits:
        needed = "numbers" if numeric else "category names, not codes"
        raise TableError(
            f"has {listed(column.dropna()[:1])} in the column {column.name!r}, which needs "
            f"{needed}. Use the original file."
        )


def canonical_labels(labels: pd.Series, schema: Schema) -> pd.Series:
    classes = list(dict.fromkeys(schema.spellings.values()))
    keys = {value: label_key(value) for value in labels.dropna().unique()}
    if set(keys.values()) == {str(number + 1) for number in range(len(classes))}:
        keys = {value: str(int(key) - 1) for value, key in keys.items()}  # R counts from 1.
    if unknown := [value for value, key in keys.items() if key not in schema.spellings]:
        raise TableError(
            f"has the label {listed(unknown)}. Spell each label as one of {listed(classes)}."
        )
    if any(key.isdigit() for key in keys.values()) and not is_neutral(labels.name, schema):
        raise TableError(
            f"has numbers in the column {labels.name!r}, whose name leaves open which class is "
            f"which. Write {listed(classes)} in their place."
        )
    return labels.map({value: schema.spellings[key] for value, key in keys.items()}).astype("str")


def is_neutral(header: Any, schema: Schema) -> bool:
    """Whether a header only says "this is the label", as "is_setosa" and "low income" do not."""
    words = [schema.label, *schema.synonyms[schema.label].split(), *NEUTRAL_WORDS.split()]
    return bool(re.fullmatch(f"(({'|'.join(words)})(e?s)?|[-_.()])+", loosely(header)))
