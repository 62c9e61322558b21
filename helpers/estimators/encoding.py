"""Encoders: text columns become numbers, by a code book learned from the training rows."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, Labels
from helpers.core.tables import is_text

UNSEEN = -1
MOST_ONE_HOT_CELLS = 300_000_000  # 2.4 GB of float64.


class CodeBook:
    """One text column's categories, in sorted order. A gap, if there was one, comes last."""

    def __init__(self, column: pd.Series) -> None:
        values = pd.unique(np.asarray(column, dtype=object))
        known = values[pd.notna(values)]
        self.categories = sorted(known, key=lambda value: (type(value).__name__, value))
        self.gap = len(known) if len(known) < len(values) else UNSEEN
        self.names = [str(value) for value in self.categories] + ["(missing)"] * (self.gap >= 0)

    def codes(self, column: pd.Series) -> Array:
        """Each value's position in `names`, or UNSEEN."""
        positions, values = pd.factorize(np.asarray(column, dtype=object))
        lookup = {value: code for code, value in enumerate(self.categories)}
        codes = [lookup.get(value, UNSEEN) for value in values]
        if not is_text(column) and set(codes) == {UNSEEN}:
            raise ValueError(
                f"Column {column.name!r} held text at fit, and holds numbers now. "
                "Pass it in the same form both times."
            )
        return np.array([*codes, self.gap])[positions]  # pandas puts gaps at position -1.


def code_books(frame: pd.DataFrame) -> dict[Any, CodeBook]:
    return {name: CodeBook(column) for name, column in frame.items() if is_text(column)}


def require_numeric(column: pd.Series) -> pd.Series:
    if is_text(column) and column.notna().any():
        raise ValueError(
            f"Column {column.name!r} held numbers at fit, and holds text now. Correct those cells."
        )
    return column.astype(float) if is_text(column) else column


class CodeBookEncoder(Transformer):
    """Encodes the text columns. Numeric columns pass through."""

    def _encode(self, column: pd.Series, book: CodeBook) -> pd.Series | pd.DataFrame:
        raise NotImplementedError

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        self.code_books_ = code_books(frame)
        self.categories_ = {name: book.categories for name, book in self.code_books_.items()}

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        books = self.code_books_
        parts = [
            self._encode(column, books[name]) if name in books else require_numeric(column)
            for name, column in frame.items()
        ]
        return pd.concat(parts, axis="columns")


class OrdinalEncoder(CodeBookEncoder):
    """Categories become 0, 1, 2, ... in sorted order. An unseen one is -1; a gap stays a gap."""

    def _encode(self, column: pd.Series, book: CodeBook) -> pd.Series:
        codes = pd.Series(book.codes(column), column.index, name=column.name)
        return codes.mask(column.isna())


class OneHotEncoder(CodeBookEncoder):
    """Each category becomes a 0/1 column named "column=category". An unseen one is all zeros.

    Gaps get a column of their own if the training rows had any, and count as unseen if not.
    """

    def _encode(self, column: pd.Series, book: CodeBook) -> pd.DataFrame:
        if len(column) * len(book.names) > MOST_ONE_HOT_CELLS:
            raise ValueError(
                f"Column {column.name!r} has {len(book.names):,} categories, too many for "
                "one-hot columns. Drop it, or use ValueDifferenceEncoder."
            )
        ones = np.arange(len(book.names))[:, None] == book.codes(column)
        names = [f"{column.name}={category}" for category in book.names]
        return pd.DataFrame(ones.T.astype(np.int8), column.index, names)
