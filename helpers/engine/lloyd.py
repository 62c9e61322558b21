"""The loops of K-means. Hamerly's bound skips the rows that cannot have changed cluster."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices
from helpers.engine.blocks import aligned
from helpers.engine.compiled import compiled, compiled_inner

CHUNK = 100_000
LANES = 32  # Vector loops run fastest on a multiple of this many rows.
SAFETY = 1e-9  # Relative slack that keeps rounding errors from ever hiding a change of cluster.


@compiled_inner
def nearest_centres(columns: Array, count: int, centres: Array, results: Array) -> None:
    """For `count` rows, stored by column: the nearest centre and the two least distances²."""
    nearest, first, second, distance = results[0], results[1], results[2], results[3]
    for row in range(count):
        first[row] = second[row] = np.inf
    for centre in range(len(centres)):
        for row in range(count):
            distance[row] = 0.0
        for column in range(len(columns)):
            position = centres[centre, column]
            for row in range(count):
                distance[row] += (columns[column, row] - position) ** 2
        for row in range(count):
            new, best, runner_up, winner = distance[row], first[row], second[row], nearest[row]
            nearest[row] = centre if new < best else winner
            first[row], second[row] = min(best, new), min(runner_up, max(best, new))


@compiled_inner
def assign(X: Array, centres: Array, labels: Array, leads: Array, lost: Array, spare: Any) -> int:
    """Give each row its nearest centre, and count the changes.

    A row's lead is how much nearer its centre is than the next. The last move took at most
    lost[c] off the lead of centre c, so only rows with no lead left need measuring.
    """
    results, columns, doubtful = spare
    count = changes = 0
    for row in range(len(X)):
        leads[row] -= lost[labels[row]]
        doubtful[count] = row
        count += leads[row] <= 0
    for column in range(X.shape[1]):
        for i in range(count):
            columns[column, i] = X[doubtful[i], column]
    nearest_centres(columns, -(-count // LANES) * LANES, centres, results)
    for i in range(count):
        results[3, i] = np.sqrt(results[2, i]) * (1 - SAFETY) - np.sqrt(results[1, i])
    for i in range(count):
        row, nearest = doubtful[i], int(results[0, i])
        changes += nearest != labels[row]
        labels[row], leads[row] = nearest, results[3, i]
    return changes


@compiled_inner
def add_up(X: Array, labels: Array, totals: Array) -> None:
    """Sum each cluster's rows, and count them in one more column. A centre is sum / count."""
    totals[:] = 0
    for row in range(len(X)):
        cluster = labels[row]
        for column in range(X.shape[1]):
            totals[cluster, column] += X[row, column]
        totals[cluster, -1] += 1


@compiled_inner
def assign_and_add(
    X: Array, centres: Array, labels: Array, leads: Array, lost: Array, totals: Array, spare: Any
) -> int:
    """Both steps, a piece of rows at a time. A piece in which nothing changed keeps its totals."""
    changes, size = 0, len(spare[2])
    for piece in range(len(totals)):
        rows = slice(piece * size, (piece + 1) * size)
        changed = assign(X[rows], centres, labels[rows], leads[rows], lost, spare)
        if changed or totals[piece, labels[piece * size], -1] == 0:  # Or it was never added up.
            add_up(X[rows], labels[rows], totals[piece])
        changes += changed
    return changes


@compiled
def squared_errors(X: Array, centres: Array, labels: Array) -> Array:
    """Each row's squared distance to its own centre. Their sum is the inertia."""
    errors = np.zeros(len(X))
    for row in range(len(X)):
        for column in range(X.shape[1]):
            errors[row] += (X[row, column] - centres[labels[row], column]) ** 2
    return errors


def fill_empty(X: Array, centres: Array, labels: Array) -> None:
    """Give each empty cluster the row farthest from its centre, unless that row is alone."""
    errors = squared_errors(X, centres, labels)
    for empty in np.setdiff1d(range(len(centres)), labels):
        can_spare = np.bincount(labels)[labels] > 1
        labels[np.argmax(np.where(can_spare, errors, -1))] = empty


def random_start(X: Array, k: int, random: np.random.RandomState) -> Array:
    """K rows, all equally likely."""
    return X[random.choice(len(X), k, replace=False)]


def plus_plus_start(X: Array, k: int, random: np.random.RandomState) -> Array:
    """K rows, each drawn in proportion to its squared distance from the nearest one so far."""
    # The draws are those of `random.choice`, without its checks on the chances.
    rows, errors = [random.randint(len(X))], np.full(len(X), np.inf)
    while len(rows) < k:
        errors = np.minimum(errors, squared_errors(X, X, np.full(len(X), rows[-1], np.uint32)))
        running = errors.cumsum()
        rows.append(int(running.searchsorted(random.random() * running[-1], side="right")))
    return X[rows]


class Assignment:
    """Each row's cluster, kept up to date on all cores as the centres move."""

    def __init__(self, X: Array, centres: Array) -> None:
        self.X, self.centres, self.size = X, centres, LANES * max(len(centres), 8)
        self.labels, self.leads = np.zeros(len(X), np.uint32), np.zeros(len(X))
        self.totals = np.zeros((-(-len(X) // self.size), len(centres), X.shape[1] + 1))
        self.chunks = slices(len(self.totals), 1 + CHUNK // self.size)
        self.spares = []
        for _ in self.chunks:
            room = aligned((4 + X.shape[1], self.size + 8))  # The 8 staggers the cache lines.
            self.spares.append((room[:4], room[4:], np.zeros(self.size, np.uint32)))
        self.follow(centres)

    def follow(self, centres: Array) -> int:
        """Assign the rows to these centres and add them up. Return how many changed cluster."""
        moves = np.sqrt(((centres - self.centres) ** 2).sum(axis=1))
        # Hamerly's bound: a lead shrinks by at most its centre's move and the largest other one.
        second, largest = np.sort(np.append(moves, 0))[-2:]
        lost = (moves + np.where(moves == largest, second, largest)) * (1 + SAFETY)
        self.centres = centres

        def follow_chunk(i: int) -> int:
            pieces, spare = self.chunks[i], self.spares[i]
            rows = slice(pieces.start * self.size, pieces.stop * self.size)
            X, labels, leads = self.X[rows], self.labels[rows], self.leads[rows]
            return assign_and_add(X, centres, labels, leads, lost, self.totals[pieces], spare)

        return sum(in_parallel(follow_chunk, range(len(self.chunks)), "K-means"))

    def means(self) -> Array:
        totals = self.totals.sum(axis=0)
        if not totals[:, -1].all():
            fill_empty(self.X, self.centres, self.labels)
            add_up(self.X, self.labels, totals)
            self.leads[:], self.totals[:] = 0, 0
        return totals[:, :-1] / totals[:, -1:]

    def inertia(self) -> float:
        return float(squared_errors(self.X, self.centres, self.labels).sum())


def iterate(X: Array, centres: Array, max_iter: int) -> Iterator[Assignment]:
    """Lloyd's algorithm. Yields the assignment to the start, then the one after each move."""
    assignment = Assignment(X, centres)
    yield assignment
    for _ in range(max_iter):
        changes = assignment.follow(assignment.means())
        yield assignment
        if changes == 0:
            return
