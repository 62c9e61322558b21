"""K nearest neighbours: the K training rows nearest to a query vote on its class."""

from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from helpers.core.base import Classifier, Setting, clone, winners
from helpers.core.checks import (
    Array,
    InputError,
    Labels,
    Table,
    require_choice,
    require_count,
    require_number,
)
from helpers.core.labels import encode_labels
from helpers.core.tables import as_matrix, as_rows
from helpers.engine.neighbours import NeighbourIndex
from helpers.engine.voting import neighbour_means
from helpers.estimators.own_metric import PlainSearch

POWERS = {"manhattan": 1, "euclidean": 2, "minkowski": 2}
LARGEST_P = 16  # Higher powers of small differences underflow to zero.


def require_neighbours(k: int, rows: int) -> None:
    require_count("n_neighbors", k, 1)
    if k > rows:
        raise InputError(
            f"n_neighbors is {k}, but there are only {rows} training rows. Choose {rows} or fewer."
        )


class KNNClassifier(Classifier):
    """Classify by the vote of the nearest training rows.

    n_neighbors: K. Rows at the K-th distance share the remaining votes, so order never matters.
    metric: "manhattan", "euclidean" or "minkowski", which is (sum |a - b|**p)**(1/p). Or a
        function metric(X, query) that returns one distance for each row of X, which is slower.
    weights: "uniform", or "distance" for votes weighted by 1 / distance.
    p: Minkowski's power, from 1 to 16; 2 if it is not given.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        metric: str | Callable[[Array, Array], Array] = "manhattan",
        weights: str = "uniform",
        p: float | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights
        self.p = p

    def fit(self, X: Table, y: Labels) -> Self:
        """Keep the training rows X and their labels y."""
        require_choice("weights", self.weights, ("uniform", "distance"))
        matrix = as_matrix(X)
        classes, labels = encode_labels(as_rows(X), y)
        require_neighbours(self.n_neighbors, len(matrix))
        self._search = self._prepare_search(matrix, labels)
        self.classes_, self.class_counts_ = classes, np.bincount(labels)
        self._remember_columns(X)
        return self

    def predict(self, X: Table) -> Array:
        """The class that wins the vote, for each row of X."""
        return self._predict_for(X, [self.n_neighbors])[0]

    def predict_proba(self, X: Table) -> Array:
        """Each class's share of the votes, for each row of X: shape (rows, classes)."""
        return self._vote(X, [self.n_neighbors], np.asarray)[:, 0]

    def kneighbors(self, X: Table, n_neighbors: int | None = None) -> tuple[Array, Array]:
        """Distances and positions of the K nearest training rows, each of shape (rows, K).

        Of rows at exactly equal distances, the earliest are listed. All of them vote.

        X: the queries.
        n_neighbors: K, if not the model's own.
        """
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        queries = self._queries(X, [k])
        if isinstance(self._search, PlainSearch):
            both = self._search.list_rows(queries, k)
        else:
            both = self._search.answer(queries, k, self._search.list_rows)
        return both[:, 0], both[:, 1].astype(np.int64)

    def shared_parameters(self) -> set[str]:
        return {"n_neighbors"}

    def predict_each(
        self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting], shares: bool = False
    ) -> Array:
        ks = [setting["n_neighbors"] for setting in settings]
        model = clone(self).set_params(n_neighbors=ks[0]).fit(X, y)
        if shares:
            return model._vote(X_new, ks, np.asarray).swapaxes(0, 1)
        return model._predict_for(X_new, ks)

    def _prepare_search(self, X: Array, labels: Array) -> NeighbourIndex | PlainSearch:
        ignored = f'This metric would ignore p={self.p}. Pass metric="minkowski", or leave p out.'
        if callable(self.metric):
            if self.p is not None:
                raise InputError(ignored)
            return PlainSearch(X, labels, self.metric)
        require_choice("metric", self.metric, POWERS)
        power = POWERS[self.metric] if self.p is None else self.p
        require_number("p", power, 1)
        if self.metric != "minkowski" and power != POWERS[self.metric]:
            raise InputError(ignored)
        if power > LARGEST_P:
            raise InputError(f"p must be at most {LARGEST_P}, or small differences round to zero.")
        return NeighbourIndex(X, labels, power)

    def _queries(self, X: Table, ks: Sequence[int]) -> Array:
        queries = as_matrix(self._match_columns(X))
        for k in ks:
            require_neighbours(k, self.class_counts_.sum())
        return queries

    def _predict_for(self, X: Table, ks: Sequence[int]) -> Array:
        """Shape (ks, rows)."""
        elected = self._vote(X, ks, lambda shares: winners(shares, self.class_counts_))
        return self.classes_[elected.T]

    def _vote(self, X: Table, ks: Sequence[int], keep: Callable[[Array], Array]) -> Array:
        """What `keep` makes of the classes' shares, which have the shape (rows, ks, classes)."""
        queries, by_distance = self._queries(X, ks), self.weights == "distance"
        if isinstance(self._search, PlainSearch):
            return self._search.vote(queries, ks, by_distance, keep)
        slots, ones = np.arange(len(self.classes_)), np.ones(len(self.classes_))
        return neighbour_means(self._search, queries, ks, slots, ones, by_distance, keep)
