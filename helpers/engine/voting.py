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
def narrow(
    distances: Array, counts: Array, voters: Array, count: int, k: int, below: float, above: float
) -> tuple[int, float]:
    """Keep the first `count` voters that are not beyond the K-th distance, in their order.

    Voter i stands for counts[i] identical rows. Those from `below` to `above` are tied with the
    K-th, and split the votes that are left. Returns how many are kept, and a tied row's share.
    """
    kept = nearer = within = 0
    for place in range(count):
        i = voters[np.uint64(kept)] = voters[place]  # Writing every one beats a branch.
        kept += distances[i] <= above
        nearer += counts[i] * (distances[i] < below)
        within += counts[i] * (distances[i] <= above)
    return kept, (k - nearer) / (within - nearer)


@compiled
def average(
    found: Neighbours,
    counts: Array,
    slots: Array,
    amounts: Array,
    ks: Array,
    largest_first: Array,
    by_distance: bool,
    totals: Array,
) -> None:
    """Set totals[k, slot, query] to the vote-weighted mean of the neighbours.

    Neighbour i holds amounts[i] in slots[i]: 1 in its class, or a value to be averaged.
    """
    distances, counts = borrowed((found.distances, counts))
    voters = np.empty(len(distances), np.uint32)
    for q in range(len(found.nearest)):
        count, closest = found.starts[q + 1] - found.starts[q], found.nearest[q, 0]
        for place in range(count):
            voters[place] = found.starts[q] + place
        for j in largest_first:
            kth, cast = found.nearest[q, ks[j] - 1], 0.0
            below, above = kth * (1 - TIE_TOLERANCE), kth * (1 + TIE_TOLERANCE)
            count, share = narrow(distances, counts, voters, count, ks[j], below, above)
            for place in range(count):
                i = voters[place]
                vote = counts[i] * (1.0 if distances[i] < below else share)
                if by_distance and distances[i] > 0:  # If `closest` is 0, exact matches alone vote.
                    vote *= closest / distances[i]
                totals[j, np.uint64(slots[i]), q] += vote * amounts[i]
                cast += vote
            for slot in range(totals.shape[1]):
                totals[j, slot, q] /= cast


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
            # With the queries last in memory, NumPy compares a few slots many times faster.
            totals = np.zeros((len(all_ks[part]), width, queries))
            largest_first = np.argsort(-all_ks[part])
            average(found, counts, *held, all_ks[part], largest_first, by_distance, totals)
            pieces.append(keep(totals.transpose(2, 0, 1)))
        return np.concatenate(pieces, axis=1)

    return index.answer(X, max(ks), summarise)
