"""K nearest neighbours: the K training rows nearest to a query vote on its class."""

from collections.abc import Callable

import numpy as np


def manhattan(X: np.ndarray, query: np.ndarray) -> np.ndarray:
    """The distance from each row of X to the query, along the axes."""
    return np.abs(X - query).sum(axis=1)


def euclidean(X: np.ndarray, query: np.ndarray) -> np.ndarray:
    """The distance from each row of X to the query, in a straight line."""
    return np.sqrt(((X - query) ** 2).sum(axis=1))


def nearest(distances: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows with the k smallest distances, and the vote that each of them gets."""
    kth = np.sort(distances)[k - 1]
    tied = np.abs(distances - kth) <= 1e-9 * kth  # Equal, but for rounding errors.
    nearer = (distances < kth) & ~tied
    votes = np.zeros(len(distances))
    votes[nearer] = 1
    votes[tied] = (k - nearer.sum()) / tied.sum()  # They share the votes that are left.
    rows = np.flatnonzero(nearer | tied)
    return rows, votes[rows]


def uniform(distances: np.ndarray) -> np.ndarray:
    """A weight of 1 for each neighbour, whatever the distances."""
    return np.ones(len(distances))


def inverse_distance(distances: np.ndarray) -> np.ndarray:
    """A weight of 1/d for each of the distances d. If some are 0, those neighbours alone vote."""
    if (distances == 0).any():
        return np.where(distances == 0, 1.0, 0.0)
    return 1 / distances


def class_shares(y: np.ndarray, rows: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """Each class's share of the votes that these rows of y cast."""
    totals = np.bincount(y[rows], weights=votes, minlength=y.max() + 1)
    return totals / totals.sum()


def winner(shares: np.ndarray, y: np.ndarray) -> int:
    """The class with the largest of the shares. A tie goes to the commoner in y, then the first."""
    leaders = np.flatnonzero(shares >= shares.max() - 1e-12)
    if len(leaders) == 1:
        return leaders[0]
    class_sizes = np.bincount(y)
    return leaders[class_sizes[leaders].argmax()]


def predict(
    X: np.ndarray,
    y: np.ndarray,
    queries: np.ndarray,
    k: int,
    distance: Callable = manhattan,
    weight: Callable = uniform,
) -> np.ndarray:
    """A class for each of the queries, from the k nearest training rows in X and their y."""
    answers = []
    for query in queries:
        # 1. Measure the distance to every training row.
        distances = distance(X, query)
        # 2. Keep the k nearest.
        rows, votes = nearest(distances, k)
        # 3. Let them vote, each with its weight.
        shares = class_shares(y, rows, votes * weight(distances[rows]))
        answers.append(winner(shares, y))
    return np.array(answers)
