"""K nearest neighbours: the K training rows nearest to a query vote on its class."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from helpers.core.base import Classifier, Setting
from helpers.core.checks import Array, Labels, Table, require_choice, require_count, require_number
from helpers.core.labels import encode_labels
from helpers.core.tables import as_matrix
from helpers.engine.neighbours import NeighbourIndex
from helpers.engine.voting import neighbour_means

LARGEST_P = 16  # Higher powers of small differences underflow to zero.


def require_neighbours(k: int, rows: int) -> None:
    require_count("n_neighbors", k, 1)
    if k > rows:
        raise ValueError(
            f"n_neighbors is {k}, but there are only {rows} training rows. Choose {rows} or fewer."
        )


class KNNClassifier(Classifier):
    """Classify by the vote of the `n_neighbors` nearest training rows.

    metric: "manhattan", "euclidean" or "minkowski", which is (sum |a - b|**p)**(1/p).
    weights: "uniform", or "distance" for votes weighted by 1 / distance.
    Rows at the K-th distance share the remaining votes, so row order never matters.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        metric: str = "manhattan",
        weights: str = "uniform",
        p: float = 2,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.p = p

    def fit(self, X: Table, y: Labels) -> Self:
        powers = {"manhattan": 1, "euclidean": 2, "minkowski": self.p}
        require_choice("metric", self.metric, powers)
        require_choice("weights", self.weights, ("uniform", "distance"))
        require_number("p", self.p, 1)
        if self.p > LARGEST_P:
            raise ValueError(f"p must be at most {LARGEST_P}, or small differences round to zero.")
        matrix = as_matrix(X)
        classes, labels = encode_labels(matrix, y)
        require_neighbours(self.n_neighbors, len(matrix))
        self.index_ = NeighbourIndex(matrix, labels, powers[self.metric])
        self.classes_, self.class_counts_ = classes, np.bincount(labels)
        self._remember_columns(X)
        return self

    def predict_proba(self, X: Table) -> Array:
        """Each class's share of the votes: shape (rows, classes)."""
        return self._shares(X, [self.n_neighbors])[:, 0]

    def kneighbors(self, X: Table, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """Distances and positions of the K nearest training rows, each of shape (rows, K).

        Of rows at exactly equal distances, the earliest are listed. All of them vote.
        """
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        queries = self._queries(X, [k])
        both = self.index_.answer(queries, k, self.index_.list_rows)
        return both[:, 0], both[:, 1].astype(np.int64)

    def shared_parameters(self) -> set[str]:
        return {"n_neighbors"}

    def predict_each(self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting]) -> Array:
        ks = [setting["n_neighbors"] for setting in settings]
        self.set_params(n_neighbors=ks[0]).fit(X, y)
        return self._winners(self._shares(X_new, ks)).T

    def _queries(self, X: Table, ks: Sequence[int]) -> Array:
        queries = as_matrix(self._match_columns(X))
        for k in ks:
            require_neighbours(k, self.class_counts_.sum())
        return queries

    def _shares(self, X: Table, ks: Sequence[int]) -> Array:
        queries = self._queries(X, ks)
        slots, ones = np.arange(len(self.classes_)), np.ones(len(self.classes_))
        return neighbour_means(self.index_, queries, ks, slots, ones, self.weights == "distance")
