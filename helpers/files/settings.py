"""The reader's choices, from report.toml."""

import re
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from helpers.core.checks import listed


@dataclass(frozen=True)
class Settings:
    title: str = "Machine learning from scratch"
    author: str = ""
    student_id: str = ""
    course: str = ""
    adult_train: Path = Path("../data/adult.data")
    adult_test: Path = Path("../data/adult.test")
    iris: Path = Path("../data/iris.csv")
    predictions: Path = Path("../report/predictions.csv")
    table: Path = Path("../data/iris.csv")
    target: str = "class"
    to_predict: Path | None = None
    table_predictions: Path = Path("../report/table_predictions.csv")


def load_settings(folder: str | Path = ".") -> Settings:
    """Read report.toml in `folder`. Relative paths start there, and an empty one is the default."""
    values = read_toml(Path(folder, "report.toml"))
    defaults = {field.name: field.default for field in fields(Settings)}
    if unknown := [key for key in values if key not in defaults]:
        raise ValueError(
            f"report.toml has no setting {listed(unknown)}. Use {listed(defaults, 20)}."
        )
    chosen: dict[str, Any] = {}
    for key, default in defaults.items():
        value = values.get(key, default)
        if isinstance(default, str):
            chosen[key] = str(value)
        elif any(character < " " for character in str(value)):
            raise ValueError(
                f"report.toml: put {key} in single quotes, which keep its backslashes. "
                "If it has an apostrophe, put three on each side."
            )
        elif value or default:
            chosen[key] = Path(folder) / Path(str(value or default)).expanduser()
    settings = Settings(**chosen)
    paths = [path.resolve() for path in chosen.values() if isinstance(path, Path)]
    for output in (settings.predictions, settings.table_predictions):
        if paths.count(output.resolve()) > 1:
            raise ValueError(
                f"report.toml names {output.name} twice. Predictions need their own file."
            )
    return settings


def read_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise ValueError("report.toml is missing. It belongs beside the notebooks.") from None
    except UnicodeError:
        raise ValueError("report.toml is not in UTF-8. Save it with that encoding.") from None
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"report.toml cannot be read: {error}. {remedy(text)}") from None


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
