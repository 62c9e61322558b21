"""Choose a model, its settings and its threshold, by cross-validation on the training rows."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Setting, clone, winners
from helpers.core.checks import Array
from helpers.core.chunks import in_parallel
from helpers.evaluation.holding_out import Rows
from helpers.evaluation.ranking import mean_area
from helpers.evaluation.selection import combinations, complexity, sharing_a_fit

DOMINANT_SHARE = 0.8
MOST_ROWS, MOST_SHARES = 20_000, 2_000_000  # Rows × classes. A larger table is sampled.
BOOSTS = (0, 0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.25)


@dataclass
class Candidate:
    """Models whose class shares are averaged, how that mean is read, and how well it did."""

    models: list[Any]
    setting: Setting
    weights: pd.Series  # Each class's share is multiplied by this before the largest wins.
    score: float
    area: float
    shares: Array  # For the held-out rows of all folds.
    scores: list[float] = field(default_factory=list)  # Of every setting that was tried.

    @property
    def threshold(self) -> float:
        """With two classes: the share above which the one with the larger weight is named."""
        return float(self.weights.min() / self.weights.sum())


class Contest:
    """Scores candidates on the same folds of `train`, or of a sample if it has many rows.

    The `measure` is accuracy, or balanced accuracy if one class has four fifths of the rows.
    """

    def __init__(self, train: Rows) -> None:
        self.counts = train.y.value_counts().sort_index()
        self.classes = self.counts.index
        self.is_balanced = self.counts.max() >= DOMINANT_SHARE * len(train)
        self.measure = "balanced accuracy" if self.is_balanced else "accuracy"
        most = max(MOST_SHARES // len(self.classes), 5 * len(self.classes))
        self.rows = train.sample(min(MOST_ROWS, most))
        self.folds = self.rows.folds()
        self.fewest_rows = min(len(rows) for rows, _ in self.folds)
        self.held = np.concatenate([held for _, held in self.folds])
        self.labels = self.classes.get_indexer(self.rows.y)

    def best(self, model: Any, **grid: Iterable[Any]) -> Candidate:
        """The Chain `model` with the best of the values that `grid` lists for its last step."""
        lists = {name: list(values) for name, values in grid.items()}
        in_chain = {f"model__{name}": values for name, values in lists.items()}
        settings, shares = combinations(lists), self._held_out_shares(model, in_chain)
        tried = [
            self._judge([clone(model).set_params(**params)], setting, own)
            for params, setting, own in zip(combinations(in_chain), settings, shares, strict=True)
        ]
        simplest_first = sorted(range(len(tried)), key=lambda i: complexity(settings[i]))
        winner = tried[self.choose({i: tried[i] for i in simplest_first})]
        # A copy, so that the other settings' shares can be freed.
        return replace(winner, shares=winner.shares.copy(), scores=[each.score for each in tried])

    def average(self, *candidates: Candidate) -> Candidate:
        """The mean of the `candidates`' class shares, as one more candidate."""
        models = [model for candidate in candidates for model in candidate.models]
        return self._judge(models, {}, np.mean([each.shares for each in candidates], axis=0))

    def choose(self, candidates: Mapping[Any, Candidate]) -> Any:
        """The name of the best in ROC area among the tied `candidates`. Of equals, the first."""
        lowest = self.lowest_tied(candidates)
        merits = {
            name: (round(np.nan_to_num(each.area), 9), round(each.score, 9))
            for name, each in candidates.items()
            if each.score >= lowest - 1e-12
        }
        return max(merits, key=merits.__getitem__)

    def lowest_tied(self, candidates: Mapping[Any, Candidate]) -> float:
        """The score that is half a standard error below the highest of the `candidates`."""
        best = max(candidate.score for candidate in candidates.values())
        weights = row_weights(self.labels[self.held], self.is_balanced)
        return float(best - np.sqrt(best * (1 - best) * (weights**2).sum()) / 2)

    def summary(self, candidates: Mapping[str, Candidate]) -> pd.DataFrame:
        """The cross-validated scores of the named `candidates`."""
        rows = {name: (each.score, each.area) for name, each in candidates.items()}
        return pd.DataFrame.from_dict(rows, "index", columns=[self.measure, "ROC area"])

    def _held_out_shares(self, model: Any, grid: dict[str, list[Any]]) -> Array:
        """Shape (settings, held-out rows, classes)."""
        settings, shared = combinations(grid), model.shared_parameters()
        starts = np.cumsum([0, *(len(held) for _, held in self.folds)])
        shares = np.zeros((len(settings), len(self.held), len(self.classes)))

        def fill(job: tuple[list[int], int]) -> None:
            members, fold = job
            train, held = (self.rows.take(places) for places in self.folds[fold])
            present = np.unique(self.labels[self.folds[fold][0]])
            where = np.ix_(np.array(members), np.arange(starts[fold], starts[fold + 1]), present)
            if len(present) == 1:
                shares[where] = 1
                return
            candidate = clone(model).set_params(**settings[members[0]])
            varied = [{n: v for n, v in settings[i].items() if n in shared} for i in members]
            shares[where] = candidate.predict_each(train.X, train.y, held.X, varied, shares=True)

        jobs = list(product(sharing_a_fit(grid, shared), range(len(self.folds))))
        in_parallel(fill, jobs, "Cross-validation")
        return shares

    def _judge(self, models: list[Any], setting: Setting, shares: Array) -> Candidate:
        """Where a class dominates, try how far to boost the others: by rarity to some power."""
        labels, scores = self.labels[self.held], {}
        rarity, counted = self.counts.max() / self.counts, row_weights(labels, self.is_balanced)
        for boost in BOOSTS if self.is_balanced else BOOSTS[:1]:
            named = winners(shares * rarity.to_numpy() ** boost, self.counts.to_numpy())
            scores[boost] = min(1.0, float(counted @ (named == labels)))
        boost = max(scores, key=lambda each: (round(scores[each], 12), -abs(each - 1)))
        area = self._area(shares)
        return Candidate(models, setting, rarity**boost, scores[boost], area, shares)

    def _area(self, shares: Array) -> float:
        """Fold by fold, because the shares of two folds' models are not on one scale."""
        ends = np.cumsum([len(held) for _, held in self.folds])[:-1]
        parts = zip(np.split(self.labels[self.held], ends), np.split(shares, ends), strict=True)
        return float(pd.Series([mean_area(*part) for part in parts]).mean())


def row_weights(labels: Array, balanced: bool) -> Array:
    """What each row counts for in accuracy, or in balanced accuracy. They add up to 1."""
    weights = 1 / np.bincount(labels)[labels] if balanced else np.ones(len(labels))
    return weights / weights.sum()
