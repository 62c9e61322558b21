"""Search blocks of nearby rows, skipping those whose bounding box is out of reach.

The loops compare sums of |difference|**p, which rank rows as the distances do.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import BLOCK, Blocks, aligned
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled_inner, compiled_inner_sums, compiled_sums
from helpers.engine.flags import Packed, count_bits
from helpers.engine.shortlist import NO_LIMIT, Shortlist, offer, term
from helpers.engine.sorting import sort_by

STRIDE = 8  # Columns that are added in one pass over a block.
GROUP = 32  # Nearby queries that visit the blocks together.
OUT_OF_ROOM = -1


class Spare(NamedTuple):
    """Room to work in."""

    query: Array  # In a block's order of columns.
    sums: Array  # For each row of a block.
    keys: Array
    gaps: Array  # From the box around a group of queries to each block's.
    ring: Array  # The blocks that are visited next, and the order of that visit.
    order: Array
    sides: Array  # (2, ring): their boxes' ends in one column.
    bounds: Array  # (GROUP + 1, ring): from each query to their boxes, and the totals.


def make_spare(blocks: Blocks) -> Spare:
    width, count = blocks.low.shape
    ring, order = np.empty((2, count), np.int64)
    sums, keys = aligned((BLOCK,)), np.empty((1, BLOCK), np.int32)
    sides, bounds = np.empty((2, count)), np.empty((GROUP + 1, count))
    return Spare(np.empty(width), sums, keys, np.empty(count), ring, order, sides, bounds)


@compiled_inner
def key_of(total: float) -> Any:
    """The leading bits of a sum, which rank as the sums do."""
    return np.float64(total).view(np.int64) >> 32


@compiled_inner_sums
def add_terms(query: Array, values: Array, block: int, width: int, p: float, sums: Array) -> None:
    """Add to sums[i] the terms between the query and row i, in the first `width` columns."""
    for done in range(width // STRIDE):
        for i in range(BLOCK):
            total = sums[i]
            for j in range(STRIDE):
                total += term(query[done * STRIDE + j] - values[block, done * STRIDE + j, i], p)
            sums[i] = total
    for j in range(width // STRIDE * STRIDE, width):
        value = query[j]
        for i in range(BLOCK):
            sums[i] += term(value - values[block, j, i], p)


@compiled_inner_sums
def measure(queries: Packed, q: int, blocks: Blocks, block: int, p: float, spare: Spare) -> None:
    """Set spare.sums[i] to the sum of |difference|**p between query q and row i of the block."""
    width, shared = blocks.varying[block], 0.0
    for j in range(width):
        spare.query[j] = queries.numbers[q, blocks.columns[block, j]]
    for j in range(width, queries.numbers.shape[1]):  # These columns are the same in every row.
        shared += term(queries.numbers[q, blocks.columns[block, j]] - blocks.first[block, j], p)
    for i in range(BLOCK):
        spare.sums[i] = shared
    for word in range(queries.words.shape[1]):
        flags = queries.words[q, word]
        for i in range(BLOCK):
            spare.sums[i] += count_bits(flags ^ blocks.words[block, word, i])
    if p == 1:  # With p spelled out, the compiler drops the tests in `term` from the loops.
        add_terms(spare.query, blocks.values, block, width, 1.0, spare.sums)
    elif p == 2:
        add_terms(spare.query, blocks.values, block, width, 2.0, spare.sums)
    else:
        add_terms(spare.query, blocks.values, block, width, p, spare.sums)


@compiled_inner
def sure_to_differ(always: Any, ever: Any, blocks: Blocks, word: int, block: Any) -> int:
    """How many flags are always set on one side, and never on the other."""
    return count_bits((always & ~blocks.ever[word, block]) | (blocks.always[word, block] & ~ever))


@compiled_inner_sums
def find_gaps(
    queries: Packed, first: int, last: int, blocks: Blocks, p: float, spare: Spare
) -> None:
    """The sum across the gap from the group's box to each block's. No two rows can be nearer."""
    for block in range(len(spare.gaps)):
        spare.gaps[block] = 0.0
    for column in range(queries.numbers.shape[1]):
        start = end = queries.numbers[first, column]
        for q in range(first, last):
            start, end = (
                min(start, queries.numbers[q, column]),
                max(end, queries.numbers[q, column]),
            )
        for block in range(len(spare.gaps)):
            gap = max(blocks.low[column, block] - end, start - blocks.high[column, block], 0.0)
            spare.gaps[block] += term(gap, p)
    for word in range(queries.words.shape[1]):
        always = ever = queries.words[first, word]
        for q in range(first, last):
            always, ever = always & queries.words[q, word], ever | queries.words[q, word]
        for block in range(len(spare.gaps)):
            spare.gaps[block] += sure_to_differ(always, ever, blocks, word, block)


@compiled_inner
def next_ring(gaps: Array, limits: Array, first: int, last: int, ring: Array) -> int:
    """Move the blocks within any query's limit to `ring`. Until all have one, only the nearest."""
    reach = 0
    for q in range(first, last):
        reach = max(reach, limits[q])
    if reach == NO_LIMIT:
        for block in range(len(gaps)):
            reach = min(reach, key_of(gaps[block]))
    size = 0
    for block in range(len(gaps) if reach < key_of(np.inf) else 0):
        if key_of(gaps[block]) <= reach:
            ring[size], gaps[block] = block, np.inf
            size += 1
    return size


@compiled_inner_sums
def find_bounds(
    queries: Packed, first: int, last: int, blocks: Blocks, size: int, p: float, spare: Spare
) -> None:
    """Each query's sum to each box of the ring, and the ring's order by their totals."""
    bounds, sides = spare.bounds, spare.sides
    for q in range(last - first):
        for i in range(size):
            bounds[q, i] = 0.0
    for column in range(queries.numbers.shape[1]):
        for i in range(size):
            sides[0, i] = blocks.low[column, spare.ring[i]]
            sides[1, i] = blocks.high[column, spare.ring[i]]
        for q in range(last - first):
            value = queries.numbers[first + q, column]
            for i in range(size):
                bounds[q, i] += term(max(sides[0, i] - value, value - sides[1, i], 0.0), p)
    for word in range(queries.words.shape[1]):
        for q in range(last - first):
            flags = queries.words[first + q, word]
            for i in range(size):
                bounds[q, i] += sure_to_differ(flags, flags, blocks, word, np.uint64(spare.ring[i]))
    for i in range(size):
        spare.order[i], bounds[GROUP, i] = i, 0.0
        for q in range(last - first):
            bounds[GROUP, i] += bounds[q, i]
    sort_by(bounds[GROUP], spare.order, size)


@compiled_sums
def search_boxes(
    queries: Packed, groups: Array, blocks: Blocks, p: float, shortlist: Shortlist, spare: Spare
) -> int:
    """Fill the shortlist, and return how many entries that took, or OUT_OF_ROOM.

    A group of nearby queries visits the boxes around it ring by ring, nearest first, until none
    is within reach.
    """
    queries, blocks, shortlist, spare = borrowed((queries, blocks, shortlist, spare))
    used = 0
    for group in range(len(groups) - 1):
        first, last = groups[group], groups[group + 1]
        find_gaps(queries, first, last, blocks, p, spare)
        while True:
            size = next_ring(spare.gaps, shortlist.limits, first, last, spare.ring)
            if size == 0:
                break
            find_bounds(queries, first, last, blocks, size, p, spare)
            for visit in range(2 * size):  # Twice round: a query starts with the boxes it is in.
                if used + (GROUP + 1) * BLOCK > shortlist.entries.shape[1]:
                    return OUT_OF_ROOM
                place = spare.order[visit % size]
                block = spare.ring[place]
                start, count = blocks.starts[block], blocks.starts[block + 1] - blocks.starts[block]
                for q in range(first, last):
                    bound = key_of(spare.bounds[q - first, place])
                    if (bound == 0) == (visit < size) and bound <= shortlist.limits[q]:
                        measure(queries, q, blocks, block, p, spare)
                        for i in range(BLOCK):
                            spare.keys[0, i] = key_of(spare.sums[i])
                        used = offer(shortlist, used, q, spare.keys, 0, start, count)
    return used


@compiled_sums
def sum_distances(
    queries: Packed, blocks: Blocks, owners: Array, totals: Array, spare: Spare
) -> None:
    """Add the Euclidean distance from query q to each row of block b to totals[q, owners[b]]."""
    for block in range(len(owners)):
        count = blocks.starts[block + 1] - blocks.starts[block]
        for q in range(len(queries.numbers)):
            measure(queries, q, blocks, block, 2.0, spare)
            total = 0.0
            for i in range(BLOCK):
                total += np.sqrt(spare.sums[i]) * (i < count)
            totals[q, owners[block]] += total
