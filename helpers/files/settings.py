"""The reader's choices, from report.toml."""

import re
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from helpers.core.checks import InputError, listed
from helpers.files.choices import check_choices
from helpers.files.spelling import did_you_mean

BASELINE_COLUMNS = [
    *("age", "workclass", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "hours-per-week", "native-country"),
]
BASELINE_KS = list(range(1, 30, 2))


@dataclass(frozen=True)
class Settings:
    title: str = "Machine learning from scratch"
    author: str = ""
    student_id: str = ""
    course: str = ""
    adult_title: str = ""
    iris_title: str = ""
    table_title: str = ""
    language: str = "en"
    word_template: Path | None = None
    encoding: str = ""
    adult_train: Path = Path("../data/adult.data")
    adult_test: Path = Path("../data/adult.test")
    iris: Path = Path("../data/iris.csv")
    predictions: Path = Path("../report/predictions.csv")
    ks: list[int] = field(default_factory=BASELINE_KS.copy)
    folds: int = 5
    metric: str = "manhattan"
    columns: list[str] = field(default_factory=BASELINE_COLUMNS.copy)
    submit: str = "best"
    iris_test_share: float = 0.2
    iris_seed: int = 1
    table: Path = Path("../data/iris.csv")
    target: str = "class"
    drop: list[str] = field(default_factory=list)
    id: str = ""
    order_by: str = ""
    group_by: str = ""
    to_predict: Path | None = None
    table_predictions: Path = Path("../report/table_predictions.csv")


DEFAULTS = asdict(Settings())
CHOICES = ("ks", "folds", "metric", "columns", "submit", "iris_test_share", "iris_seed", "language")
OUTPUTS = ("predictions", "table_predictions")


def load_settings(folder: str | Path = ".") -> Settings:
    """Read report.toml. Relative paths start beside it, and an empty one is the default.

    folder: where report.toml is.
    """
    values = read_toml(Path(folder, "report.toml"))
    for key in values:
        if key not in DEFAULTS:
            hint = did_you_mean(key, DEFAULTS) or f" Use {listed(DEFAULTS, 30)}."
            raise InputError(f"report.toml has no setting {key!r}.{hint}")
    chosen: dict[str, Any] = {}
    for key, default in asdict(Settings()).items():
        value = values.get(key, default)
        if key in CHOICES:
            chosen[key] = default if value == "" else value
        elif key == "drop":
            chosen[key] = [str(name) for name in as_list(value) if name != ""]
        elif isinstance(default, str):
            chosen[key] = str(value)
        elif value or default:
            chosen[key] = Path(folder) / as_path(key, value or default)
    try:
        check_choices(**{key: chosen[key] for key in CHOICES})
    except InputError as error:
        raise InputError(f"report.toml: {error}") from None
    paths = [path.resolve() for path in chosen.values() if isinstance(path, Path)]
    for key in OUTPUTS:
        if paths.count(chosen[key].resolve()) > 1:
            raise InputError(
                f"report.toml names {chosen[key].name} twice. Predictions need their own file."
            )
    return Settings(**chosen)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def as_path(key: str, value: Any) -> Path:
    if any(character < " " for character in str(value)):  # "C:\new" holds a line break.
        raise InputError(
            f"report.toml: put {key} in single quotes, which keep its backslashes. "
            "If it has an apostrophe, put three on each side."
        )
    return Path(str(value)).expanduser()


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError("report.toml is missing. It belongs beside the notebooks.") from None
    except UnicodeError:
        raise InputError("report.toml is not in UTF-8. Save it with that encoding.") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"report.toml cannot be read: {error}. {remedy(text)}") from None


def remedy(text: str) -> str:
    """The first line whose quotes are wrong, as it should have been typed."""
    for line in text.splitlines():
        setting = re.fullmatch(r"\s*(\w+)\s*[=:]\s*([^\[\s].*?)\s*(\s#[^'\"]*)?", line)
        if setting and not is_valid(line):
            value = setting[2].strip("'\"‘’“”")
            name, quote = quotes_for(value)
            return f"Use {name} quotes, as: {setting[1]} = {quote}{value}{quote}"
    return "Give each setting once, on a line of its own, as in: author = 'Your Name'"


def is_valid(line: str) -> bool:
    try:
        tomllib.loads(line)
    except tomllib.TOMLDecodeError:
        return False
    return True


def quotes_for(value: str) -> tuple[str, str]:
    """The simplest quotes inside which TOML reads the value unchanged, and their name."""
    if "'" not in value:
        return "single", "'"
    if '"' not in value and "\\" not in value:
        return "double", '"'
    return "triple", "'''"
