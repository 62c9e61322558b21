"""Lloyd's algorithm for K-means. A move adds and subtracts only the rows that changed cluster."""

from collections.abc import Callable, Iterator

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices
from helpers.core.tables import row_by_row
from helpers.engine.assigning import SAFETY, Clusters, Rows, assign, lay_out, make_spare
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner, compiled_sums
from helpers.engine.products import Frame, room_for_points, squared_sum, write_point
from helpers.engine.sizes import largest_size, require_measurable

# Of rows × (columns + 10) × (K + 10): enough to be worth a thread, and little enough for Ctrl-C.
LEAST_WORK, MOST_WORK = 1e7, 2e9
CACHED_CELLS, FEWEST_ROWS = 300_000, 512  # For a chunk of rows that is assigned only once.
FEW_CELLS = 5_000  # So few are added up afresh for every move, and round just as in the textbook.


@compiled_inner
def add_row(X: Array, row: int, sign: float, totals: Array, cluster: int) -> None:
    for column in range(X.shape[1]):
        totals[cluster, column] += sign * X[row, column]
    totals[cluster, -1] += sign


@compiled
def add_up(X: Array, labels: Array, counted: Array, totals: Array, afresh: bool) -> bool:
    """Sum each cluster's rows, and count them in one more column. True if none is empty.

    `counted` holds the cluster under which each row stands in the totals so far.
    """
    X, totals = borrowed((X, totals))
    if afresh:
        totals.fill(0.0)
    for row in range(len(X)):
        if afresh or labels[row] != counted[row]:
            if not afresh:
                add_row(X, row, -1.0, totals, counted[row])
            add_row(X, row, 1.0, totals, labels[row])
            counted[row] = labels[row]
    fewest = np.inf
    for cluster in range(len(totals)):
        fewest = min(fewest, totals[cluster, -1])
    return fewest > 0


@compiled
def move_centres(totals: Array, frame: Frame, clusters: Clusters) -> None:
    """Move each centre to its sum / count, and note what that can take off the rows' leads."""
    centres, lost = clusters.centres, clusters.lost
    largest = second = 0.0
    for cluster in range(len(centres)):
        squares = 0.0
        for column in range(centres.shape[1]):
            mean = totals[cluster, column] / totals[cluster, -1]
            squares += ((mean - centres[cluster, column]) * frame.scale) ** 2
            centres[cluster, column] = mean
        write_point(centres, cluster, frame, clusters.points, cluster)
        lost[cluster] = move = np.sqrt(squares) * (1 + SAFETY)
        largest, second = max(largest, move), max(second, min(largest, move))
    for cluster in range(len(centres)):  # Its own centre's move, and the largest other one.
        lost[cluster] += second if lost[cluster] == largest else largest


@compiled_sums
def squared_errors(X: Array, centres: Array, labels: Array, errors: Array) -> None:
    """Each row's squared distance to its own centre. Their sum is the inertia."""
    X, centres = borrowed((X, centres))
    for row in range(len(X)):
        errors[row] = squared_sum(X, row, centres, labels[row])


class Assignment:
    """Each row's cluster, kept up to date as the centres move."""

    def __init__(self, rows: Rows, centres: Array) -> None:
        (n, d), k, blocks = rows.X.shape, len(centres), len(rows.columns)
        self.rows, self.centres, self.labels = rows, centres.copy(), np.zeros(n, np.uint32)
        points = room_for_points(k, rows.columns.shape[1])
        self.clusters = Clusters(self.centres, points, np.empty(k), self.labels, np.zeros(n))
        self.counted, self.totals = np.empty_like(self.labels), np.ones((k, d + 1))
        work = n * (d + 10) * (k + 10)
        count = int(max(1, min(work // LEAST_WORK, 4), work // MOST_WORK))
        self.chunks = [
            (part.start, min(part.stop, blocks), make_spare(rows))
            for part in slices(blocks, -(-blocks // count))
        ]
        self.totals[:, :-1] = centres  # As sums of one row each.
        self._follow_totals()

    def move(self, afresh: bool) -> int:
        """Move the centres to their means, and assign again. Return how many rows changed."""
        if not add_up(self.rows.X, self.labels, self.counted, self.totals, afresh):
            self._fill_empty()
            add_up(self.rows.X, self.labels, self.counted, self.totals, True)
        return self._follow_totals()

    def errors(self) -> Array:
        errors = np.empty(len(self.labels))
        squared_errors(self.rows.X, self.centres, self.labels, errors)
        return errors

    def inertia(self) -> float:
        return float(self.errors().sum())

    def _follow_totals(self) -> int:
        rows, clusters = self.rows, self.clusters
        move_centres(self.totals, rows.frame, clusters)
        if len(self.chunks) == 1:
            return assign(rows, clusters, *self.chunks[0])
        return sum(in_parallel(lambda part: assign(rows, clusters, *part), self.chunks, "K-means"))

    def _fill_empty(self) -> None:
        """Give each empty cluster the row farthest from its centre, unless that row is alone."""
        errors, labels = self.errors(), self.labels
        for empty in np.flatnonzero(self.totals[:, -1] == 0):
            can_spare = np.bincount(labels)[labels] > 1
            worst = np.argmax(np.where(can_spare, errors, -1))
            labels[worst], self.clusters.leads[worst] = empty, 0


def assign_once(X: Array, centres: Array, keep: Callable[[Assignment], Array]) -> Array:
    """`keep` one result for each row. A chunk goes through all the steps while it is cached."""
    reach = largest_size(centres)

    def assign_chunk(part: slice) -> Array:
        chunk = row_by_row(X[part])
        return keep(Assignment(lay_out(chunk, require_measurable(chunk, 2, reach)), centres))

    chunks = slices(len(X), max(FEWEST_ROWS, CACHED_CELLS // (X.shape[1] + 6)))
    return np.concatenate(in_parallel(assign_chunk, chunks, "K-means"))


def iterate(rows: Rows, centres: Array, max_iter: int) -> Iterator[Assignment]:
    """Lloyd's algorithm. Yields the assignment to the start, then the one after each move.

    The last move is made from fresh sums, so that no rounding error of the way there remains.
    """
    assignment, changes = Assignment(rows, centres), len(rows.X)
    yield assignment
    for move in range(1, max_iter + 1):
        afresh = move == max_iter or changes > len(rows.X) // 4 or rows.X.size <= FEW_CELLS
        changes = assignment.move(afresh)
        if changes == 0 and not afresh:
            changes = assignment.move(afresh=True)
        yield assignment
        if changes == 0:
            return
