"""What a caller can say about a file, the reader's limits, and its one kind of error."""

from dataclasses import dataclass, fields
from numbers import Integral
from typing import Any, NamedTuple, Self

from helpers.core.checks import InputError, listed
from helpers.files.spelling import did_you_mean

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
GAP_WORDS = ("NA", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null")
GAPS = ("", "?", *GAP_WORDS, *SPREADSHEET_ERRORS)
LIMITS = {"bytes": 1_000_000_000, "lines": 5_000_000, "columns": 5_000}


class TableError(InputError):
    """A file cannot be read for certain. The message says where, and what to change."""


class Conventions(NamedTuple):
    """How a file writes its numbers and dates. None where it does not show."""

    decimal: str | None
    day_first: bool | None


UNKNOWN = Conventions(None, None)


@dataclass(frozen=True)
class Options:
    """The keywords of `read_table`. Whatever is None is still to be guessed."""

    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    skip: int | None = None
    footer: int | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    gaps: frozenset[str] = frozenset(GAPS)
    text: frozenset[str | int] = frozenset()
    day_first: bool | None = None

    @classmethod
    def of(cls, keywords: dict[str, Any]) -> Self:
        known = [field.name for field in fields(cls)]
        for name in keywords:
            if name not in known:
                hint = did_you_mean(name, known) or f" Use {listed(known, 10)}."
                raise TableError(f"{name!r} is not an option for reading.{hint}")
        gaps, text = keywords.get("gaps", GAPS), keywords.get("text", ())
        sets: dict[str, Any] = {"gaps": as_set(gaps) | {""}, "text": as_set(text)}
        return cls(**(keywords | sets))

    def __post_init__(self) -> None:
        if not isinstance(self.header, bool | None):
            raise TableError("pass header=True or False. To leave lines out, pass skip=.")
        if self.decimal not in (None, ".", ","):
            raise TableError("pass decimal='.' or decimal=','.")
        if len((self.separator or ",").encode()) > 1:
            raise TableError("separator= takes one ASCII character. Pass ' ' for runs of spaces.")
        for name, lines in (("skip", self.skip), ("footer", self.footer)):
            if lines is not None and (not isinstance(lines, Integral) or lines < 0):
                raise TableError(f"{name}= takes a number of lines, not {lines!r}.")


def as_set(items: Any) -> frozenset[Any]:
    return frozenset([items] if isinstance(items, str) else items)


def require_at_most(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise TableError(f"has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Use a part.")
