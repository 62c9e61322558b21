"""Z-scores: each column measured in its own standard deviations from its own mean."""

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, InputError, Labels, Table, require_count
from helpers.core.tables import as_matrix, is_text
from helpers.core.times import from_seconds


def mean_and_deviation(X: Array, ddof: int) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, leaving out gaps."""
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    unit = 2.0 ** (np.frexp(np.maximum(high, -low))[1] - 1)  # Keeps squares within float64.
    mean = np.clip(np.nanmean(X / unit, axis=0) * unit, low, high)  # Exact for a constant column.
    squares = np.nansum((X / unit - mean / unit) ** 2, axis=0)
    return mean, unit * np.sqrt(squares / (np.isfinite(X).sum(axis=0) - ddof))


class ZScore(Transformer):
    """(x - mean) / standard deviation, for each column of numbers, dates or durations.

    A constant column becomes zeros. Gaps stay gaps, and text columns pass through.

    ddof: the variance divides by rows - ddof.
    """

    def __init__(self, ddof: int = 0) -> None:
        self.ddof = ddof

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        require_count("ddof", self.ddof, 0)
        numeric = [name for name, column in frame.items() if not is_text(column)]
        if not numeric:  # Text passes through, even if there is nothing else.
            self.scaled_columns_, self.mean_, self.scale_ = numeric, np.zeros(0), np.zeros(0)
            return
        matrix = as_matrix(frame[numeric], allow_gaps=True)
        if (sparse := np.isfinite(matrix).sum(axis=0) <= self.ddof).any():
            raise InputError(
                f"Column {numeric[sparse.argmax()]!r} needs more than {self.ddof} values "
                "to have a standard deviation. Drop it, or add rows."
            )
        self.mean_, deviation = mean_and_deviation(matrix, self.ddof)
        self.scaled_columns_, self.scale_ = numeric, np.where(deviation > 0, deviation, 1.0)

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.scaled_columns_:
            values = as_matrix(frame[self.scaled_columns_], allow_gaps=True)
            frame[self.scaled_columns_] = (values - self.mean_) / self.scale_
        return frame

    def inverse_transform(self, X: Table) -> Table:
        """The z-scores X back in the original units."""
        frame = self._name_columns(self._same_columns(X))
        if self.scaled_columns_:
            scores = as_matrix(frame[self.scaled_columns_], allow_gaps=True)
            frame[self.scaled_columns_] = scores * self.scale_ + self.mean_
        for column, dtype in self.time_types_.items():
            frame.isetitem(column, from_seconds(frame.iloc[:, column], dtype))
        return frame if isinstance(X, pd.DataFrame) else frame.to_numpy(copy=True)
