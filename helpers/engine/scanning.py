"""Offer every point to every query, where boxes would skip too little.

All the queries take each stretch of points in turn, so that it is fetched from memory only once.
"""

from helpers.core.checks import Array
from helpers.engine.blocks import BLOCK
from helpers.engine.borrowing import borrowed
from helpers.engine.boxes import visit_leaf
from helpers.engine.compiled import compiled_inner, compiled_sums
from helpers.engine.flags import Packed
from helpers.engine.leaves import Leaves
from helpers.engine.products import TILE, Frame, multiply, slack_of, squared_sum, write_point
from helpers.engine.shortlist import (
    MOST_OFFERED,
    Shortlist,
    has_room,
    lower_limit,
    offer,
    open_list,
    settle,
)
from helpers.engine.vectors import as_bits, load


@compiled_inner
def open_share(shortlist: Shortlist, q: int, slack: float) -> None:
    share = len(shortlist.sums) // len(shortlist.lists)
    open_list(shortlist, q, q * share, (q + 1) * share, slack)


@compiled_sums
def scan_leaves(
    queries: Packed, leaves: Leaves, p: float, shortlist: Shortlist, spare: Array
) -> bool:
    """Settle each query's list, unless the room runs out."""
    queries, leaves, shortlist, spare = borrowed((queries, leaves, shortlist, spare))
    for q in range(len(queries.numbers)):
        open_share(shortlist, q, 0.0)
    for leaf in range(len(leaves.values)):
        for q in range(len(queries.numbers)):
            if not has_room(shortlist.lists[q]):
                return False
            visit_leaf(queries, q, leaves, leaf, p, shortlist, spare)
    for q in range(len(queries.numbers)):
        settle(shortlist, q)
    return True


@compiled_sums
def scan_products(
    queries: Array,
    X: Array,
    columns: Array,
    frame: Frame,
    shortlist: Shortlist,
    spare: tuple[Array, Array],
) -> bool:
    """The same for Euclidean distance, from bounds. Only what they leave is measured exactly."""
    queries, X, columns, frame, shortlist, spare = borrowed(
        (queries, X, columns, frame, shortlist, spare)
    )
    points, bounds = spare
    for q in range(len(queries)):
        write_point(queries, q, frame, points, q)
        open_share(shortlist, q, slack_of(points[q, queries.shape[1] + 1], frame))
    for block in range(len(columns)):
        for first in range(0, len(queries), TILE):
            multiply(points, first, columns, block, bounds)
            for q in range(first, min(first + TILE, len(queries))):
                own = shortlist.lists[q]
                for part in range(0, BLOCK, MOST_OFFERED):
                    point, at = block * BLOCK + part, (q - first) * BLOCK + part
                    within = as_bits(load(bounds, (at,), MOST_OFFERED) <= own.limit)
                    if within:
                        if len(X) - point < MOST_OFFERED:  # The last block is padded.
                            within &= (1 << max(len(X) - point, 0)) - 1
                        if not has_room(own):
                            return False
                        offer(shortlist, own, within, point, bounds, at, frame.stretch)
    for q in range(len(queries)):
        own = shortlist.lists[q]
        lower_limit(shortlist, own, frame.stretch)
        for i in range(own.start, own.end):
            shortlist.sums[i] = squared_sum(queries, q, X, shortlist.points[i])
        settle(shortlist, q)
    return True
