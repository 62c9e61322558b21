"""K-means: assign each row to its nearest centre, move each centre to its rows' mean, repeat."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np

from helpers.core.base import Estimator
from helpers.core.checks import Array, InputError, Labels, Table, require_choice, require_count
from helpers.core.chunks import in_parallel, progress
from helpers.core.tables import as_floats, as_matrix
from helpers.engine.assigning import Rows, lay_out
from helpers.engine.lloyd import Assignment, assign_once, iterate
from helpers.engine.sizes import require_measurable
from helpers.engine.starts import Start, plus_plus_start, random_start

FEW_CELLS = 20_000  # With fewer, threads would only wait for each other.


class Run(NamedTuple):
    inertia: float
    moves: int
    centres: Array
    labels: Array | None  # Only of a single start, because those of many would fill the memory.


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
        rows, starts = self._prepare(X)

        def run(start: Start) -> Run:
            with progress(self.max_iter + 1, "K-means") as advance:
                for moves, assignment in enumerate(iterate(rows, start(), self.max_iter)):  # noqa: B007
                    advance(1)
            labels = assignment.labels if len(starts) == 1 else None
            return Run(assignment.inertia(), moves, assignment.centres, labels)

        if len(starts) > 1 and rows.X.size > FEW_CELLS:
            best, *others = in_parallel(run, starts, "K-means")
        else:
            best, *others = map(run, starts)
        for other in others:
            if other.inertia < best.inertia * (1 - 1e-12):  # Equal results go to the first start.
                best = other
        self.inertia_, self.n_iter_, self.cluster_centers_, labels = best
        if labels is None:
            labels = Assignment(rows, best.centres).labels
        self.labels_ = labels.astype(np.int64)
        self._remember_columns(X)
        return self

    def steps(self, X: Table) -> list[tuple[Array, Array, float]]:
        """(centres, labels, inertia) for the rows X, at the first start and after each move."""
        rows, starts = self._prepare(X)
        return [
            (now.centres.copy(), now.labels.astype(int), now.inertia())
            for now in iterate(rows, starts[0](), self.max_iter)
        ]

    def predict(self, X: Table) -> Array:
        """The number of the nearest centre, for each row of X."""
        return self._assign(X, lambda assignment: assignment.labels).astype(np.int64)

    def fit_predict(self, X: Table, y: Labels = None) -> Array:
        """`fit` on X, and return each row's cluster. y is ignored."""
        return self.fit(X).labels_

    def score(self, X: Table, y: Labels = None) -> float:
        """Minus the inertia of X, so that higher is better. y is ignored."""
        return -float(self._assign(X, Assignment.errors).sum())

    def _assign(self, X: Table, keep: Callable[[Assignment], Array]) -> Array:
        rows = as_floats(self._match_columns(X))
        return assign_once(rows, as_matrix(self.cluster_centers_), keep)

    def _prepare(self, X: Table) -> tuple[Rows, list[Start]]:
        for name in ("n_clusters", "n_init", "max_iter"):
            require_count(name, getattr(self, name), 1)
        matrix, k = as_matrix(X), self.n_clusters
        require_distinct_rows(matrix, k)
        if isinstance(self.init, str):
            methods = {"k-means++": plus_plus_start, "random": random_start}
            require_choice("init", self.init, methods)
            random, start = np.random.RandomState(self.random_state), methods[self.init]
            rows = lay_out(matrix, require_measurable(matrix, 2))
            return rows, [start(matrix, k, random) for _ in range(self.n_init)]
        named = hasattr(self.init, "columns") and hasattr(X, "columns")
        centres = as_matrix(self.init[X.columns] if named else self.init)
        if centres.shape != (k, matrix.shape[1]):
            raise InputError(
                f"init has shape {centres.shape}. Give {k} centres of {matrix.shape[1]} columns."
            )
        largest = max(require_measurable(matrix, 2), np.abs(centres).max())
        return lay_out(matrix, largest), [lambda: centres]
