"""What each of the reader's choices may be, in report.toml and in a `parameters` cell."""

from collections.abc import Callable, Collection
from numbers import Integral
from typing import Any

import numpy as np

from helpers.core.checks import InputError, listed
from helpers.files.datasets import ADULT
from helpers.files.spelling import did_you_mean

ATTRIBUTES = [name for name in ADULT.synonyms if name != ADULT.label]


def check_choices(**choices: Any) -> None:
    """Refuse any of the `choices` that no chapter could follow. Each goes by its own name."""
    for name, value in choices.items():
        if problem := RULES[name.lower().removeprefix("iris_")](value):
            raise InputError(f"{name} {problem}")


def is_count(value: Any, least: int) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= least


def count_from(least: int) -> Callable[[Any], str]:
    def problem(value: Any) -> str:
        if is_count(value, least):
            return ""
        return f"must be a whole number of at least {least}, not {value!r}."

    return problem


def one_of(words: Collection[str]) -> Callable[[Any], str]:
    def problem(value: Any) -> str:
        if isinstance(value, str) and value in words:
            return ""
        return f"must be one of {listed(words, 14)}, not {value!r}.{did_you_mean(value, words)}"

    return problem


def list_of(item_problem: Callable[[Any], str], example: str) -> Callable[[Any], str]:
    def problem(values: Any) -> str:
        if not isinstance(values, list | tuple | range | np.ndarray) or not len(values):
            return f"must be a list, such as {example}."
        for value in values:
            if found := item_problem(value):
                return f"has an item that {found}"
        return "" if len(set(values)) == len(values) else "has an item twice. Give each once."

    return problem


def columns_problem(value: Any) -> str:
    if isinstance(value, tuple):  # pandas would take it for the name of one column.
        return f"needs square brackets, as in {list(value)}."
    return list_of(one_of(ATTRIBUTES), "['age', 'occupation']")(value)


def share_problem(value: Any) -> str:
    if isinstance(value, float) and 0 < value < 1:
        return ""
    return f"must lie between 0 and 1, such as 0.2, not {value!r}."


RULES = {
    "ks": list_of(count_from(1), "[1, 3, 5]"),
    "first_k": count_from(1),
    "folds": count_from(2),
    "metric": one_of(["manhattan", "euclidean"]),
    "columns": columns_problem,
    "submit": one_of(["best", "baseline"]),
    "language": one_of(["en", "zh"]),
    "test_share": share_problem,
    "seed": count_from(0),
    "clusters": count_from(1),
    "depth": count_from(1),
}
