"""Keep the points that could be among a query's K nearest, and drop the rest now and then.

A search offers a query only the points within its *limit*, and they go on its list in no order.
When the list has grown enough, its K-th smallest sum becomes the new limit. Unlike a heap, that
takes few steps whose outcome the processor has to guess.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled_inner
from helpers.engine.vectors import (
    copies,
    greatest,
    larger,
    least,
    load,
    lowest_bit,
    smaller,
    store,
    total,
    where,
)

TIE_TOLERANCE = 1e-9  # Distances this close, relatively, are equal.
FINITE = float(np.finfo(float).max)
LANES = 16  # Sums that are compared at once.
SMALL_K = 8  # Up to this K, it is quicker to step through a vector's sums than to list them all.
MOST_OFFERED = 64  # At a time.
SPARE_ROOM = 2 * MOST_OFFERED + LANES  # What a list needs besides the entries that it keeps.
# A query's list lies from `start` to `end`, must not pass `stop`, and is thinned on reaching `due`.
# Its `slack` is how far below the true sums the ones on it can be, before `stretch`.
PLACES = [(name, np.uint32) for name in ("start", "end", "stop", "due")]
LIST = np.dtype((np.record, [*PLACES, ("limit", float), ("slack", float)]))


class Shortlist(NamedTuple):
    lists: Array  # A LIST for each query.
    points: Array  # The entries of all the lists: a point,
    sums: Array  # its sum of |difference|**p,
    rows: Array  # and how many equal rows it stands for.
    starts: Array  # Settled lists lie end to end: query q's is starts[q]:starts[q + 1].
    nearest: Array  # (queries, K): the sums of the K nearest rows, in no order.
    counts: Array  # For each point, how many rows it stands for.
    margin: float  # Sums within this factor of the K-th are tied with it.


def empty_shortlist(queries: int, k: int, room: int, counts: Array, p: float) -> Shortlist:
    entries = np.empty(room, np.uint32), np.empty(room), np.empty(room)
    starts, nearest = np.zeros(queries + 1, np.uint32), np.empty((queries, k))
    margin = (1 + TIE_TOLERANCE) ** p
    return Shortlist(np.empty(queries, LIST), *entries, starts, nearest, counts, margin)


@compiled_inner
def open_list(shortlist: Shortlist, q: int, start: int, stop: int, slack: float) -> Any:
    own = shortlist.lists[q]
    own.start, own.end, own.stop, own.due = start, start, stop, start + shortlist.nearest.shape[1]
    own.limit, own.slack = FINITE, slack
    return own


@compiled_inner
def set_first_limit(shortlist: Shortlist, own: Any, sums: Any) -> None:
    """Limit a new list by the K-th smallest value in a vector of true sums, if it has K values."""
    k = shortlist.nearest.shape[1]
    if own.limit == FINITE and k <= SMALL_K:
        kth = least(sums)
        for _ in range(k - 1):
            kth = least(where(sums > kth, sums, np.inf))
        own.limit, own.due = min(kth * shortlist.margin, FINITE), own.start + k + SMALL_K


@compiled_inner
def has_room(own: Any) -> bool:
    return own.end + MOST_OFFERED + LANES <= own.stop


@compiled_inner
def kth_smallest(shortlist: Shortlist, own: Any, leeway: int) -> float:
    """The list's K-th smallest sum, or one up to `leeway` places later, by halving their range."""
    k = shortlist.nearest.shape[1]
    store(shortlist.sums, (own.end,), copies(np.inf, LANES))  # Pads the last vector.
    lows = highs = copies(shortlist.sums[own.start], LANES)
    for i in range(own.start, own.end, LANES):
        sums = load(shortlist.sums, (i,), LANES)
        lows, highs = smaller(lows, sums), larger(highs, where(sums <= FINITE, sums, lows))
    low, high = least(lows), greatest(highs)
    while low < high:
        middle = (low + high) / 2
        middle = middle if middle < high else low  # Between adjacent floats it can round up.
        rows, below, above = copies(0.0, LANES), copies(low, LANES), copies(high, LANES)
        for i in range(own.start, own.end, LANES):
            sums = load(shortlist.sums, (i,), LANES)
            is_below = sums <= middle
            rows = rows + where(is_below, load(shortlist.rows, (i,), LANES), 0.0)
            below = where(is_below, larger(below, sums), below)
            above = where(is_below, above, smaller(above, sums))
        count = total(rows)
        low, high = (least(above), high) if count < k else (low, greatest(below))
        if k <= count <= k + leeway:
            break
    return high


@compiled_inner
def thin(shortlist: Shortlist, own: Any, limit: float, start: int) -> None:
    """Keep the entries within the limit, and move them back to `start`."""
    points, sums, rows, end = shortlist.points, shortlist.sums, shortlist.rows, np.uint64(start)
    for i in range(own.start, own.end):
        value = sums[i]
        points[end], sums[end], rows[end] = points[i], value, rows[i]  # It beats a branch.
        end += np.uint64(value <= limit)
    own.start, own.end, own.limit = start, end, limit


@compiled_inner
def lower_limit(shortlist: Shortlist, own: Any, stretch: float) -> None:
    """A true sum is at most (the listed one + slack) × stretch, so the K-th limits the rest."""
    kth = kth_smallest(shortlist, own, 1 + shortlist.nearest.shape[1] // 8)
    thin(shortlist, own, (kth + own.slack) * stretch * shortlist.margin, own.start)
    own.due = own.end + (own.end - own.start) // 2 + 4


@compiled_inner
def offer(
    shortlist: Shortlist, own: Any, chosen: int, first: int, sums: Array, at: int, stretch: float
) -> None:
    """For each bit i that is set in `chosen`, list the point first + i with sums[at + i]."""
    end = np.uint64(own.end)
    while chosen:
        i = lowest_bit(chosen)
        point = np.uint64(first + i)
        shortlist.points[end], shortlist.sums[end] = point, sums[np.uint64(at + i)]
        shortlist.rows[end] = shortlist.counts[point]
        end, chosen = end + np.uint64(1), chosen & (chosen - 1)
    own.end = end
    if end >= own.due:
        lower_limit(shortlist, own, stretch)


@compiled_inner
def settle(shortlist: Shortlist, q: int) -> None:
    """Cut a list of true sums down to the K nearest rows and their ties, after query q - 1's."""
    own, nearest = shortlist.lists[q], shortlist.nearest
    kth = kth_smallest(shortlist, own, 0)
    thin(shortlist, own, kth * shortlist.margin, shortlist.starts[q])
    shortlist.starts[q + 1], filled = own.end, np.uint64(0)
    for i in range(own.start, own.end):
        value = nearest[q, filled] = shortlist.sums[i]
        rows = np.uint64(shortlist.rows[i] * (value < kth))  # Together they are fewer than K.
        if rows > 1:
            for place in range(filled, filled + rows):
                nearest[q, place] = value
        filled += rows
    for place in range(filled, np.uint64(nearest.shape[1])):
        nearest[q, place] = kth
