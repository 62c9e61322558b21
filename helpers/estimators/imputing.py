"""Fill gaps with values learned from the training rows."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, InputError, Labels, require_choice, require_count
from helpers.core.tables import (
    NUMBERS,
    TIMES,
    as_matrix,
    columns_of_kind,
    is_text,
    numbers_in,
    only,
    with_columns,
)
from helpers.core.times import from_seconds, is_time
from helpers.engine.moments import moments
from helpers.engine.neighbours import NeighbourIndex
from helpers.engine.voting import neighbour_means
from helpers.estimators.encoding import (
    OneHotEncoder,
    is_ordered,
    require_numeric,
    text_order,
)
from helpers.estimators.knn import KNNClassifier
from helpers.estimators.scaling import ZScore

NEIGHBOURS = 15
LONG = 4000  # pandas counts so many rows faster than Python does, but is slow to start.
STRATEGIES = ("auto", "mode", "mean", "median", "constant", "category", "neighbours")


def tally(column: pd.Series) -> tuple[Array, Array]:
    """The different values, without gaps, and how often each occurs."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in NUMBERS:
        values, counts = np.unique(column.to_numpy(), return_counts=True)
    elif len(column) >= LONG:
        counted = column.value_counts(sort=False, dropna=False)  # To drop gaps would cost more.
        values, counts = counted.index.to_numpy(object), counted.to_numpy()
    else:
        found = Counter(np.asarray(column.array, dtype=object).tolist())
        values, counts = np.fromiter(found, object), np.fromiter(found.values(), int)
    is_known = ~pd.isna(values) & (counts > 0)
    return values[is_known], counts[is_known]


def mode(column: pd.Series) -> Any:
    """The commonest value. Of equally common ones, the first in sorted order."""
    values, counts = tally(column)
    if not len(values):
        raise nothing_to_learn(column.name)
    order = column.cat.categories.get_loc if is_ordered(column) else text_order
    return min(values[counts == counts.max()].tolist(), key=order)


def medians(X: Array, counts: Array) -> Array:
    ordered, columns = np.array(X.T, order="C"), np.arange(X.shape[1])
    ordered.sort()  # The gaps go last.
    return ordered[columns, (counts - 1) // 2] / 2 + ordered[columns, counts // 2] / 2


def nothing_to_learn(name: Any) -> InputError:
    return InputError(
        f'Column {name!r} has no value to learn from. Drop it, or use strategy="constant".'
    )


def as_numbers(column: pd.Series) -> Array:
    return as_matrix(column.to_frame())[:, 0]


def in_kind_of(column: pd.Series, numbers: Any) -> Any:
    """Numbers that were worked out from a column, as dates or durations if it holds those."""
    return from_seconds(numbers, column.dtype) if is_time(column) else np.atleast_1d(numbers)


def with_fills(column: pd.Series, fills: Any) -> pd.Series:
    """`fills` is one value for all the gaps, or a value for each."""
    gaps = column.isna().to_numpy()
    if isinstance(column.dtype, pd.CategoricalDtype):
        used = pd.unique(np.array(fills, dtype=object, ndmin=1))
        cells = pd.Categorical(column).add_categories(
            [x for x in used if x not in column.cat.categories]
        )
        cells[gaps] = fills
        return pd.Series(cells, column.index)
    values = np.array(column, dtype=object)
    values[gaps] = fills
    return pd.Series(values, column.index, dtype=object).infer_objects()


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
        names, measured = frame.columns.tolist(), set(columns_of_kind(frame, NUMBERS + TIMES))
        self.text_columns_ = [name for name in names if name not in measured]
        self.time_columns_ = columns_of_kind(frame, TIMES)
        if self.strategy == "constant":
            self.fill_values_ = dict.fromkeys(names, self.fill_value)
        else:
            middles = {} if self.strategy == "mode" else self._middles(frame)
            others = only(frame, [name for name in names if name not in middles])
            found = middles | {name: self._category(column) for name, column in others.items()}
            self.fill_values_ = {name: found[name] for name in names}
        if self.strategy == "neighbours":
            self.donors_ = frame.copy()

    def _middles(self, frame: pd.DataFrame) -> dict[Any, Any]:
        """The mean or median of each column of quantities."""
        if not (names := columns_of_kind(frame, "iuf" + TIMES)):
            return {}
        X = numbers_in(frame, names)
        counts, totals, _ = moments(X, np.zeros(len(names)))
        if not counts.all():
            raise nothing_to_learn(names[counts.argmin()])
        found = totals / counts if self.strategy == "mean" else medians(X, counts.astype(int))
        middles = dict(zip(names, found.tolist(), strict=True))
        for name in self.time_columns_:
            middles[name] = in_kind_of(frame[name], middles[name]).tolist()[0]
        return middles

    def _category(self, column: pd.Series) -> Any:
        text = is_text(column)
        if self.strategy == "category" and text:
            return "missing"
        if text and self.strategy in ("mean", "median") and column.count():
            raise InputError(
                f"Column {column.name!r} holds text, which has no {self.strategy}. "
                'Use strategy="mode", or the default.'
            )
        return mode(column)

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        filled = self._fill_simply(frame)
        if self.strategy != "neighbours" or frame.shape[1] == 1:
            return filled
        gaps = frame.isna()
        if not gaps.to_numpy().any():
            return filled
        donors, queries, owners = self._positions(self._fill_simply(self.donors_), filled)
        for name in frame.columns[gaps.any()]:
            has_value, lacks_value = self.donors_[name].notna().to_numpy(), gaps[name].to_numpy()
            others = owners != frame.columns.get_loc(name)
            guesses = self._predict(
                donors[has_value].compress(others, axis=1),
                self.donors_[name][has_value],
                queries[lacks_value].compress(others, axis=1),
            )
            filled[name] = self._fill(frame[name], guesses)
        return filled

    def _fill_simply(self, frame: pd.DataFrame) -> pd.DataFrame:
        floats, objects, strings, others = self._by_way_of_filling(frame)
        filled = frame.fillna({name: self.fill_values_[name] for name in strings})
        if floats:
            filled = self._fill_at_once(filled, floats, numbers_in(frame, floats))
        if objects:
            filled = self._fill_at_once(filled, objects, only(frame, objects).to_numpy())
        for name in others:
            if frame[name].hasnans:
                filled[name] = self._fill(frame[name], self.fill_values_[name])
        return filled

    def _by_way_of_filling(self, frame: pd.DataFrame) -> tuple[list[Any], ...]:
        """The names of three common kinds of column, which are filled in bulk, and of the rest."""
        floats, objects, strings, others = [], [], [], []
        text, times = set(self.text_columns_), set(self.time_columns_)
        for name, dtype in zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True):
            gets_a_word = isinstance(self.fill_values_[name], str)
            if dtype.kind == "f" and not (gets_a_word or name in text or name in times):
                floats.append(name)
            elif name in text and gets_a_word and isinstance(dtype, np.dtypes.ObjectDType):
                objects.append(name)
            elif name in text and gets_a_word and isinstance(dtype, pd.StringDtype):
                strings.append(name)
            else:
                others.append(name)
        return floats, objects, strings, others

    def _fill_at_once(self, frame: pd.DataFrame, names: list[Any], cells: Array) -> pd.DataFrame:
        fills = np.array([self.fill_values_[name] for name in names], cells.dtype)
        return with_columns(frame, names, np.where(pd.isna(cells), fills, cells))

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

    def _positions(self, donors: pd.DataFrame, queries: pd.DataFrame) -> tuple[Array, Array, Array]:
        """Both tables in the coordinates in which distance is measured, and each one's column."""
        scaler, widths = ZScore().fit(donors), [1] * donors.shape[1]
        tables = [scaler.transform(table) for table in (donors, queries)]
        if self.text_columns_:
            encoder = OneHotEncoder().fit(tables[0])
            tables, books = [encoder.transform(table) for table in tables], encoder.code_books_
            widths = [len(books[name].names) if name in books else 1 for name in donors]
        owners = np.repeat(np.arange(len(widths)), widths)
        return as_matrix(tables[0]), as_matrix(tables[1]), owners

    def _predict(self, X: Array, target: pd.Series, queries: Array) -> Any:
        k = min(self.n_neighbors or NEIGHBOURS, len(X))
        if is_text(target) or target.dtype.kind == "b":
            return KNNClassifier(k, "euclidean").fit(X, target).predict(queries)
        values, labels = np.unique(as_numbers(target), return_inverse=True)
        index = NeighbourIndex(as_matrix(X), labels.astype(np.int32), 2)
        one_slot = np.zeros(len(values), np.int64)
        means = neighbour_means(index, as_matrix(queries), [k], one_slot, values)[:, 0, 0]
        return in_kind_of(target, means).tolist()
