"""Neighbours by a distance function of the reader's own, found by the textbook's code."""

from collections.abc import Callable, Sequence

import numpy as np

from helpers.core.checks import Array, InputError
from helpers.core.chunks import in_parallel, slices
from helpers.core.tables import read_only
from helpers.textbook import knn

QUERIES_PER_CHUNK = 64


class PlainSearch:
    """Measures every training row for every query, as any function may be the distance."""

    def __init__(self, X: Array, y: Array, distance: Callable[[Array, Array], Array]) -> None:
        self.X, self.y, self.distance = X.copy(), y, distance
        self.measure(self.X[0])  # So that an unfit function is refused at once.

    def measure(self, query: Array) -> Array:
        # A function that did `X -= query` would otherwise spoil the training rows.
        result = np.asarray(self.distance(read_only(self.X), read_only(query)))
        needed = f"metric(X, query) must return one number for each of the {len(self.X)} rows of X"
        if result.shape != (len(self.X),) or result.dtype.kind not in "biuf":
            raise InputError(
                f"{needed}, but it returned {result.dtype} of shape {result.shape}. "
                "Work along axis=1, as in np.abs(X - query).sum(axis=1)."
            )
        if not (np.isfinite(result) & (result >= 0)).all():
            raise InputError(f"{needed}, and none may be negative, infinite or NaN.")
        return result.astype(float)

    def vote(
        self, queries: Array, ks: Sequence[int], by_distance: bool, keep: Callable[[Array], Array]
    ) -> Array:
        """What `keep` makes of the classes' shares, which have the shape (queries, ks, classes)."""
        weight = knn.inverse_distance if by_distance else knn.uniform

        def vote_on(query: Array) -> Array:
            distances = self.measure(query)
            near, _ = knn.nearest(distances, max(ks))  # Those for any smaller K are among these.
            shares = []
            for k in ks:
                chosen, votes = knn.nearest(distances[near], k)
                rows = near[chosen]
                shares.append(knn.class_shares(self.y, rows, votes * weight(distances[rows])))
            return keep(np.array(shares))

        return for_each(vote_on, queries)

    def list_rows(self, queries: Array, k: int) -> Array:
        """The K nearest rows as (distances, positions): shape (queries, 2, K)."""

        def nearest_to(query: Array) -> Array:
            distances = self.measure(query)
            rows = np.argsort(distances, kind="stable")[:k]
            return np.stack([distances[rows], rows])

        return for_each(nearest_to, queries)


def for_each(answer: Callable[[Array], Array], queries: Array) -> Array:
    def answer_chunk(chunk: slice) -> Array:
        return np.array([answer(query) for query in queries[chunk]])

    chunks = slices(len(queries), QUERIES_PER_CHUNK)
    return np.concatenate(in_parallel(answer_chunk, chunks, "Neighbours"))
