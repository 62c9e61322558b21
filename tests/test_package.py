"""Rules for the package's source that no linter knows."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import helpers
from helpers import notebook

PACKAGE = Path(helpers.__file__).parent


def parsed(folder):
    return [ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.glob(f"{folder}/*.py")]


def test_the_textbook_is_plain():
    for module in parsed("textbook"):
        for node in module.body[1:]:
            if isinstance(node, ast.FunctionDef):
                assert not node.decorator_list
                assert node.end_lineno - node.lineno < 35
            else:
                assert ast.unparse(node) in (
                    "import numpy as np",
                    "from collections.abc import Callable",
                )


def public_functions():
    shown = [item for name, item in vars(notebook).items() if not name.startswith("_")]
    shown = [item for item in shown if getattr(item, "__module__", "") == notebook.__name__]
    for item in [*(getattr(helpers, name) for name in helpers.__all__), *shown]:
        if inspect.isfunction(item):
            yield item
        elif not issubclass(item, Exception):
            yield item
            methods = inspect.getmembers(item, inspect.isfunction)
            yield from (method for name, method in methods if not name.startswith("_"))


@pytest.mark.parametrize("function", list(public_functions()), ids=lambda f: f.__qualname__)
def test_a_public_docstring_gives_the_parameters(function):
    words = set(re.findall(r"\w+", inspect.getdoc(function) or ""))
    assert words
    assert set(inspect.signature(function).parameters) - words <= {"self"}
