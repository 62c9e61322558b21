"""Source code for a listing: read from its file, and only if it is the code that runs."""

import ast
import inspect
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from symtable import symtable
from types import CodeType
from typing import Any

from helpers.core.checks import InputError

PACKAGE = Path(__file__).parents[1]


def listings(items: Iterable[Any]) -> Iterator[str]:
    """For each file that the items come from: its path, their imports, and their text."""
    plain = [getattr(item, "py_func", item) for item in items]
    for module, group in groupby(plain, inspect.getmodule):
        if getattr(module, "__file__", None):
            require_unchanged(module)
        text = "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in group)
        if getattr(module, "__file__", None) and (path := path_of(module)):
            text = "\n".join([f"# {path}", *missing_imports(text, module), "", text])
        yield text


def missing_imports(text: str, module: Any) -> list[str]:
    """The lines that part of a module needs if it is to run when pasted into a cell."""
    used = {node.id for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Name)}
    defined = {
        s.get_name() for s in symtable(text, "listing", "exec").get_symbols() if s.is_local()
    }
    needed = {
        name: getattr(module, name) for name in sorted(used - defined) if hasattr(module, name)
    }
    modules = {name: value for name, value in needed.items() if inspect.ismodule(value)}
    lines = [f"import {value.__name__} as {name}" for name, value in modules.items()]
    others = ", ".join(name for name in needed if name not in modules)
    for names in textwrap.wrap(others, 72):
        lines.append(f"from {module.__name__} import {names.rstrip(',')}")
    return lines


def path_of(item: Any) -> str | None:
    """Where a function or module of this package stands, as in helpers/textbook/knn.py."""
    path = Path(inspect.getfile(item))
    return path.relative_to(PACKAGE.parent).as_posix() if path.is_relative_to(PACKAGE) else None


def require_unchanged(module: Any) -> None:
    name = path_of(module) or Path(module.__file__).name
    try:
        on_disk = compile(Path(module.__file__).read_bytes(), name, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{name}, line {error.lineno}: {error.msg}. Correct it.") from None
    written = list(with_inner_code(on_disk))
    if any(code not in written for code in running_code(module, module.__file__)):
        raise InputError(
            f"{name} has changed, and its old code is still running. Correct any error that "
            "reloading it printed, or restart the kernel."
        )


def with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from with_inner_code(constant)


def running_code(owner: Any, file: str) -> Iterator[CodeType]:
    """That of a module's own functions, and of its classes' methods."""
    for member in list(vars(owner).values()):
        member = getattr(member, "py_func", member)
        if inspect.isfunction(member) and member.__code__.co_filename == file:
            yield member.__code__
        elif inspect.ismodule(owner) and inspect.isclass(member):
            yield from running_code(member, file)
