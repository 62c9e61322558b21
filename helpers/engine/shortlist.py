"""Keep the points that could be among a query's K nearest, then measure only those exactly.

A search offers each query a block of *keys*: whole numbers that rank the points roughly as their
distances do. They are the leading bits of floats. Each of a row of *lanes* remembers the smallest
key that fell into it. Those belong to different points, so the K-th smallest of them limits the
K-th nearest point. Unlike a heap, all of that runs as vector instructions.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import BLOCK
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled_inner, compiled_inner_sums, compiled_sums
from helpers.engine.flags import Packed, count_bits

EMPTY = np.int32(2**31 - 1)  # The key of an empty lane.
NO_LIMIT = EMPTY - np.int32(1)
UNTESTED_BITS = 12  # They raise a limit by less than a 256th.


class Shortlist(NamedTuple):
    lanes: Array  # (queries, lanes)
    limits: Array  # For each query, the largest key that could still be near enough.
    offsets: Array  # The lane at which its next block starts, so that short blocks fill them all.
    pending: Array  # How many points it has been offered since its limit was last lowered.
    slack: Array  # For keys from `products`: how far its own length can put them off,
    stretch: float  # and the factor by which the rest can. 0 for other keys.
    entries: Array  # (3, room): query, point and key.
    k: int


def empty_shortlist(queries: int, k: int, room: int, stretch: float) -> Shortlist:
    lanes = np.full((queries, BLOCK * (1 + k // 48)), EMPTY)
    offsets, pending = np.zeros((2, queries), np.int32)
    limits, entries = np.full(queries, NO_LIMIT), np.empty((3, room), np.int32)
    return Shortlist(lanes, limits, offsets, pending, np.zeros(queries), stretch, entries, k)


@compiled_inner
def widened(key: Any, slack: float, stretch: float) -> Any:
    """The largest key that a point can have if it is no farther than one with this key."""
    if not stretch:
        return key + 2  # One for the bits that a key leaves out, and one for rounding and ties.
    bound = np.int32(key).view(np.float32) + slack
    return np.float32(bound * stretch).view(np.int32) + 1


@compiled_inner
def lower_limit(shortlist: Shortlist, q: int) -> None:
    """Find the K-th smallest lane bit by bit: a bit is set if fewer than K then lie below."""
    lanes, kth = shortlist.lanes, np.int32(0)
    for bit in range(30, UNTESTED_BITS - 1, -1):
        trial, below = np.int32(kth | (1 << bit)), np.int32(0)
        for part in range(lanes.shape[1] // BLOCK):
            for i in range(BLOCK):  # The casts keep the vectors at 32 bits.
                below = np.int32(below + np.int32(lanes[q, part * BLOCK + i] < trial))
        kth = trial if below < shortlist.k else kth
    kth = np.int32(kth | ((1 << UNTESTED_BITS) - 1))
    if kth < EMPTY:
        shortlist.limits[q] = widened(kth, shortlist.slack[q], shortlist.stretch)
    shortlist.pending[q] = 0


@compiled_inner
def offer(
    shortlist: Shortlist, used: int, q: int, keys: Array, row: int, first: int, count: int
) -> int:
    """Offer query q `count` points from `first` on, with keys[row]. Return the entries used.

    The keys of a short block end in copies of its last.
    """
    lanes, entries, limit = shortlist.lanes, shortlist.entries, shortlist.limits[q]
    tally = np.int32(0)  # The keys within the limit: their number, and above it their places' sum.
    for i in range(BLOCK):
        tally = np.int32(tally + (np.int32(1 + (i << 8)) if keys[row, i] <= limit else np.int32(0)))
    within, only = tally & 255, tally >> 8
    if within == 0:
        return used
    lane = shortlist.offsets[q] if shortlist.offsets[q] + count <= lanes.shape[1] else 0
    shortlist.offsets[q], end = lane + count, used
    if within == 1:  # The usual case, once the limit is tight.
        lanes[q, lane + only] = min(lanes[q, lane + only], keys[row, only])
    else:
        for i in range(count):
            at = np.uint64(lane + i)
            lanes[q, at] = min(lanes[q, at], keys[row, i])
    shortlist.pending[q] += within
    if shortlist.pending[q] > shortlist.k:
        lower_limit(shortlist, q)
    limit = shortlist.limits[q]
    for i in range(only if within == 1 else 0, only + 1 if within == 1 else count):
        entries[1, np.uint64(end)] = i  # Writing every one beats a branch.
        end += keys[row, np.uint64(i)] <= limit
    for entry in range(used, end):
        i = entries[1, entry]
        entries[0, entry], entries[1, entry], entries[2, entry] = q, first + i, keys[row, i]
    return end


@compiled_inner_sums
def term(difference: float, p: float) -> float:
    """One column's part of the Minkowski sum."""
    if p == 1:
        return abs(difference)
    if p == 2:
        return difference * difference
    return abs(difference) ** p


@compiled_inner_sums
def minkowski_sum(A: Array, a: int, B: Array, b: int, p: float) -> float:
    total = 0.0
    for j in range(A.shape[1]):
        total += term(A[a, j] - B[b, j], p)
    return total


@compiled_inner
def sink(heaps: Array, q: int, slot: int, value: float) -> None:
    """Put `value` in a slot of the max-heap heaps[q], or as far below as it belongs."""
    size = heaps.shape[1]
    while 2 * slot + 1 < size:
        left = 2 * slot + 1
        child = left + (heaps[q, min(left + 1, size - 1)] > heaps[q, left])
        if heaps[q, child] <= value:
            break
        heaps[q, slot] = heaps[q, child]
        slot = child
    heaps[q, slot] = value


@compiled_inner
def keep_smallest(heaps: Array, q: int, seen: int, value: float, copies: int) -> int:
    """Add copies of a value to the `seen` in heaps[q]. Once it is full, it becomes a heap."""
    size = heaps.shape[1]
    for _ in range(copies):
        if seen < size:
            heaps[q, seen] = value
        else:
            for slot in range(size // 2 - 1 if seen == size else -1, -1, -1):
                sink(heaps, q, slot, heaps[q, slot])
            if value >= heaps[q, 0]:
                return seen + 1
            sink(heaps, q, 0, value)
        seen += 1
    return seen


@compiled_inner
def sort_by_query(shortlist: Shortlist, used: int, starts: Array, kept: Array) -> None:
    """Put the points that are still within query q's limit in kept[starts[q]:starts[q + 1]]."""
    entries, limits = shortlist.entries, shortlist.limits
    for i in range(used):
        starts[entries[0, i] + 2] += entries[2, i] <= limits[entries[0, i]]
    for q in range(len(limits)):
        starts[q + 2] += starts[q + 1]
    for i in range(used):
        q = entries[0, i]
        is_within = entries[2, i] <= limits[q]
        kept[starts[q + 1] if is_within else used] = entries[1, i]  # The last place is a bin.
        starts[q + 1] += is_within


@compiled_sums
def settle(
    shortlist: Shortlist,
    used: int,
    queries: Packed,
    points: Packed,
    counts: Array,
    p: float,
    margin: float,
    found: tuple[Array, Array, Array, Array],
) -> None:
    """Measure the shortlist, and fill `found` like `Neighbours`, but with sums in no order.

    Point i stands for counts[i] rows. Sums within a factor `margin` of the K-th are kept too.
    """
    shortlist, queries, points, found = borrowed((shortlist, queries, points, found))
    starts, kept, sums, nearest = found
    for q in range(len(nearest)):
        if shortlist.pending[q] > 3:
            lower_limit(shortlist, q)
    sort_by_query(shortlist, used, starts, kept)
    end = n_kept = 0
    for q in range(len(nearest)):
        start, end, seen = end, starts[q + 1], 0
        for i in range(start, end):
            sums[i] = minkowski_sum(queries.numbers, q, points.numbers, kept[i], p)
            for word in range(points.words.shape[1]):
                sums[i] += count_bits(queries.words[q, word] ^ points.words[kept[i], word])
        for i in range(start, end):
            seen = keep_smallest(nearest, q, seen, sums[i], min(counts[kept[i]], shortlist.k))
        reach = nearest[q, 0] * margin if seen > nearest.shape[1] else np.inf
        for i in range(start, end):
            kept[n_kept], sums[n_kept] = kept[i], sums[i]
            n_kept += sums[i] <= reach
        starts[q + 1] = n_kept
