"""Splits and folds that keep each group of rows on one side, and can follow time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.core.checks import Array, InputError

TEST_SHARE, FOLDS = 0.25, 5
type Split = tuple[Array, Array]  # The positions of the rows to learn from, and of those held out.


@dataclass
class Rows:
    """Labelled rows, and what a fair split must respect.

    groups: a number for each row. Rows with the same one stay together.
    times: each row's rank in time, or None. If given, held-out rows are later than the others.
    """

    X: pd.DataFrame
    y: pd.Series
    groups: Array
    times: Array | None = None

    def __len__(self) -> int:
        return len(self.y)

    def take(self, places: Array) -> Rows:
        times = None if self.times is None else self.times[places]
        return Rows(self.X.iloc[places], self.y.iloc[places], self.groups[places], times)

    def sample(self, most: int) -> Rows:
        """At most so many rows, with every class in about its share, and in their own order."""
        if len(self) <= most:
            return self
        place = place_in_class(self.y, np.arange(len(self)))
        return self.take(np.sort(np.argsort(-place, kind="stable")[:most]))

    def split(self) -> tuple[Rows, Rows]:
        """The training rows, and a quarter for the test."""
        if self.times is None:
            held = place_in_class(self.y, self.groups) < TEST_SHARE
            if not held.any():  # The groups are too large for a quarter.
                held = self.groups == pd.Series(self.groups).value_counts().index[-1]
            train, test = np.flatnonzero(~held), np.flatnonzero(held)
        else:
            train, test = self._cut(1 - TEST_SHARE, 1)
        if not len(test) or self.y.iloc[train].nunique() < 2:
            raise InputError(
                "The split leaves no test rows, or only one class to learn from. Check that "
                "ORDER_BY and GROUP_BY have many values, and do not sort the rows by class."
            )
        return self.take(train), self.take(test)

    def folds(self) -> list[Split]:
        """Up to five. In time, each holds out the next sixth of the rows."""
        if self.times is None:
            fold_of = dealt_out(self.y, self.groups)
            held = [fold_of == fold for fold in range(FOLDS)]
            folds = [(np.flatnonzero(~rows), np.flatnonzero(rows)) for rows in held]
        else:
            edges = np.arange(1, FOLDS + 2) / (FOLDS + 1)
            folds = [self._cut(edges[fold], edges[fold + 1]) for fold in range(FOLDS)]
        folds = [(train, held) for train, held in folds if len(train) and len(held)]
        if not folds:
            raise InputError("ORDER_BY or GROUP_BY has too few values to make folds. Name another.")
        return folds

    def _cut(self, start: float, end: float) -> Split:
        """The rows before a share of the time, and those from there to `end`."""
        middles = (pd.Series(self.times).rank() - 0.5).to_numpy() / len(self)
        last = middles.max()  # The last moment is held out by the last cut, however long it is.
        start = min(start, last) if end == 1 else start
        early, late = middles < start, (middles >= start) & (middles < end)
        # A group with rows on both sides can serve only one, and every third serves the later.
        on_both = np.intersect1d(self.groups[early], self.groups[late])
        held_groups = np.random.RandomState(0).permutation(on_both)[::3]
        is_held = np.isin(self.groups, held_groups)
        late &= is_held | ~np.isin(self.groups, on_both)
        return np.flatnonzero(early & ~is_held), np.flatnonzero(late)


def shuffled_groups(y: pd.Series, groups: Array) -> pd.DataFrame:
    """Each group's size and its rarest class, class by class, and in random order within each."""
    rarity = pd.Categorical(y, y.value_counts().index[::-1]).codes
    table = (
        pd.Series(rarity).groupby(groups).agg(["min", "size"]).set_axis(["class", "size"], axis=1)
    )
    return table.sample(frac=1, random_state=0).sort_values("class", kind="stable")


def place_in_class(y: pd.Series, groups: Array) -> Array:
    """For each row, from 0 to 1, where its group ends in the shuffled queue of its class.

    The last group of a class is always at 1, so it is never held out for the test.
    """
    table = shuffled_groups(y, groups)
    sizes = table.groupby("class")["size"]
    ends, totals = sizes.cumsum(), sizes.transform("sum")
    place = ((ends - table["size"] / 2) / totals).where(ends < totals, 1.0)
    return place[groups].to_numpy()


def dealt_out(y: pd.Series, groups: Array) -> Array:
    """Each row's fold. The groups are dealt out like cards, class by class."""
    table = shuffled_groups(y, groups)
    return pd.Series(np.arange(len(table)) % FOLDS, table.index)[groups].to_numpy()
