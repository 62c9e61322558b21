"""Exact nearest-neighbour search, over blocks of nearby rows that each have a bounding box.

The loops compare sums of |difference|**p, which rank rows as the distances do, and take the
p-th root last. Loops that call each other share this file, because numba's cache watches one file.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel
from helpers.core.tables import require_measurable
from helpers.engine.blocks import BLOCK, Blocks, aligned, group_nearby, make_blocks, merge_equal
from helpers.engine.compiled import compiled, compiled_inner

TIE_TOLERANCE = 1e-9  # Distances this close, relatively, are equal.
STRIDE = 8  # Columns that are added in one pass over a block.
GROUP = 32  # Nearby queries that visit the blocks together.
GROUPS_PER_CHUNK = 16
MOST_NEIGHBOURS = 500_000  # In one chunk. A large K makes chunks and groups smaller.


class Neighbours(NamedTuple):
    """Entries starts[q]:starts[q + 1] are the K nearest points of query q, and all their ties."""

    starts: Array
    points: Array
    distances: Array
    nearest: Array  # (queries, K): the distances of the K nearest rows, in order.


@compiled_inner
def term(difference: float, p: float) -> float:
    """One column's part of the Minkowski sum."""
    if p == 1:
        return abs(difference)
    if p == 2:
        return difference * difference
    return abs(difference) ** p


@compiled_inner
def add_terms(query: Array, values: Array, block: int, width: int, p: float, sums: Array) -> None:
    """Add to sums[i] the terms between the query and row i, in the first `width` columns."""
    for done in range(width // STRIDE):
        for i in range(len(sums)):
            total = sums[i]
            for j in range(STRIDE):
                total += term(query[done * STRIDE + j] - values[block, done * STRIDE + j, i], p)
            sums[i] = total
    for j in range(width // STRIDE * STRIDE, width):
        value = query[j]
        for i in range(len(sums)):
            sums[i] += term(value - values[block, j, i], p)


@compiled_inner
def measure(query: Array, blocks: Blocks, block: int, p: float, spare: Array, sums: Array) -> None:
    """Set sums[i] to the sum of |difference|**p between the query and row i of the block."""
    width, shared = blocks.varying[block], 0.0
    for j in range(width):
        spare[j] = query[blocks.columns[block, j]]
    for j in range(width, len(query)):  # These columns are the same in every row.
        shared += term(query[blocks.columns[block, j]] - blocks.first[block, j], p)
    for i in range(len(sums)):
        sums[i] = shared
    if p == 1:  # With p spelled out, the compiler drops the tests in `term` from the loops.
        add_terms(spare, blocks.values, block, width, 1.0, sums)
    elif p == 2:
        add_terms(spare, blocks.values, block, width, 2.0, sums)
    else:
        add_terms(spare, blocks.values, block, width, p, sums)


@compiled_inner
def measure_boxes(
    lower: Array, upper: Array, low: Array, high: Array, p: float, sums: Array
) -> None:
    """Add the same sum across the gap from one box to each of many. No two rows can be nearer."""
    for column in range(len(lower)):
        start, end = lower[column], upper[column]
        for box in range(len(sums)):
            sums[box] += term(max(low[column, box] - end, start - high[column, box], 0.0), p)


@compiled_inner
def replace_top(heap: Array, value: float) -> None:
    """Put `value` in place of the largest item of a max-heap."""
    slot = 0
    while 2 * slot + 1 < len(heap):
        left = 2 * slot + 1
        child = left + (heap[min(left + 1, len(heap) - 1)] > heap[left])
        if heap[child] <= value:
            break
        heap[slot] = heap[child]
        slot = child
    heap[slot] = value


@compiled
def ring_bounds(queries: Array, blocks: Blocks, ring: Array, p: float) -> Array:
    """Each query's sum to each box in `ring`. One more row holds their totals."""
    low, high = np.empty((len(blocks.low), len(ring))), np.empty((len(blocks.low), len(ring)))
    for column in range(len(low)):
        for i in range(len(ring)):
            low[column, i], high[column, i] = (
                blocks.low[column, ring[i]],
                blocks.high[column, ring[i]],
            )
    bounds = np.zeros((len(queries) + 1, len(ring)))
    for q in range(len(queries)):
        measure_boxes(queries[q], queries[q], low, high, p, bounds[q])
        for i in range(len(ring)):
            bounds[-1, i] += bounds[q, i]
    return bounds


@compiled_inner
def next_ring(gaps: Array, reach: float, ring: Array) -> int:
    """Move the boxes within reach to `ring`. Until there is a reach, only the nearest ones."""
    if reach == np.inf:
        for gap in gaps:
            reach = min(reach, gap)
    size = 0
    for block in range(len(gaps)):
        if gaps[block] <= reach:
            ring[size], gaps[block] = block, np.inf
            size += 1
    return size


@compiled_inner
def keep_near(
    q: int, sums: Array, blocks: Blocks, block: int, heap: Array, margin: float, found: Array
) -> int:
    """Write the block's rows that are within reach to `found`, as (query, point, sum)."""
    start, reach, within, kept = blocks.starts[block], heap[0] * margin, 0, 0
    for i in range(len(sums)):
        within += sums[i] <= reach
    for i in range(blocks.starts[block + 1] - start if within else 0):
        if sums[i] <= reach:
            found[kept, 0], found[kept, 1], found[kept, 2] = q, start + i, sums[i]
            kept += 1
            for _ in range(blocks.counts[start + i]):
                if sums[i] >= heap[0]:
                    break
                replace_top(heap, sums[i])
            reach = heap[0] * margin
    return kept


@compiled
def search(
    queries: Array, groups: Array, blocks: Blocks, p: float, nearest: Array, sums: Array
) -> Array:
    """Leave each query's K smallest sums in its heap nearest[q], with the K-th on top.

    A group of nearby queries visits the boxes around it ring by ring, nearest first, until none
    is within reach. Returns every point that was within reach when it was seen.
    """
    margin = (1 + TIE_TOLERANCE) ** p
    found, n_found = np.empty((6 * nearest.size + GROUP * len(sums), 3)), 0
    spare, ring = np.empty(queries.shape[1]), np.empty(len(blocks.values), np.int64)
    for group in range(len(groups) - 1):
        first, last = groups[group], groups[group + 1]
        lower, upper, gaps = queries[first].copy(), queries[first].copy(), np.zeros(len(ring))
        for q in range(first, last):
            for column in range(len(lower)):
                lower[column] = min(lower[column], queries[q, column])
                upper[column] = max(upper[column], queries[q, column])
        measure_boxes(lower, upper, blocks.low, blocks.high, p, gaps)
        size = next_ring(gaps, np.inf, ring)
        while size:
            bounds = ring_bounds(queries[first:last], blocks, ring[:size], p)
            for i in np.argsort(bounds[-1]):
                if n_found + GROUP * len(sums) > len(found):
                    found = np.concatenate((found, found))
                for q in range(first, last):
                    if bounds[q - first, i] <= nearest[q, 0] * margin:
                        measure(queries[q], blocks, ring[i], p, spare, sums)
                        free = found[n_found:]
                        n_found += keep_near(q, sums, blocks, ring[i], nearest[q], margin, free)
            reach = 0.0
            for q in range(first, last):
                reach = max(reach, nearest[q, 0] * margin)
            size = next_ring(gaps, reach, ring)
    return found[:n_found]


@compiled
def collect(found: Array, reach: Array, starts: Array) -> Array:
    """Sort by query the finds that are still within its final reach: (points, sums)."""
    for i in range(len(found)):
        starts[int(found[i, 0]) + 2] += found[i, 2] <= reach[int(found[i, 0])]
    for q in range(len(reach)):
        starts[q + 2] += starts[q + 1]
    kept = np.empty((2, starts[-1]))
    for i in range(len(found)):
        q = int(found[i, 0])
        if found[i, 2] <= reach[q]:
            kept[0, starts[q + 1]], kept[1, starts[q + 1]] = found[i, 1], found[i, 2]
            starts[q + 1] += 1
    return kept


@compiled
def sum_distances(queries: Array, blocks: Blocks, owners: Array, totals: Array) -> None:
    """Add the Euclidean distance from query q to each row of block b to totals[q, owners[b]]."""
    sums, spare = np.empty(blocks.values.shape[2]), np.empty(queries.shape[1])
    for block in range(len(owners)):
        for q in range(len(queries)):
            measure(queries[q], blocks, block, 2.0, spare, sums)
            for i in range(len(sums)):
                sums[i] = np.sqrt(sums[i])
            total = 0.0
            for i in range(blocks.starts[block + 1] - blocks.starts[block]):
                total += sums[i]
            totals[q, owners[block]] += total


class NeighbourIndex:
    """Training rows, ready to be searched. Rows equal in values and label become one point."""

    def __init__(self, X: Array, labels: Array, p: float) -> None:
        require_measurable(X, p)
        self.p = float(p)
        self.merged, runs = merge_equal(X, labels)
        order = np.arange(len(runs) - 1)
        starts = group_nearby(X, self.merged[runs[:-1]], BLOCK, order)
        self.runs = runs[order]  # Where each point's rows start in `merged`.
        self.labels = labels[self.merged[self.runs]]
        self.blocks = make_blocks(X, self.merged[self.runs], starts, np.diff(runs)[order])

    def list_rows(self, found: Neighbours) -> Array:
        """The K nearest rows as (distances, positions): shape (queries, 2, K)."""
        queries, k = found.nearest.shape
        # Unfold each point into its rows, of which no more than K can be listed.
        counts = np.minimum(self.blocks.counts[found.points], k)
        ends = np.cumsum(counts)
        place_in_run = np.arange(ends[-1]) - np.repeat(ends - counts, counts)
        rows = self.merged[np.repeat(self.runs[found.points], counts) + place_in_run]
        # Sort them by query, distance and position, and take each query's first K.
        starts = np.append(0, ends)[found.starts]
        owners = np.repeat(np.arange(queries), np.diff(starts))
        order = np.lexsort((rows, np.repeat(found.distances, counts), owners))
        first_k = order[starts[:-1, None] + np.arange(k)]
        return np.stack([found.nearest, rows[first_k]], axis=1)

    def answer(self, X: Array, k: int, summarise: Callable[[Neighbours], Array]) -> Array:
        """`summarise` the neighbours of X a chunk at a time, to one result for each row of X."""
        require_measurable(X, self.p)
        order = np.arange(len(X))
        most_queries = 1 + MOST_NEIGHBOURS // k
        groups = group_nearby(X, order.copy(), min(GROUP, most_queries), order)
        step = GROUPS_PER_CHUNK if self.p in (1, 2) else 1  # Other powers are far slower.
        step = min(step, 1 + most_queries // GROUP)

        def answer_chunk(first: int) -> Array:
            cuts = groups[first : first + step + 1]
            queries = X[order[cuts[0] : cuts[-1]]]
            nearest = np.full((len(queries), k), np.inf)
            found = search(queries, cuts - cuts[0], self.blocks, self.p, nearest, aligned(BLOCK))
            starts, root = np.zeros(len(queries) + 2, np.int64), 1 / self.p
            points, sums = collect(found, nearest[:, 0] * (1 + TIE_TOLERANCE) ** self.p, starts)
            ranked = np.sort(nearest) ** root
            return summarise(Neighbours(starts[:-1], points.astype(np.int64), sums**root, ranked))

        chunks = range(0, len(groups) - 1, step)
        results = np.concatenate(in_parallel(answer_chunk, chunks, "Neighbours"))
        return results[np.argsort(order)]
