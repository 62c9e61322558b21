"""Fill gaps with values learned from the training rows."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, InputError, Labels, require_choice, require_count
from helpers.core.tables import as_matrix, is_text
from helpers.core.times import from_seconds, is_time
from helpers.engine.neighbours import NeighbourIndex
from helpers.engine.voting import neighbour_means
from helpers.estimators.encoding import CodeBook, OneHotEncoder, require_numeric
from helpers.estimators.knn import KNNClassifier
from helpers.estimators.scaling import ZScore

NEIGHBOURS = 15
STRATEGIES = ("auto", "mode", "mean", "median", "constant", "category", "neighbours")


def mode(column: pd.Series) -> Any:
    """The commonest value. Of equally common ones, the first in sorted order."""
    known = column.dropna()
    book = CodeBook(known)
    return book.categories[np.bincount(book.codes(known)).argmax()]


def as_numbers(column: pd.Series) -> Array:
    return as_matrix(column.to_frame())[:, 0]


def in_kind_of(column: pd.Series, numbers: Any) -> Any:
    """Numbers that were worked out from a column, as dates or durations if it holds those."""
    return from_seconds(numbers, column.dtype) if is_time(column) else np.atleast_1d(numbers)


def with_fills(column: pd.Series, fills: Any) -> pd.Series:
    """`fills` is one value for all the gaps, or a value for each."""
    gaps, values = column.isna().to_numpy(), np.array(column, dtype=object)
    values[gaps] = fills
    filled = pd.Series(values, column.index, dtype=object)
    if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
        order = dict.fromkeys([*column.dtype.categories, *values[gaps]])
        return filled.astype(pd.CategoricalDtype(list(order), ordered=True))
    return filled.infer_objects()


class Imputer(Transformer):
    """Fill the gaps in each column. No column is ever dropped.

    strategy: "auto" (the mode for text, the median for numbers and dates); "mode", "mean" or
        "median"; "constant"; "category" (the word "missing" for text, else the median); or
        "neighbours": the vote or mean of the nearest training rows that have the value, by
        Euclidean distance over the other columns, z-scored and one-hot encoded.
    fill_value: the value for "constant".
    n_neighbors: how many rows "neighbours" consults; 15 if it is not given.
    """

    def __init__(
        self, strategy: str = "auto", fill_value: Any = None, n_neighbors: int | None = None
    ) -> None:
        self.strategy = strategy
        self.fill_value = fill_value
        self.n_neighbors = n_neighbors

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        require_choice("strategy", self.strategy, STRATEGIES)
        if self.n_neighbors is not None:
            require_count("n_neighbors", self.n_neighbors, 1)
            if self.strategy != "neighbours":
                raise InputError(
                    f"strategy={self.strategy!r} would ignore n_neighbors. "
                    'Pass strategy="neighbours", or leave n_neighbors out.'
                )
        if (self.strategy == "constant") != (self.fill_value is not None):
            raise InputError(
                'fill_value and strategy="constant" go together. Give both or neither.'
            )
        self.fill_values_ = {name: self._fill_value(column) for name, column in frame.items()}
        self.text_columns_ = [name for name, column in frame.items() if is_text(column)]
        self.time_columns_ = [name for name, column in frame.items() if is_time(column)]
        if self.strategy == "neighbours":
            self.donors_ = frame.copy()

    def _fill_value(self, column: pd.Series) -> Any:
        text = is_text(column)
        if self.strategy == "constant":
            return self.fill_value
        if self.strategy == "category" and text:
            return "missing"
        if not column.count():
            raise InputError(
                f"Column {column.name!r} has no value to learn from. "
                'Drop it, or use strategy="constant".'
            )
        if text and self.strategy in ("mean", "median"):
            raise InputError(
                f"Column {column.name!r} holds text, which has no {self.strategy}. "
                'Use strategy="mode", or the default.'
            )
        if text or self.strategy == "mode" or column.dtype.kind == "b":
            return mode(column)
        values = as_numbers(column.dropna())
        middle = values.mean() if self.strategy == "mean" else np.median(values)
        return in_kind_of(column, middle).tolist()[0]

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        filled = self._fill_simply(frame)
        gaps = frame.isna()
        if self.strategy != "neighbours" or frame.shape[1] == 1 or not gaps.to_numpy().any():
            return filled
        donors, queries = self._positions(self._fill_simply(self.donors_), filled)
        for name in frame.columns[gaps.any()]:
            has_value, lacks_value = self.donors_[name].notna().to_numpy(), gaps[name].to_numpy()
            others = [other for other in frame if other != name]
            guesses = self._predict(
                np.hstack([donors[other][has_value] for other in others]),
                self.donors_[name][has_value],
                np.hstack([queries[other][lacks_value] for other in others]),
            )
            filled[name] = self._fill(frame[name], guesses)
        return filled

    def _fill_simply(self, frame: pd.DataFrame) -> pd.DataFrame:
        filled = frame.copy(deep=False)
        for name in frame.columns[frame.isna().any()]:
            filled[name] = self._fill(frame[name], self.fill_values_[name])
        return filled

    def _fill(self, column: pd.Series, fills: Any) -> pd.Series:
        name = column.name
        if name in self.text_columns_ or (isinstance(fills, str) and not column.count()):
            return with_fills(column, fills)
        if name in self.time_columns_:
            filled = with_fills(column, fills)
            if not is_time(filled):
                raise InputError(
                    f"Column {name!r} holds dates or durations, so {fills!r} cannot fill it. "
                    "Give a pandas.Timestamp or Timedelta, or use the default strategy."
                )
            return filled
        if isinstance(fills, str):
            raise InputError(
                f"Column {name!r} holds numbers, so {fills!r} cannot fill it. "
                'Give a number, or use strategy="category".'
            )
        values = require_numeric(column).to_numpy(float, copy=True, na_value=np.nan)
        values[np.isnan(values)] = fills
        return pd.Series(values, column.index)

    def _positions(self, donors: pd.DataFrame, queries: pd.DataFrame) -> list[dict[Any, Array]]:
        """For both tables, each column as the coordinates in which distance is measured."""
        steps = {
            name: (OneHotEncoder() if name in self.text_columns_ else ZScore()).fit(donors[[name]])
            for name in donors
        }
        return [
            {name: step.transform(table[[name]]).to_numpy() for name, step in steps.items()}
            for table in (donors, queries)
        ]

    def _predict(self, X: Array, target: pd.Series, queries: Array) -> Any:
        k = min(self.n_neighbors or NEIGHBOURS, len(X))
        if is_text(target) or target.dtype.kind == "b":
            return KNNClassifier(k, "euclidean").fit(X, target).predict(queries)
        values, labels = np.unique(as_numbers(target), return_inverse=True)
        index = NeighbourIndex(as_matrix(X), labels.astype(np.int32), 2)
        one_slot = np.zeros(len(values), np.int64)
        means = neighbour_means(index, as_matrix(queries), [k], one_slot, values)[:, 0, 0]
        return in_kind_of(target, means).tolist()
