"""Encoders: text columns become numbers, by a code book learned from the training rows."""

from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, InputError, Labels, require_room
from helpers.core.tables import is_text

UNSEEN = -1
MOST_ONE_HOT_CELLS = 300_000_000  # 2.4 GB of float64.


def text_order(value: Any) -> tuple[str, Any]:
    """A key that sorts values of mixed types."""
    return type(value).__name__, value


def is_ordered(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)


def distinct_values(column: pd.Series) -> Array:
    """With any gaps, as objects."""
    if isinstance(column.dtype, pd.CategoricalDtype):  # Then no text needs comparing.
        return np.asarray(column.unique(), dtype=object)
    return np.fromiter(set(np.asarray(column.array, dtype=object).tolist()), object)


class CodeBook:
    """One text column's categories, sorted or in their declared order. Any gap comes last."""

    def __init__(self, column: pd.Series) -> None:
        values = distinct_values(column)
        is_gap = pd.isna(values)
        if is_ordered(column):
            self.categories = column.cat.categories.tolist()
        else:
            self.categories = sorted(values[~is_gap], key=text_order)
        self.names, self.gap = [str(value) for value in self.categories], UNSEEN
        if is_gap.any():
            self.gap = len(self.names)
            self.names.append("(missing)")

    def codes(self, column: pd.Series, keep_gaps: bool = False) -> Array:
        """Each value's position in `names`, or UNSEEN. With `keep_gaps`, a gap is NaN."""
        cells = column.array
        is_coded = isinstance(cells, pd.Categorical)
        positions, values = pd.factorize(cells if is_coded else np.asarray(cells, dtype=object))
        lookup = {value: code for code, value in enumerate(self.categories)}
        codes = [lookup.get(value, UNSEEN) for value in np.asarray(values, dtype=object)]
        if not is_text(column) and set(codes) == {UNSEEN}:
            raise InputError(
                f"Column {column.name!r} held text at fit, and holds numbers now. "
                "Pass it in the same form both times."
            )
        gap = np.nan if keep_gaps and positions.min() < 0 else self.gap
        return np.array([*codes, gap])[positions]


def code_books(frame: pd.DataFrame) -> dict[Any, CodeBook]:
    return {name: CodeBook(column) for name, column in frame.items() if is_text(column)}


def require_numeric(column: pd.Series) -> pd.Series:
    if is_text(column) and column.notna().any():
        raise InputError(
            f"Column {column.name!r} held numbers at fit, and holds text now. Correct those cells."
        )
    return pd.Series(np.nan, column.index, name=column.name) if is_text(column) else column


class CodeBookEncoder(Transformer):
    """Encodes the text columns. Numbers and dates pass through."""

    def _encode(self, column: pd.Series, book: CodeBook) -> Array:
        """The new columns, each as a row."""
        raise NotImplementedError

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        self.code_books_ = code_books(frame)
        self.categories_ = {name: book.categories for name, book in self.code_books_.items()}

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        books = self.code_books_
        parts: list[Any] = [
            self._encode(column, books[name]) if name in books else require_numeric(column)
            for name, column in frame.items()
        ]
        joined: list[Any] = []  # pandas is slow to join many parts, so NumPy joins those it can.
        for (kind, _), run in groupby(parts, lambda part: (type(part), part.dtype)):
            if kind is pd.Series:
                joined.extend(run)
            else:
                joined.append(pd.DataFrame(np.vstack(list(run)).T, frame.index, copy=False))
        result = pd.concat(joined, axis="columns") if len(joined) > 1 else pd.DataFrame(joined[0])
        result.columns = pd.Index([out for name in frame for out in self._names_out(name, name)])
        return result


class OrdinalEncoder(CodeBookEncoder):
    """Categories become 0, 1, 2, ... in sorted order, or in that of an ordered Categorical.

    An unseen one is -1, and a gap stays a gap.
    """

    def _encode(self, column: pd.Series, book: CodeBook) -> Array:
        return book.codes(column, keep_gaps=True)[None]


class OneHotEncoder(CodeBookEncoder):
    """Each category becomes a 0/1 column named "column=category". An unseen one is all zeros.

    Gaps get a column of their own if the training rows had any, and count as unseen if not.
    """

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        sizes = {name: len(book.names) for name, book in self.code_books_.items()}
        if sizes:
            widest = max(sizes, key=sizes.__getitem__)
            advice = (
                f"Column {widest!r} has {sizes[widest]:,} categories. "
                "Drop it, or use ValueDifferenceEncoder."
            )
            require_room(len(frame) * sum(sizes.values()), MOST_ONE_HOT_CELLS, "One-hot", advice)
        return super()._apply(frame)

    def _encode(self, column: pd.Series, book: CodeBook) -> Array:
        return (np.arange(len(book.names))[:, None] == book.codes(column)).view(np.int8)

    def _names_out(self, column: Any, name: Any) -> list[Any]:
        if column not in self.code_books_:
            return [name]
        return [f"{name}={category}" for category in self.code_books_[column].names]
