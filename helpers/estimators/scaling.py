"""Z-scores: each column measured in its own standard deviations from its own mean."""

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import InputError, Labels, Table, require_count
from helpers.core.tables import (
    NUMBERS,
    TIMES,
    as_new_array,
    columns_of_kind,
    numbers_in,
    with_columns,
)
from helpers.core.times import from_seconds
from helpers.engine.moments import mean_and_deviation


class ZScore(Transformer):
    """(x - mean) / standard deviation, for each column of numbers, dates or durations.

    A constant column becomes zeros. Gaps stay gaps, and text columns pass through.

    ddof: the variance divides by rows - ddof.
    """

    def __init__(self, ddof: int = 0) -> None:
        self.ddof = ddof

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        require_count("ddof", self.ddof, 0)
        numeric = columns_of_kind(frame, NUMBERS + TIMES)
        if not numeric:  # Text passes through, even if there is nothing else.
            self.scaled_columns_, self.mean_, self.scale_ = numeric, np.zeros(0), np.zeros(0)
            return
        counts, mean, deviation = mean_and_deviation(numbers_in(frame, numeric), self.ddof)
        if (sparse := counts <= self.ddof).any():
            raise InputError(
                f"Column {numeric[sparse.argmax()]!r} needs more than {self.ddof} values "
                "to have a standard deviation. Drop it, or add rows."
            )
        self.mean_ = mean
        self.scaled_columns_, self.scale_ = numeric, np.where(deviation > 0, deviation, 1.0)

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        if not self.scaled_columns_:
            return frame
        scores = numbers_in(frame, self.scaled_columns_) - self.mean_
        scores /= self.scale_
        return with_columns(frame, self.scaled_columns_, scores)

    def inverse_transform(self, X: Table) -> Table:
        """The z-scores X back in the original units."""
        rows = self._same_columns(X)
        frame = self._name_columns(rows)
        if self.scaled_columns_:
            values = numbers_in(frame, self.scaled_columns_) * self.scale_
            values += self.mean_
            frame = with_columns(frame, self.scaled_columns_, values)
        for column, dtype in self.time_types_.items():
            frame.isetitem(column, from_seconds(frame.iloc[:, column], dtype))
        return frame if isinstance(X, pd.DataFrame) else as_new_array(frame, rows)
