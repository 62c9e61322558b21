"""The votes of the neighbours that a search found, or the mean of their values."""

from collections.abc import Callable, Sequence

import numpy as np

from helpers.core.checks import Array
from helpers.core.chunks import slices
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.neighbours import TIE_TOLERANCE, NeighbourIndex, Neighbours

MOST_TOTALS = 1_000_000  # Held at once, however many classes and values of K there are.


@compiled_inner
def share_votes(
    distances: Array, counts: Array, k: int, below: float, above: float, votes: Array
) -> None:
    """Share k votes among neighbours. Neighbour i stands for counts[i] identical rows.

    Distances from `below` to `above` are tied with the K-th. The products avoid branches.
    """
    nearer, tied = 0, 0
    for i in range(len(distances)):
        nearer += counts[i] * (distances[i] < below)
        tied += counts[i] * ((distances[i] >= below) & (distances[i] <= above))
    share = (k - nearer) / tied  # Rows at the K-th distance split the votes that are left.
    for i in range(len(distances)):
        votes[i] = counts[i] * (1.0 if distances[i] < below else share) * (distances[i] <= above)


@compiled_inner
def weigh_by_distance(distances: Array, closest: float, votes: Array) -> None:
    """Weigh votes in proportion to 1 / distance. If `closest` is 0, exact matches alone vote."""
    for i in range(len(distances)):
        if distances[i] > 0:
            votes[i] *= closest / distances[i]


@compiled
def average(
    found: Neighbours,
    counts: Array,
    slots: Array,
    amounts: Array,
    ks: Array,
    by_distance: bool,
    tolerance: float,
    totals: Array,
) -> None:
    """Set totals[query, k] to the vote-weighted mean of the neighbours.

    Neighbour i holds amounts[i] in slots[i]: 1 in its class, or a value to be averaged.
    """
    found, counts = borrowed((found, counts))
    votes = np.empty(len(found.distances))
    for q in range(len(totals)):
        start, end = found.starts[q], found.starts[q + 1]
        distances, own_counts, own = found.distances[start:end], counts[start:end], votes[start:end]
        for j in range(len(ks)):
            kth = found.nearest[q, ks[j] - 1]
            below, above = kth * (1 - tolerance), kth * (1 + tolerance)
            share_votes(distances, own_counts, ks[j], below, above, own)
            if by_distance:
                weigh_by_distance(distances, found.nearest[q, 0], own)
            cast = 0.0
            for i in range(end - start):
                if own[i]:
                    totals[q, j, slots[start + i]] += own[i] * amounts[start + i]
                    cast += own[i]
            for slot in range(totals.shape[2]):
                totals[q, j, slot] /= cast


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
    width, all_ks = slots.max() + 1, np.array(ks, np.int64)

    def summarise(found: Neighbours) -> Array:
        labels, counts = index.labels[found.points], index.counts[found.points]
        held, queries, pieces = (slots[labels], amounts[labels]), len(found.nearest), []
        for part in slices(len(ks), 1 + MOST_TOTALS // (queries * width)):
            totals = np.zeros((queries, len(all_ks[part]), width))
            average(found, counts, *held, all_ks[part], by_distance, TIE_TOLERANCE, totals)
            pieces.append(keep(totals))
        return np.concatenate(pieces, axis=1)

    return index.answer(X, max(ks), summarise)
