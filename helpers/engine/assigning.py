"""Give each row its nearest centre, while measuring as little as possible.

A row's *lead* is how much nearer its centre is than the next. A move of the centres takes only so
much off it (Hamerly's bound), so only rows with no lead left are in doubt. The bounds from
`products` settle nearly all of those, and the rest are measured exactly.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import BLOCK, aligned
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.products import (
    TILE,
    Frame,
    as_columns,
    frame_of,
    multiply,
    slack_of,
    write_block,
)

SAFETY = 1e-6  # Relative slack that keeps rounding errors from ever hiding a change of cluster.
# Copying a row into a block takes as long as multiplying it by about so many centres.
COPYING = 40


class Rows(NamedTuple):
    X: Array
    frame: Frame
    columns: Array


def lay_out(X: Array, largest: float) -> Rows:
    """For centres and rows in which no value is farther from zero than `largest`."""
    frame = frame_of(X, largest)
    return Rows(X, frame, as_columns(X, frame))


class Clusters(NamedTuple):
    centres: Array
    points: Array  # The centres, as `products` needs them.
    lost: Array  # For each cluster, the most that the last move can have taken off a lead.
    labels: Array
    leads: Array  # Like `lost`, in the frame's scale.


class Spare(NamedTuple):
    """Room to work in."""

    places: Array  # The numbers of the rows in a block.
    waiting: Array  # Rows in doubt, until they fill a block.
    block: Array
    lengths: Array
    bounds: Array
    best: Array  # Three runs of BLOCK: the least bound, the next one, and the least one's centre.


def make_spare(rows: Rows) -> Spare:
    places, waiting = np.empty((2, 2 * BLOCK), np.uint32)
    block = aligned((1, *rows.columns.shape[1:]), np.float32)
    bounds, best = aligned((2, TILE * BLOCK), np.float32)
    return Spare(places, waiting, block, np.empty(BLOCK), bounds, best)


@compiled_inner
def squared_distance(X: Array, row: int, centres: Array, centre: int) -> float:
    """Unlike `squared_sum` it adds in order, so that ties fall alike on every processor."""
    total = 0.0
    for column in range(X.shape[1]):
        total += (X[row, column] - centres[centre, column]) ** 2
    return total


@compiled_inner
def measure_exactly(X: Array, row: int, centres: Array) -> tuple[int, float]:
    """The row's nearest centre, and its lead."""
    nearest, first, second = 0, np.inf, np.inf
    for centre in range(len(centres)):
        new = squared_distance(X, row, centres, centre)
        nearest = centre if new < first else nearest
        first, second = min(first, new), min(second, max(first, new))
    return nearest, np.sqrt(second) * (1 - SAFETY) - np.sqrt(first)


@compiled_inner
def two_least_bounds(clusters: Clusters, blocks: Array, block: int, spare: Spare) -> None:
    best, k = spare.best, len(clusters.centres)
    for i in range(BLOCK):
        best[i] = best[BLOCK + i] = np.inf
    for tile in range(0, k, TILE):
        multiply(clusters.points, tile, blocks, block, spare.bounds)
        for i in range(max(k - tile, 0) * BLOCK, TILE * BLOCK):  # The tile has no more centres.
            spare.bounds[np.uint64(i)] = np.inf
        for i in range(BLOCK):
            first, second, nearest = best[i], best[BLOCK + i], best[2 * BLOCK + i]
            for step in range(TILE):
                new = spare.bounds[step * BLOCK + i]
                nearest = np.float32(tile + step) if new < first else nearest
                first, second = min(first, new), min(second, max(first, new))
            best[i], best[BLOCK + i], best[2 * BLOCK + i] = first, second, nearest


@compiled_inner
def assign_block(
    rows: Rows, clusters: Clusters, blocks: Array, block: int, count: int, spare: Spare
) -> int:
    """Assign the block's first `count` rows, which spare.places names. Count the changes."""
    two_least_bounds(clusters, blocks, block, spare)
    best, leads, frame = spare.best, spare.lengths, rows.frame
    for i in range(BLOCK):
        slack = slack_of(blocks[block, rows.X.shape[1], i], frame)
        at_most = np.float32((best[i] + slack) * frame.stretch)
        at_least = max(best[BLOCK + i], np.float32(0))
        leads[i] = np.sqrt(at_least) * (1 - SAFETY) - np.sqrt(at_most)
    changes = 0
    for i in range(count):
        row, nearest, lead = spare.places[i], int(best[2 * BLOCK + i]), leads[i]
        if not lead > 0:
            nearest, lead = measure_exactly(rows.X, row, clusters.centres)
            lead *= frame.scale
        changes += nearest != clusters.labels[row]
        clusters.labels[row], clusters.leads[row] = nearest, lead
    return changes


@compiled_inner
def lower_leads(clusters: Clusters, start: int, end: int) -> int:
    """Take the last move off these rows' leads, and count those that have none left."""
    in_doubt = 0
    for row in range(np.uint64(start), np.uint64(end)):
        lead = clusters.leads[row] - clusters.lost[clusters.labels[row]]
        clusters.leads[row] = lead
        in_doubt += lead <= 0
    return in_doubt


@compiled_inner
def take_waiting(rows: Rows, waiting: int, spare: Spare) -> int:
    """Copy the last of the waiting rows into the spare block. Return how many."""
    count = min(waiting, BLOCK)
    for i in range(BLOCK):
        spare.places[i] = spare.waiting[waiting - count + min(i, count - 1)]
    write_block(rows.X, spare.places, rows.frame, spare.block, 0, spare.lengths)
    return count


@compiled
def assign(rows: Rows, clusters: Clusters, first_block: int, end_block: int, spare: Spare) -> int:
    """Bring the labels of these blocks' rows up to date, and count the changes.

    A block with many rows in doubt is multiplied whole. From the others, they are collected.
    """
    rows, clusters, spare = borrowed((rows, clusters, spare))
    effort = len(clusters.points) + 8  # Merely loading a block takes as long as 8 centres.
    changes = waiting = 0
    block = first_block
    while block < end_block or waiting:
        if waiting >= BLOCK or block == end_block:
            blocks, chosen, count = spare.block, 0, take_waiting(rows, waiting, spare)
            waiting -= count
        else:
            start, end = block * BLOCK, min((block + 1) * BLOCK, len(rows.X))
            blocks, chosen, count, block = rows.columns, block, end - start, block + 1
            in_doubt = lower_leads(clusters, start, end)
            if in_doubt * (effort + COPYING) < count * effort:
                for row in range(np.uint64(start), np.uint64(end if in_doubt else start)):
                    spare.waiting[np.uint64(waiting)] = row  # Writing every one beats a branch.
                    waiting += clusters.leads[row] <= 0
                continue
            for i in range(BLOCK):
                spare.places[i] = start + i
        changes += assign_block(rows, clusters, blocks, chosen, count, spare)
    return changes
