"""Exact nearest-neighbour search: choose a way to search, and share the queries among the cores."""

from collections.abc import Callable, Iterator

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import in_parallel, slices
from helpers.engine import products
from helpers.engine.flags import Packed, flag_columns
from helpers.engine.grouping import group_nearby
from helpers.engine.leaves import is_quick_power
from helpers.engine.merging import merge_equal
from helpers.engine.searches import NARROW, LeafSearch, ProductScan, Search
from helpers.engine.shortlist import SPARE_ROOM, Shortlist, empty_shortlist
from helpers.engine.sizes import require_measurable

SAMPLE = 64  # So many rows decide how to search.
# In a table of more cells than this, so many nearby queries go in a row, to reuse the same leaves.
CACHED_CELLS, NEARBY_QUERIES = 100_000, 128
# Limits on one chunk of queries. A large K makes chunks smaller.
MOST_QUERIES, MOST_SCANNING, MOST_NEIGHBOURS = 4096, 256, 200_000
MOST_ENTRIES = 2_000_000  # On its shortlist, however many points are tied.
LEAST_WORK, MOST_WORK = 4e6, 4e9  # Pairs × columns: enough for a thread, and a quick Ctrl-C.


def boxes_would_help(sample: Array, count: int) -> bool:
    """Whether `count` rows like these are many for the directions in which they spread."""
    if sample.shape[1] > NARROW:
        sample = sample.compress(~flag_columns(sample), axis=1)  # Flags are cheap to measure.
    if sample.shape[1] <= NARROW:
        return True
    variances = (sample / (np.abs(sample).max() or 1)).var(axis=0)
    shares = variances / (variances.max() or 1)
    directions = shares.sum() ** 2 / ((shares**2).sum() or 1)
    return directions < 0.55 * np.log2(count)


def choose_search(X: Array, rows: Array, p: float, largest: float) -> Search:
    """For these rows of X, in no order."""
    if p == 2 and X.shape[1] <= products.WIDEST:
        sample = X.take(rows[:SAMPLE], axis=0)
        if not boxes_would_help(sample, len(rows)):
            frame = products.frame_of(sample, largest)
            if not products.is_too_coarse(sample, frame):
                return ProductScan(X, rows, frame)
    return LeafSearch(X, rows, p)


class NeighbourIndex:
    """Training rows, ready to be searched. Rows equal in values and label become one point."""

    def __init__(self, X: Array, labels: Array, p: float) -> None:
        self.p, largest = float(p), require_measurable(X, p)
        self.merged, self.runs = merge_equal(X, labels)
        distinct = self.merged.take(self.runs[:-1])
        self.search = choose_search(X, distinct, self.p, largest)
        # For each point, in the search's order: how many rows it stands for, and their label.
        self.counts = np.diff(self.runs).take(self.search.order)
        self.labels = labels.take(distinct).take(self.search.order)

    def list_rows(self, found: Shortlist) -> Array:
        """The K nearest rows as (distances, positions): shape (queries, 2, K)."""
        (queries, k), end = found.nearest.shape, found.starts[-1]
        points, distances = found.points[:end], found.sums[:end] ** (1 / self.p)
        # Unfold each point into its rows, of which no more than K can be listed.
        counts = np.minimum(self.counts[points], k)
        ends = np.cumsum(counts)
        place_in_run = np.arange(ends[-1]) - np.repeat(ends - counts, counts)
        run_starts = self.runs[self.search.order[points]]
        rows = self.merged[np.repeat(run_starts, counts) + place_in_run]
        distances = np.repeat(distances, counts)
        # Sort them by query, distance and position, and take each query's first K.
        starts = np.append(0, ends)[found.starts]
        owners = np.repeat(np.arange(queries), np.diff(starts))
        first_k = np.lexsort((rows, distances, owners))[starts[:-1, None] + np.arange(k)]
        return np.stack([distances[first_k], rows[first_k]], axis=1)

    def answer(self, X: Array, k: int, summarise: Callable[[Shortlist], Array]) -> Array:
        """`summarise` the settled lists of X a chunk at a time, to one result for each row of X."""
        require_measurable(X, self.p)
        search, queries = self.search.prepare(X)
        order = None
        if not search.scans and search.cells > CACHED_CELLS:
            order = group_nearby(X, NEARBY_QUERIES).order

        def answer_chunk(part: slice) -> Array:
            chunk = queries.part(part) if order is None else queries.take(order[part])
            return np.concatenate([summarise(found) for found in self._find(search, chunk, k)])

        chunks = slices(len(X), self._queries_per_chunk(len(X), k))
        results = np.concatenate(in_parallel(answer_chunk, chunks, "Neighbours"))
        if order is not None:
            results[order] = results.copy()
        return results

    def _queries_per_chunk(self, count: int, k: int) -> int:
        work = self.search.cells * (1 if is_quick_power(self.p) else 100)
        most = min(MOST_QUERIES, MOST_NEIGHBOURS // k, MOST_WORK // work)
        if self.search.scans:
            most = min(most, MOST_SCANNING)
        worthwhile = min(count * (work + 4000 * k**0.5) // LEAST_WORK, 4)
        chunks = int(max(worthwhile, -(-count // max(most, 1))))
        if chunks > 1:
            chunks += chunks % 2  # An odd one would leave a core idle.
        return -(-count // chunks)

    def _find(self, search: Search, queries: Packed, k: int) -> Iterator[Shortlist]:
        """The queries' settled lists, in several parts if very many points are tied."""
        count = len(queries.numbers)
        room = count * (2 * min(k, len(self.counts)) + 8)
        room += SPARE_ROOM * (count if search.scans else 1)  # A scan has all lists open at once.
        while room <= MOST_ENTRIES or count == 1:
            shortlist = empty_shortlist(count, k, room, self.counts, self.p)
            if search.fill(queries, shortlist):
                yield shortlist
                return
            room *= 4
        for part in slices(count, -(-count // 8)):
            yield from self._find(search, queries.part(part), k)
