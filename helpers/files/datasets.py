"""Adult and Iris in one canonical form, from the bundled files or from a reader's own copies."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.core.checks import listed
from helpers.core.tables import is_text
from helpers.files.reading import TableError, read_table
from helpers.files.spelling import loosely, respell

_PACKAGE = Path(__file__).parents[1]
# A wheel carries data/ and notebooks/ inside the package. A checkout has them beside it.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

# Each canonical name, with its synonyms in the form that `name_key` gives.
ADULT = {
    "age": "",
    "workclass": "employertype typeemployer",
    "fnlwgt": "finalweight fnlweight fnlwt",
    "education": "educationlevel",
    "education-num": "educationalnum educationnumber edunum educationyears",
    "marital-status": "marital",
    "occupation": "",
    "relationship": "",
    "race": "",
    "sex": "gender",
    "capital-gain": "capgain",
    "capital-loss": "caploss",
    "hours-per-week": "hoursweek hrperweek hours",
    "native-country": "country",
    "income": "salary money class label target",
}
ADULT_NUMBERS = ["age", "fnlwgt", "education-num", "capital-gain", "capital-loss", "hours-per-week"]
IRIS = {
    "sepal length": "花萼长度 花萼长 萼片长度 萼片长",
    "sepal width": "花萼宽度 花萼宽 萼片宽度 萼片宽",
    "petal length": "花瓣长度 花瓣长",
    "petal width": "花瓣宽度 花瓣宽",
    "class": "species variety name label target 种类 类别 品种 类型 分类 标签",
}
INCOMES = {"<=50k": "<=50K", "≤50k": "<=50K", "0": "<=50K", ">50k": ">50K", "1": ">50K"}
SPECIES = {
    spelling: spellings[0]
    for spellings in (
        ("setosa", "0", "山鸢尾"),
        ("versicolor", "1", "versicolour", "变色鸢尾", "杂色鸢尾"),
        ("virginica", "2", "维吉尼亚鸢尾", "弗吉尼亚鸢尾"),
    )
    for spelling in spellings
}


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


def holds_labels(column: pd.Series, spellings: Mapping[str, str]) -> bool:
    return bool(column.count()) and all(label_key(v) in spellings for v in column.dropna().unique())


def name_by_position(
    table: pd.DataFrame, names: list[str], spellings: Mapping[str, str]
) -> pd.DataFrame:
    """Name a headerless table's columns. They are in the usual order; the label may be first."""
    if is_row_name(table.iloc[:, 0]) and table.shape[1] >= len(names):
        table = table.iloc[:, 1:]
    if is_text(table.iloc[:, 0]):
        label_first = holds_labels(table.iloc[:, 0], spellings)
        table = table.iloc[:, [*range(1, table.shape[1]), *[0] * label_first]]
    if table.shape[1] == len(names) - 1:
        labelled = "fnlwgt" in names and holds_labels(table.iloc[:, -1], spellings)
        names = [name for name in names if name != ("fnlwgt" if labelled else names[-1])]
    if table.shape[1] != len(names):
        raise TableError(
            f"has no header and {table.shape[1]} columns, not {len(names)}. "
            f"Add a first line that names them, from {listed(names, 15)}."
        )
    return table.set_axis(names, axis="columns")


def require_kind(column: pd.Series, numeric: bool) -> None:
    if is_text(column) == numeric:
        needed = "numbers" if numeric else "category names, not codes"
        raise TableError(
            f"has {listed(column.dropna()[:1])} in the column {column.name!r}, which needs "
            f"{needed}. Use the original file."
        )


def canonical(
    table: pd.DataFrame,
    synonyms: Mapping[str, str],
    numbers: list[str],
    spellings: Mapping[str, str],
) -> pd.DataFrame:
    """The columns in `synonyms`, of which the last is the label. It and fnlwgt may be absent."""
    *features, label = synonyms
    # pandas and R number the columns that have no names: 0, 1, 2 or V1, V2, V3.
    if all(re.fullmatch(r"(v|x|unnamed)?\d+", name_key(name)) for name in table.columns[:3]):
        table = name_by_position(table, list(synonyms), spellings)
    found: dict[str, Any] = {}
    for name, others in synonyms.items():
        matches = [
            c for key in (name_key(name), *others.split()) for c in table if name_key(c) == key
        ]
        if len(matches) > 1 and name != label:
            raise TableError(f"has {listed(matches)}, which all mean {name!r}. Keep one.")
        found |= {name: matches[0]} if matches else {}
    for name in features:
        if name in found and table[found[name]].count():
            require_kind(table[found[name]], numeric=name in numbers)
    spare = [c for c in table if c not in found.values() and not is_row_name(table[c])]
    if absent := [name for name in features if name not in found and name != "fnlwgt"]:
        others = f" Its other columns are {listed(spare)}." if spare else ""
        raise TableError(f"lacks the column {listed(absent, 15)}. Add or rename it.{others}")
    if label not in found and spare:
        if len(likely := [c for c in spare if holds_labels(table[c], spellings)]) != 1:
            raise TableError(
                f"has the unknown column {listed(spare)}. "
                f"Name it {label!r} if it is the label, or delete it."
            )
        found[label] = likely[0]
    result = pd.DataFrame({name: table[source] for name, source in found.items()})
    for name in result.columns.drop(label, errors="ignore"):
        if name in numbers and re.search(r"(?i)mm\W*$", str(found[name])):
            result[name] /= 10
        elif is_text(result[name]):
            result[name] = respell(result[name], result[name])
        elif name in ADULT_NUMBERS and (result[name] % 1 == 0).all():
            result[name] = result[name].astype("int64")
    if label in result:
        result[label] = canonical_labels(result[label], spellings)
    return result


def canonical_labels(labels: pd.Series, spellings: Mapping[str, str]) -> pd.Series:
    classes = list(dict.fromkeys(spellings.values()))
    if set(labels.dropna().unique()) == set(range(1, len(classes) + 1)):
        labels = labels - 1  # R and MATLAB count from 1.
    names = {value: spellings.get(label_key(value)) for value in labels.dropna().unique()}
    if unknown := [value for value, name in names.items() if name is None]:
        raise TableError(
            f"has the label {listed(unknown)}. Spell each label as one of {listed(classes)}."
        )
    return labels.map(names).astype("str")


def _load(path: str | Path, options: dict[str, Any], *schema: Any) -> pd.DataFrame:
    table = read_table(path, **options)
    try:
        result = canonical(table, *schema)
    except TableError as error:
        raise TableError(f"{Path(path).name}: {error}") from None
    # The names were recognised, and quoting Chinese ones would make the PDF need their font.
    result.attrs["read"] = re.sub(r" as in '[^']*'(?=, )", "", table.attrs["read"])
    return result


def load_adult(source: str | Path = "train", **options: Any) -> pd.DataFrame:
    """The bundled "train" or "test" file, or any copy of Adult. Options go to `read_table`.

    Columns have UCI's names, gaps are NaN, and "income", if the file has it, is "<=50K" or ">50K".
    """
    bundled: dict[Any, Path] = {
        "train": BUNDLE / "data/adult.data",
        "test": BUNDLE / "data/adult.test",
    }
    return _load(bundled.get(source, source), options, ADULT, ADULT_NUMBERS, INCOMES)


def load_iris(source: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """The bundled Iris table, or any copy of it. Options go to `read_table`.

    Four measurements in centimetres, and "class": "setosa", "versicolor" or "virginica".
    """
    return _load(source or BUNDLE / "data/iris.csv", options, IRIS, list(IRIS)[:-1], SPECIES)
