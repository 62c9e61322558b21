"""What a caller can say about a file, the reader's limits, and its one kind of error."""

from dataclasses import dataclass
from numbers import Integral

from helpers.core.checks import InputError

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
GAP_WORDS = ("NA", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null")
GAPS = ("", "?", *GAP_WORDS, *SPREADSHEET_ERRORS)
LIMITS = {"bytes": 1_000_000_000, "lines": 5_000_000, "columns": 5_000}


class TableError(InputError):
    """A file cannot be read for certain. The message says where, and what to change."""


@dataclass(frozen=True)
class Options:
    """The keywords of `read_table`. Whatever is None is still to be guessed."""

    separator: str | None
    decimal: str | None
    header: bool | None
    skip: int | None
    footer: int | None
    encoding: str | None
    sheet: str | int | None
    gaps: frozenset[str]
    text: frozenset[str | int]
    day_first: bool | None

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


def require_at_most(size: int, unit: str) -> None:
    if size > LIMITS[unit]:
        raise TableError(f"has {size:,} {unit}, and the limit is {LIMITS[unit]:,}. Use a part.")
