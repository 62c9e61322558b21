"""The votes of the neighbours that a search found, or the mean of their values.

Each K has two tallies: one of the rows that are nearer than the K-th, and one of those that are
tied with it, which share the votes that are left.
"""

from collections.abc import Callable, Sequence

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import slices
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.neighbours import NeighbourIndex
from helpers.engine.shortlist import LANES, TIE_TOLERANCE, Shortlist
from helpers.engine.vectors import as_bits, count_bits, load

MOST_TOTALS = 1_000_000  # Held at once, however many classes and values of K there are.
NEARER, TIED = 0, 1
ROWS, VOTES, SLOTS = 0, 1, 2  # Where a tally counts each of these.


@compiled_inner
def count_in(
    tallies: Array, kind: int, j: int, rows: float, votes: float, slot: int, amount: float
) -> None:
    tallies[kind, j, ROWS] += rows
    tallies[kind, j, VOTES] += votes
    tallies[kind, j, np.uint64(SLOTS + slot)] += votes * amount


@compiled_inner
def tally_up(
    found: Shortlist,
    q: int,
    held: tuple[Array, Array, Array],
    root: float,
    edges: Array,
    tallies: Array,
) -> None:
    """Count each of query q's neighbours where it is tied, and at the first K where it is nearer.

    For the j-th K, sums from edges[0, j] to edges[1, j] are tied. Votes are weighted by distance
    unless `root` is 0.
    """
    labels, slots, amounts = held
    for i in range(found.starts[q], found.starts[q + 1]):
        value, rows, label = found.sums[i], found.rows[i], np.uint64(labels[found.points[i]])
        votes = rows
        if root and value > 0:  # If the closest is at 0, exact matches alone vote.
            votes *= found.nearest[q, 0] ** root / value**root
        first_nearer = first_tied = 0
        for j in range(0, edges.shape[1], LANES):
            first_nearer += count_bits(as_bits(load(edges, (0, j), LANES) <= value))
            first_tied += count_bits(as_bits(load(edges, (1, j), LANES) < value))
        count_in(tallies, NEARER, first_nearer, rows, votes, slots[label], amounts[label])
        for j in range(first_tied, first_nearer):
            count_in(tallies, TIED, j, rows, votes, slots[label], amounts[label])


@compiled
def average(
    found: Shortlist,
    held: tuple[Array, Array, Array],
    ks: Array,
    p: float,
    by_distance: bool,
    edges: Array,
    tallies: Array,
    means: Array,
) -> None:
    """Set means[j, slot, query] to the vote-weighted mean of the ks[j] nearest. `ks` must rise.

    `held` is each point's label, and for each label a slot and the amount that it puts there.
    """
    found, held, edges, tallies = borrowed((found, held, edges, tallies))
    below, above = (1 - TIE_TOLERANCE) ** p, found.margin
    for q in range(len(found.nearest)):
        for j in range(len(ks)):
            kth = found.nearest[q, ks[j] - 1]
            edges[0, j], edges[1, j] = kth * below, kth * above
        tallies.fill(0.0)
        tally_up(found, q, held, 1 / p if by_distance else 0.0, edges, tallies)
        for j in range(len(ks)):
            nearer, tied = tallies[NEARER, j], tallies[TIED, j]
            share = (ks[j] - nearer[ROWS]) / tied[ROWS]
            votes = nearer[VOTES] + share * tied[VOTES]
            for slot in range(means.shape[1]):
                means[j, slot, q] = (nearer[SLOTS + slot] + share * tied[SLOTS + slot]) / votes
            for i in range(len(nearer)):  # They are nearer than the next K-th too.
                tallies[NEARER, j + 1, i] += nearer[i]


def neighbour_means(
    index: NeighbourIndex,
    X: Array,
    ks: Sequence[int],
    slots: Array,
    amounts: Array,
    by_distance: bool = False,
    keep: Callable[[Array], Array] = np.asarray,
) -> Array:
    """`average` for all of X from one search: shape (rows, ks, slots). Slots are per label.

    `keep` can reduce the last axis piece by piece, so that the whole is never in memory.
    """
    width, rising, held = slots.max() + 1, sorted(ks), (index.labels, slots, amounts)

    def summarise(found: Shortlist) -> Array:
        found.nearest.sort()
        queries, pieces = len(found.nearest), []
        for part in slices(len(ks), 1 + MOST_TOTALS // (queries * width)):
            some_ks = np.array(rising[part], np.int64)
            edges = np.full((2, -(-len(some_ks) // LANES) * LANES), np.inf)
            tallies = np.empty((2, len(some_ks) + 1, SLOTS + width))
            # With the queries last in memory, NumPy compares a few slots many times faster.
            means = np.empty((len(some_ks), width, queries))
            average(found, held, some_ks, index.p, by_distance, edges, tallies, means)
            pieces.append(keep(means.transpose(2, 0, 1)))
        return np.concatenate(pieces, axis=1)

    results = index.answer(X, rising[-1], summarise)
    return results if list(ks) == rising else results[:, np.searchsorted(rising, ks)]
