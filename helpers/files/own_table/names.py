"""Find the column that a reader means."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from helpers.core.checks import InputError, listed
from helpers.files.reading import TableError
from helpers.files.spelling import did_you_mean, loosely


def as_name(column: str | int) -> str:
    """A file without a header has numbers for names."""
    return column if isinstance(column, str) else f"column {column}"


def matching(wanted: Any, names: Collection[str]) -> str | None:
    """The one name that is `wanted`, or differs from it only in how it was typed."""
    if wanted in names:
        return wanted
    spellings = loosely(wanted), loosely(f"column {wanted}")
    matches = [name for name in names if loosely(name) in spellings]
    return matches[0] if len(matches) == 1 else None


def find_column(setting: str, wanted: Any, names: Collection[str], table: str = "TABLE") -> str:
    if (name := matching(wanted, names)) is None:
        raise InputError(
            f"{setting} {wanted!r} is not a column.{did_you_mean(wanted, names)} "
            f"{table} has {listed(names, 30)}."
        )
    return name


def find_columns(setting: str, wanted: Any, names: Collection[str]) -> list[str]:
    """`wanted` is a list, or one name alone."""
    if wanted is None or wanted == "":
        return []
    items = [wanted] if isinstance(wanted, str | int) else wanted
    return [find_column(setting, item, names) for item in items]


@contextmanager
def naming_read_options() -> Iterator[None]:
    """Where the reader asks for a keyword, say where the chapter takes it."""
    try:
        yield
    except TableError as error:
        if not re.search(r"[Pp]ass \w+=", str(error)):
            raise
        raise TableError(f"{error} Such keywords go in chapter 8's READ_OPTIONS.") from None
