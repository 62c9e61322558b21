"""K-means: assign each row to its nearest centre, move each centre to its rows' mean, repeat."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from helpers.core.base import Estimator
from helpers.core.checks import Array, InputError, Labels, Table, require_choice, require_count
from helpers.core.chunks import progress
from helpers.core.tables import as_matrix, require_measurable
from helpers.engine.lloyd import Assignment, iterate, plus_plus_start, random_start


def require_distinct_rows(X: Array, k: int) -> None:
    distinct: set[tuple[float, ...]] = set()
    for row in X:
        distinct.add(tuple(row.tolist()))
        if len(distinct) == k:
            return
    raise InputError(
        f"n_clusters is {k}, but X has only {len(distinct)} distinct rows. "
        f"Choose {len(distinct)} or fewer."
    )


class KMeans(Estimator):
    """Cluster rows around `n_clusters` centres, keeping the best of `n_init` starts.

    Learns `labels_`, `cluster_centers_`, `inertia_` (the sum of squared distances to the
    centres) and `n_iter_` (how often the centres moved).

    n_clusters: K.
    init: "k-means++", "random", or an array of centres, which is the only start.
    n_init: how many starts to try.
    max_iter: the most moves from one start.
    random_state: the seed of the starts, or None for a new one each time.
    """

    _role = "clusterer"

    def __init__(
        self,
        n_clusters: int = 3,
        init: Any = "k-means++",
        n_init: int = 10,
        max_iter: int = 300,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: Table, y: Labels = None) -> Self:
        """Cluster the rows X. y is ignored."""
        matrix, starts = self._prepare(X)
        runs = self.n_init if isinstance(self.init, str) else 1
        best = np.inf
        with progress(runs * self.max_iter, "K-means") as advance:
            for start in starts:
                for moves, assignment in enumerate(iterate(matrix, start, self.max_iter)):  # noqa: B007
                    advance(1)
                advance(self.max_iter - moves - 1)
                inertia = assignment.inertia()
                if inertia < best * (1 - 1e-12):  # Equal results go to the first start.
                    best, self.n_iter_, self.cluster_centers_ = inertia, moves, assignment.centres
                    self.labels_ = assignment.labels.astype(np.int64)
        self.inertia_ = best
        self._remember_columns(X)
        return self

    def steps(self, X: Table) -> list[tuple[Array, Array, float]]:
        """(centres, labels, inertia) for the rows X, at the first start and after each move."""
        matrix, starts = self._prepare(X)
        return [
            (now.centres, now.labels.astype(int), now.inertia())
            for now in iterate(matrix, next(starts), self.max_iter)
        ]

    def predict(self, X: Table) -> Array:
        """The number of the nearest centre, for each row of X."""
        return self._assign(X).labels.astype(np.int64)

    def fit_predict(self, X: Table, y: Labels = None) -> Array:
        """`fit` on X, and return each row's cluster. y is ignored."""
        return self.fit(X).labels_

    def score(self, X: Table, y: Labels = None) -> float:
        """Minus the inertia of X, so that higher is better. y is ignored."""
        return -self._assign(X).inertia()

    def _assign(self, X: Table) -> Assignment:
        matrix = as_matrix(self._match_columns(X))
        require_measurable(matrix, 2)
        return Assignment(matrix, np.array(self.cluster_centers_))

    def _prepare(self, X: Table) -> tuple[Array, Iterator[Array]]:
        for name in ("n_clusters", "n_init", "max_iter"):
            require_count(name, getattr(self, name), 1)
        matrix, k = as_matrix(X), self.n_clusters
        require_measurable(matrix, 2)
        require_distinct_rows(matrix, k)
        if isinstance(self.init, str):
            methods = {"k-means++": plus_plus_start, "random": random_start}
            require_choice("init", self.init, methods)
            random, start = np.random.RandomState(self.random_state), methods[self.init]
            return matrix, (start(matrix, k, random) for _ in range(self.n_init))
        named = hasattr(self.init, "columns") and hasattr(X, "columns")
        centres = as_matrix(self.init[X.columns] if named else self.init)
        if centres.shape != (k, matrix.shape[1]):
            raise InputError(
                f"init has shape {centres.shape}. Give {k} centres of {matrix.shape[1]} columns."
            )
        return matrix, iter([centres.copy()])
