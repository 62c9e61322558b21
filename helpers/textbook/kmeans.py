"""K-means: assign each row to its nearest centre, move each centre to its rows' mean, repeat."""

from collections.abc import Callable

import numpy as np


def squared_distances(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """A table with a row for each row of X, and a column for each of the centres."""
    return np.column_stack([((X - centre) ** 2).sum(axis=1) for centre in centres])


def assign(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Label each row of X with the number of the nearest of the centres; the first, in a tie."""
    return squared_distances(X, centres).argmin(axis=1)


def move(X: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """The k new centres: each is the mean of the rows of X whose labels name it."""
    return np.array([X[labels == number].mean(axis=0) for number in range(k)])


def fill_empty(X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """New labels, in which each of the centres that has no row of X takes the worst-placed one."""
    labels = labels.copy()
    errors = ((X - centres[labels]) ** 2).sum(axis=1)
    for number in range(len(centres)):
        if number not in labels:
            sizes = np.bincount(labels)
            is_alone = sizes[labels] == 1  # Taking such a row would empty its own cluster.
            worst = np.where(is_alone, -1, errors).argmax()
            labels[worst] = number
    return labels


def cluster(
    X: np.ndarray, centres: np.ndarray, max_moves: int = 300
) -> tuple[np.ndarray, np.ndarray]:
    """The final centres and labels of the rows X, after at most max_moves moves."""
    # 1. Start with the centres that are given.
    # 2. Assign each row to its nearest centre.
    labels = assign(X, centres)
    for _ in range(max_moves):
        # 3. Move each centre to the mean of its rows. It needs at least one.
        old_labels = fill_empty(X, centres, labels)
        centres = move(X, old_labels, len(centres))
        # 4. Assign again, and stop once no row changes cluster.
        labels = assign(X, centres)
        if (labels == old_labels).all():
            break
    return centres, labels


def inertia(X: np.ndarray, centres: np.ndarray, labels: np.ndarray) -> float:
    """The sum of squared distances from the rows of X to the centres that their labels name."""
    return ((X - centres[labels]) ** 2).sum()


def random_start(X: np.ndarray, k: int, random: np.random.RandomState) -> np.ndarray:
    """k rows of X, drawn at random with equal chances."""
    return X[random.choice(len(X), k, replace=False)]


def plus_plus_start(X: np.ndarray, k: int, random: np.random.RandomState) -> np.ndarray:
    """k-means++: k rows of X, drawn at random, but likelier if far from those drawn so far."""
    rows = [random.choice(len(X))]
    while len(rows) < k:
        to_nearest = squared_distances(X, X[rows]).min(axis=1)
        rows.append(random.choice(len(X), p=to_nearest / to_nearest.sum()))
    return X[rows]


def best_of(
    X: np.ndarray, k: int, start: Callable = plus_plus_start, restarts: int = 10, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Put X in k clusters once for each of the restarts, and keep the lowest inertia."""
    random = np.random.RandomState(seed)  # The same seed gives the same starts.
    lowest = np.inf
    for _ in range(restarts):
        centres, labels = cluster(X, start(X, k, random))
        result = inertia(X, centres, labels)
        if result < lowest * (1 - 1e-12):  # Better by more than a rounding error.
            lowest, best = result, (centres, labels)
    return best
