"""Turn the columns that would mislead a model into ones that it can use."""

import numpy as np
import pandas as pd

from helpers.core.base import Transformer
from helpers.core.checks import Array, Labels, Table
from helpers.core.labels import encode_labels
from helpers.core.tables import is_text

MOST_CATEGORIES = 50
FOLDS, SMOOTHING = 5, 5
# A part of a date tells something new only once the dates span its cycle twice.
DAYS_NEEDED = {"hour": 2, "day_of_week": 14, "month": 730}


class UsualClass:
    """For each category of a text column: its commonest class, and that class's share of it.

    With two classes the second one's share says it all. Shares are smoothed towards the overall.
    """

    def __init__(self, column: pd.Series, labels: Array, overall: Array) -> None:
        codes, self.categories = pd.factorize(column, use_na_sentinel=False)
        counts = np.zeros((len(self.categories) + 1, len(overall)))  # The last is for the unseen.
        np.add.at(counts, (codes, labels), 1.0)
        shares = (counts + SMOOTHING * overall) / (counts.sum(axis=1, keepdims=True) + SMOOTHING)
        self.usual = shares.argmax(axis=1)
        self.share = shares[:, 1] if len(overall) == 2 else shares.max(axis=1)

    def look_up(self, column: pd.Series) -> tuple[Array, Array]:
        codes = self.categories.astype(object).get_indexer(column.astype(object))
        return self.usual[codes], self.share[codes]


class Features(Transformer):
    """Add the hour, weekday and month of dates, and replace text of over 50 categories.

    A tree would learn so many categories by heart, so each becomes its `UsualClass`. In
    `fit_transform` that comes from the other four fifths of the rows, never from a row's own label.
    A column that is empty in the training rows becomes zeros.
    """

    def _learn(self, frame: pd.DataFrame, y: Labels) -> None:
        self.classes_, labels = encode_labels(frame, y)
        self.overall_ = np.bincount(labels) / len(labels)
        self.empty_ = [name for name, column in frame.items() if not column.count()]
        self.parts_ = {name: date_parts(column) for name, column in frame.items()}
        self.usual_ = {
            name: UsualClass(column, labels, self.overall_)
            for name, column in frame.items()
            if is_text(column) and column.nunique() > MOST_CATEGORIES
        }

    def _apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        found = {name: usual.look_up(frame[name]) for name, usual in self.usual_.items()}
        return self._with(frame, found)

    def fit_transform(self, X: Table, y: Labels = None) -> Table:
        """`fit` on the DataFrame X and its labels y, and return X as a model should learn it."""
        self.fit(X, y)
        _, labels = encode_labels(X, y)
        fold_of = np.random.RandomState(0).permutation(len(X)) % FOLDS
        found = {}
        for name in self.usual_:
            usual, share = found[name] = np.empty(len(X), int), np.empty(len(X))
            for fold in range(FOLDS):
                own = fold_of == fold
                from_others = UsualClass(X[name][~own], labels[~own], self.overall_)
                usual[own], share[own] = from_others.look_up(X[name][own])
        return self._with(X, found)

    def _with(self, frame: pd.DataFrame, found: dict[str, tuple[Array, Array]]) -> pd.DataFrame:
        columns = {}
        for name, column in frame.items():
            if name in self.empty_:
                columns[name] = np.zeros(len(frame))
            elif name not in found:
                columns[name] = column.array
            elif len(self.classes_) == 2:
                columns[f"{name}: share of {self.classes_[1]}"] = found[name][1]
            else:
                columns[f"{name}: usual class"] = self.classes_.astype(str)[found[name][0]]
                columns[f"{name}: its share"] = found[name][1]
            for part in self.parts_[name]:
                columns[f"{name}: {part}"] = getattr(pd.to_datetime(column).dt, part).array
        return pd.DataFrame(columns, frame.index)


def date_parts(column: pd.Series) -> list[str]:
    if column.dtype.kind != "M":
        return []
    span = column.max() - column.min()
    recurring = [part for part, days in DAYS_NEEDED.items() if span >= pd.Timedelta(days=days)]
    return [part for part in recurring if getattr(column.dt, part).nunique() > 1]
