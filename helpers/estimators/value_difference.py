"""Value-difference encoding: two values are close when they predict the same classes."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import (
    Array,
    InputError,
    Labels,
    require_choice,
    require_number,
    require_room,
)
from helpers.core.labels import encode_labels
from helpers.core.tables import as_matrix, is_text
from helpers.estimators.encoding import CodeBook, require_numeric
from helpers.textbook import preparing

MOST_VALUES = 255
ROWS_PER_VALUE = 20  # With fewer on average, a value's own rates would be mostly noise.
MOST_BINS = 16
FEW_CLASSES, MOST_CELLS = 10, 15_000_000  # With more classes, the result may have this many cells.


class Bins:
    """A numeric column's levels: each value if they are few, or else quantile ranges."""

    def __init__(self, column: pd.Series) -> None:
        known = self._numbers(column)
        known = known[~np.isnan(known)]
        values = np.unique(known)
        if len(values) <= min(MOST_VALUES, len(known) / ROWS_PER_VALUE) or len(values) <= 2:
            self.edges = values[:-1] / 2 + values[1:] / 2  # A new value joins the nearest.
        else:
            bins = np.clip(len(known) // ROWS_PER_VALUE, 2, MOST_BINS)
            edges = np.quantile(known, np.arange(1, bins) / bins, method="lower")
            self.edges = np.unique(edges.clip(max=values[-2]))  # Never one bin for everything.
        self.names = range(len(self.edges) + 2)  # The last is for gaps.

    def codes(self, column: pd.Series) -> Array:
        values = self._numbers(column)
        return np.where(np.isnan(values), len(self.edges) + 1, np.searchsorted(self.edges, values))

    @staticmethod
    def _numbers(column: pd.Series) -> Array:
        return as_matrix(require_numeric(column).to_frame(), allow_gaps=True)[:, 0]


class ValueDifferenceEncoder(Transformer):
    """Replace each value by the class rates, or their log-odds, of training rows that have it.

    With two classes a column stays one column (the second class's); with more it becomes one for
    each class. A gap is a value of its own, and an unseen category gets the overall rates.

    smoothing: how many imaginary rows at the overall rates each value gets.
    output: "log-odds" or "rates".
    """

    def __init__(self, smoothing: float = 1.0, output: str = "log-odds") -> None:
        self.smoothing = smoothing
        self.output = output

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        require_choice("output", self.output, ("rates", "log-odds"))
        require_number("smoothing", self.smoothing, 1e-6)
        if y is None:
            raise InputError("ValueDifferenceEncoder learns from the labels. Call fit(X, y).")
        self.classes_, labels = encode_labels(frame, y)
        if len(self.classes_) < 2:
            raise InputError("y has one class, so values cannot differ. Add other classes.")
        self._require_room(frame)
        self.levels_: dict[Any, CodeBook | Bins] = {}
        self.tables_: dict[Any, Array] = {}
        for name, column in frame.items():
            levels = self.levels_[name] = CodeBook(column) if is_text(column) else Bins(column)
            n_codes = len(levels.names) + 1  # The last has no rows, so it gets the overall rates.
            rates = preparing.class_rates(levels.codes(column), labels, n_codes, self.smoothing)
            self.tables_[name] = rates if self.output == "rates" else np.log(rates / (1 - rates))

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        self._require_room(frame)
        encoded: dict[Any, Array] = {}
        for name, column in frame.items():
            kept = self.tables_[name][:, 1:] if len(self.classes_) == 2 else self.tables_[name]
            rates = kept.take(self.levels_[name].codes(column), axis=0)  # UNSEEN is the last row.
            encoded.update(zip(self._names_out(name, name), rates.T, strict=True))
        return pd.DataFrame(encoded, frame.index)

    def _names_out(self, column: Any, name: Any) -> list[Any]:
        if len(self.classes_) == 2:
            return [name]
        return [f"{name}: {label}" for label in self.classes_]

    @staticmethod
    def has_room(X: pd.DataFrame, n_classes: int) -> bool:
        """Whether the table X is within the limit on memory, given that it has `n_classes`."""
        return n_classes <= FEW_CLASSES or X.size * n_classes <= MOST_CELLS

    def _require_room(self, frame: pd.DataFrame) -> None:
        if not self.has_room(frame, len(self.classes_)):
            what = f"A column for each of {len(self.classes_):,} classes"
            advice = (
                "Pass fewer rows or columns, merge rare classes, or use ZScore and OneHotEncoder."
            )
            require_room(frame.size * len(self.classes_), MOST_CELLS, what, advice)
