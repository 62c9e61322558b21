"""Adult and Iris in one canonical form, from the bundled files or from a reader's own copies."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.files.canonical import Schema, canonical, label_key
from helpers.files.reading import TableError, read_table
from helpers.files.spelling import loosely

_PACKAGE = Path(__file__).parents[1]
# A wheel carries data/ and notebooks/ inside the package. A checkout has them beside it.
BUNDLE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

# Each canonical name, with its synonyms in the form that `name_key` gives.
ADULT_NAMES = {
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
IRIS_NAMES = {
    "sepal length": "sl 花萼长度 花萼长 萼片长度 萼片长",
    "sepal width": "sw 花萼宽度 花萼宽 萼片宽度 萼片宽",
    "petal length": "pl 花瓣长度 花瓣长",
    "petal width": "pw 花瓣宽度 花瓣宽",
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
ADULT = Schema(ADULT_NAMES, ADULT_NUMBERS, INCOMES, optional="fnlwgt")
IRIS = Schema(IRIS_NAMES, list(IRIS_NAMES)[:-1], SPECIES)

# A header such as "income<=50k" or "over_50K" asks a question, which its column answers.
ASKS = {
    "<=50K": "<=?|≤|under|below|less(?:than)?|atmost|upto|lte?|leq?|low",
    ">50K": ">=?|≥|over|above|(?:more|greater)(?:than)?|exceeds|gte?|high",
}
SUBJECT = "income|salary|earns|earnings|earner|wage|class|label|target|is|50k|50000"
ANSWERS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def load_adult(source: str | Path = "train", **options: Any) -> pd.DataFrame:
    """Adult with UCI's column names, gaps as NaN, and any "income" as "<=50K" or ">50K".

    source: "train" or "test" for a bundled file, or the path of any copy.
    options: the keywords of `read_table`.
    """
    bundled: dict[Any, Path] = {
        "train": BUNDLE / "data/adult.data",
        "test": BUNDLE / "data/adult.test",
    }
    path = bundled.get(source, source)
    table = read_table(path, **options)
    for name in table:
        table[name] = answers_as_incomes(table[name])
    adult = in_schema(table, ADULT, path)
    for name in adult.columns.intersection(ADULT_NUMBERS):
        if (adult[name] % 1 == 0).all():
            adult[name] = adult[name].astype("int64")
    return adult


def load_iris(source: str | Path | None = None, **options: Any) -> pd.DataFrame:
    """Four measurements in centimetres, and "class": "setosa", "versicolor" or "virginica".

    source: the path of any copy of Iris, or None for the bundled one.
    options: the keywords of `read_table`.
    """
    path = source or BUNDLE / "data/iris.csv"
    return in_schema(read_table(path, **options), IRIS, path)


def answers_as_incomes(column: pd.Series) -> pd.Series:
    """A column of 0 and 1, or no and yes, under a header that says what yes means."""
    header = re.sub(r"[-_.,?$()\[\]]", "", loosely(column.name)).replace("50k+", ">50k")
    for yes, no in (("<=50K", ">50K"), (">50K", "<=50K")):
        if re.fullmatch(f"({SUBJECT})*({ASKS[yes]})({SUBJECT})+", header):
            answers = {value: ANSWERS.get(label_key(value)) for value in column.dropna().unique()}
            if None not in answers.values():
                return column.map({value: yes if said else no for value, said in answers.items()})
    return column


def in_schema(table: pd.DataFrame, schema: Schema, path: str | Path) -> pd.DataFrame:
    try:
        result = canonical(table, schema)
    except TableError as error:
        raise TableError(f"{Path(path).name}: {error}") from None
    # The names were recognised, and quoting Chinese ones would make the PDF need their font.
    result.attrs["read"] = re.sub(r" as in '[^']*'(?=, )", "", table.attrs["read"])
    return result
