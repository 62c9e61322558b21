"""Fit a candidate for good, and score it on rows that took no part in choosing it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import clone, winners
from helpers.core.checks import Array
from helpers.core.chunks import progress
from helpers.evaluation.choosing import Candidate, row_weights
from helpers.evaluation.holding_out import Rows
from helpers.evaluation.ranking import mean_area
from helpers.evaluation.uncertainty import BASELINE, wilson_interval


def shares_from(model: Any, train: Rows, X_new: pd.DataFrame) -> pd.DataFrame:
    """A column for each class of `train`, from a copy of `model` that is fitted on it."""
    if train.y.nunique() == 1:
        return pd.DataFrame(1.0, range(len(X_new)), train.y.unique())
    fitted = clone(model).fit(train.X, train.y)
    return pd.DataFrame(fitted.predict_proba(X_new), columns=fitted.classes_)


def mean_shares(each: list[pd.DataFrame]) -> pd.DataFrame:
    return sum(each[1:], each[0]) / len(each)


def named_from(shares: pd.DataFrame, candidate: Candidate, train: Rows) -> Array:
    """The class that wins in each row, once the candidate's weights are applied."""
    weights = candidate.weights.reindex(shares.columns, fill_value=1.0).to_numpy()
    counts = train.y.value_counts()[shares.columns].to_numpy()
    return shares.columns.to_numpy()[winners(shares.to_numpy() * weights, counts)]


def predict(candidate: Candidate, train: Rows, X_new: pd.DataFrame) -> Array:
    """The `candidate`'s class for each row of X_new, after learning from `train`."""
    shares = mean_shares([shares_from(model, train, X_new) for model in candidate.models])
    return named_from(shares, candidate, train)


def roc_area_of(y: pd.Series, shares: pd.DataFrame) -> float:
    classes = shares.columns.union(y.unique(), sort=False)
    return mean_area(
        classes.get_indexer(y), shares.reindex(columns=classes, fill_value=0).to_numpy()
    )


def scores(y: pd.Series, guesses: Array, shares: pd.DataFrame) -> dict[str, float]:
    labels, right = pd.factorize(y)[0], (y == guesses).to_numpy()
    return {
        "accuracy": right.mean(),
        "balanced accuracy": min(1.0, row_weights(labels, balanced=True) @ right),
        "ROC area": roc_area_of(y, shares),
    }


def interval(score: float, test: Rows, balanced: bool) -> tuple[float, float]:
    """Wilson's, for as many rows as the test is worth if each group is one piece of evidence."""
    weights = row_weights(pd.factorize(test.y)[0], balanced)
    worth = max(1, round(1 / (np.bincount(test.groups, weights) ** 2).sum()))
    return wilson_interval(score * worth, worth)


class FinalTest:
    """The named `candidates` learn from `train`, and are scored on `test`.

    `board` has their scores, and the 95% interval of the `measure`, below the majority baseline's.
    `guesses` and `shares` have each one's answers. `guessing` is the most that always naming one
    class can score, even if that class is not the commonest in `train`.
    """

    def __init__(
        self, candidates: Mapping[str, Candidate], train: Rows, test: Rows, measure: str
    ) -> None:
        models = {model for candidate in candidates.values() for model in candidate.models}
        own_shares = {}
        with progress(len(models), "Testing") as advance:
            for model in models:
                own_shares[model] = shares_from(model, train, test.X)
                advance(1)
        commonest = train.y.mode()[0]
        self.shares = {BASELINE: pd.DataFrame({commonest: np.ones(len(test))})}
        self.guesses = {BASELINE: np.full(len(test), commonest, dtype=object)}
        for name, candidate in candidates.items():
            self.shares[name] = mean_shares([own_shares[model] for model in candidate.models])
            self.guesses[name] = named_from(self.shares[name], candidate, train)
        rows = {name: scores(test.y, self.guesses[name], self.shares[name]) for name in self.shares}
        self.board = pd.DataFrame.from_dict(rows, "index")
        balanced = measure == "balanced accuracy"
        self.board[["low", "high"]] = [interval(x, test, balanced) for x in self.board[measure]]
        self.guessing = (
            1 / test.y.nunique() if balanced else test.y.value_counts().max() / len(test)
        )
        if balanced:  # Guessing then scores the same on any rows.
            self.board.loc[BASELINE, ["low", "high"]] = self.board[measure][BASELINE]
