"""Exact nearest-neighbour search: draw up a shortlist quickly, then measure it exactly.

The shortlist comes from `boxes`, which skips whole blocks of rows. Where rows spread in so many
directions that no box is out of reach, it comes from `products`.
"""

from collections.abc import Callable
from copy import copy
from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel
from helpers.core.tables import require_measurable
from helpers.engine import products
from helpers.engine.blocks import BLOCK, aligned, make_blocks
from helpers.engine.borrowing import borrowed
from helpers.engine.boxes import GROUP, OUT_OF_ROOM, make_spare, search_boxes
from helpers.engine.compiled import compiled_sums
from helpers.engine.flags import Packed, flag_columns, pack, unpack, zeros_or_ones
from helpers.engine.grouping import group_nearby
from helpers.engine.merging import merge_equal
from helpers.engine.products import TILE, Frame, multiply, slack_of, write_point
from helpers.engine.shortlist import Shortlist, empty_shortlist, offer, settle

TIE_TOLERANCE = 1e-9  # Distances this close, relatively, are equal.
# Limits on one chunk of queries. A large K makes chunks and groups smaller.
MOST_QUERIES, MOST_NEIGHBOURS = 2048, 500_000
MOST_PAIRS = 20_000_000  # Of a query and a point. At worst, all of them are shortlisted.
LEAST_WORK, MOST_WORK = 4e6, 4e9  # Pairs × columns: enough for a thread, and a quick Ctrl-C.


class Neighbours(NamedTuple):
    """Entries starts[q]:starts[q + 1] are query q's K nearest points, their ties and a few more."""

    starts: Array
    points: Array
    distances: Array
    nearest: Array  # (queries, K): the distances of the K nearest rows, in order.


@compiled_sums
def search_products(
    queries: Array,
    columns: Array,
    count: int,
    frame: Frame,
    shortlist: Shortlist,
    spare: tuple[Array, Array, Array],
) -> int:
    """Offer each query all `count` columns. Return the entries used, or OUT_OF_ROOM."""
    queries, columns, frame, shortlist, spare = borrowed(
        (queries, columns, frame, shortlist, spare)
    )
    points, bounds, keys = spare  # The keys are the bits of the bounds.
    for q in range(len(queries)):
        write_point(queries, q, frame, points, q)
        shortlist.slack[q] = slack_of(points[q, queries.shape[1] + 1], frame)
    used = 0
    for block in range(len(columns)):
        start = block * BLOCK
        for first in range(0, len(queries), TILE):
            if used + (TILE + 1) * BLOCK > shortlist.entries.shape[1]:
                return OUT_OF_ROOM
            multiply(points, first, columns, block, bounds)
            for q in range(first, min(first + TILE, len(queries))):
                used = offer(shortlist, used, q, keys, q - first, start, min(BLOCK, count - start))
    return used


def boxes_would_help(numbers: Array, rows: Array) -> bool:
    """Whether these rows, in no order, are many for the directions in which they spread."""
    if numbers.shape[1] <= 6:
        return True
    sample = numbers[rows[:64]]
    variances = (sample / (np.abs(sample).max() or 1)).var(axis=0)
    shares = variances / (variances.max() or 1)
    directions = shares.sum() ** 2 / ((shares**2).sum() or 1)
    return directions < 0.55 * np.log2(len(rows))


class NeighbourIndex:
    """Training rows, ready to be searched. Rows equal in values and label become one point."""

    def __init__(self, X: Array, labels: Array, p: float) -> None:
        largest = require_measurable(X, p)
        self.p, self.is_flag = float(p), flag_columns(X)
        rows = pack(X, self.is_flag)
        self.merged, runs = merge_equal(rows, labels)
        # Where in `merged` each point's rows start, and how many they are.
        self.runs, self.counts = runs[:-1], np.diff(runs)
        distinct, has_products = self.merged[self.runs], p == 2 and X.shape[1] <= products.WIDEST
        self.by_boxes = not has_products or boxes_would_help(rows.numbers, distinct)
        if self.by_boxes:
            order, starts = group_nearby(X.take(distinct, axis=0), BLOCK)
            self.runs, self.counts, distinct = self.runs[order], self.counts[order], distinct[order]
            self.points = rows.take(distinct)
            self.blocks = make_blocks(self.points, starts)
        else:
            self.is_flag = np.zeros_like(self.is_flag)
            self.points = pack(X, self.is_flag).take(distinct)
            self.frame = products.frame_of(self.points.numbers, largest)
            self.columns = products.as_columns(self.points.numbers, self.frame)
        self.labels = labels[distinct]

    def list_rows(self, found: Neighbours) -> Array:
        """The K nearest rows as (distances, positions): shape (queries, 2, K)."""
        queries, k = found.nearest.shape
        # Unfold each point into its rows, of which no more than K can be listed.
        counts = np.minimum(self.counts[found.points], k)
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
        if self.is_flag.any() and not zeros_or_ones(X)[self.is_flag].all():
            return self._without_flags().answer(X, k, summarise)
        size, packed = min(GROUP, 1 + MOST_NEIGHBOURS // k), pack(X, self.is_flag)
        if self.by_boxes:
            order, groups = group_nearby(X, size)
        else:
            order, groups = np.arange(len(X)), np.append(np.arange(0, len(X), size), len(X))
        step = self._groups_per_chunk(len(groups) - 1, size, k)

        def answer_chunk(first: int) -> Array:
            cuts = groups[first : first + step + 1]
            queries = packed.take(order[cuts[0] : cuts[-1]])
            return summarise(self._find(queries, cuts - cuts[0], k))

        chunks = range(0, len(groups) - 1, step)
        in_order = np.concatenate(in_parallel(answer_chunk, chunks, "Neighbours"))
        results = np.empty_like(in_order)
        results[order] = in_order
        return results

    def _without_flags(self) -> "NeighbourIndex":
        """The same points in the same boxes, for queries that have other values than 0 and 1."""
        plain = copy(self)
        plain.is_flag = np.zeros_like(self.is_flag)
        plain.points = pack(unpack(self.points, self.is_flag), plain.is_flag)
        plain.blocks = make_blocks(plain.points, self.blocks.starts)
        return plain

    def _groups_per_chunk(self, n_groups: int, size: int, k: int) -> int:
        cells = self.points.numbers.size + self.points.words.size
        work = size * cells * (1 if self.p in (1, 2) else 100)  # Powers are far slower.
        chunks = min(max(1, n_groups * (work + 4000 * size * k**0.5) // LEAST_WORK), 4)
        most_queries = min(MOST_QUERIES, MOST_NEIGHBOURS // k)
        if not self.by_boxes:
            most_queries = min(most_queries, MOST_PAIRS // len(self.counts), 256)
        return max(1, int(min(-(-n_groups // chunks), most_queries // size, MOST_WORK // work)))

    def _find(self, queries: Packed, groups: Array, k: int) -> Neighbours:
        count = len(queries.numbers)
        room, used = count * (8 * min(k, len(self.counts)) + 64) + 64 * BLOCK, OUT_OF_ROOM
        while used == OUT_OF_ROOM:
            shortlist, used = self._shortlist(queries, groups, k, room)
            room *= 8
        starts = np.zeros(count + 2, np.int64)
        nearest = np.full((count, k + k // 2 + 3), np.inf)  # It seldom overflows.
        kept, sums = np.empty(used + 1, np.int64), np.empty(used)
        found, margin = (starts, kept, sums, nearest), (1 + TIE_TOLERANCE) ** self.p
        settle(shortlist, used, queries, self.points, self.counts, self.p, margin, found)
        end, root = starts[-2], 1 / self.p
        return Neighbours(
            starts[:-1], kept[:end], sums[:end] ** root, np.sort(nearest)[:, :k] ** root
        )

    def _shortlist(
        self, queries: Packed, groups: Array, k: int, room: int
    ) -> tuple[Shortlist, int]:
        count, stretch = len(queries.numbers), 0.0 if self.by_boxes else self.frame.stretch
        shortlist = empty_shortlist(count, k, room, stretch)
        if self.by_boxes:
            spare = make_spare(self.blocks)
            return shortlist, search_boxes(queries, groups, self.blocks, self.p, shortlist, spare)
        points = products.room_for_points(count, self.columns.shape[1])
        bounds = aligned((TILE * BLOCK,), np.float32)
        room_to_work = points, bounds, bounds.view(np.int32).reshape(TILE, BLOCK)
        used = search_products(
            queries.numbers, self.columns, len(self.counts), self.frame, shortlist, room_to_work
        )
        return shortlist, used
