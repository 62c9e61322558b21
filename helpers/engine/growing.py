"""Sort the columns, make room for a tree, grow it in pieces, and send rows down it."""

import numpy as np

from helpers.core.checks import Array, require_room
from helpers.core.chunks import in_parallel, progress, slices
from helpers.core.tables import read_only
from helpers.engine import cart

CELLS_PER_CALL = 5_000_000  # Growing pauses this often, for the progress bar and Ctrl-C.
ROWS_PER_DESCENT = 10_000
MOST_COUNTS = 300_000_000  # One for each class at each node that the tree could have.


def sort_columns(X: Array) -> tuple[Array, Array]:
    values, rows = np.empty(X.shape[::-1]), np.empty(X.shape[::-1], np.uint32)

    def sort(part: slice) -> None:
        for column in range(X.shape[1])[part]:
            unsorted = X[:, column].copy()
            unsorted[np.isnan(unsorted)] = np.inf  # Gaps come last, and equal each other.
            order = unsorted.argsort()
            rows[column], values[column] = order, unsorted[order]

    in_parallel(sort, slices(X.shape[1], 1 + 20_000 // len(X)), "Sorting")
    return values, rows


def impurity_terms(n_rows: int, criterion: int) -> Array:
    counts = np.arange(n_rows + 1.0)
    return counts * (counts if criterion == cart.GINI else np.log2(np.maximum(counts, 1)))


def make_spare(n_rows: int, n_classes: int) -> cart.Spare:
    starts, labels, counts, sizes = np.zeros((4, n_rows + 1), np.int64)
    return cart.Spare(
        left=np.zeros(n_classes, np.int64),
        present=np.empty(n_classes + 1, np.int64),
        values=np.empty(n_rows),
        rows=np.empty(n_rows, np.uint32),
        is_left=np.empty(n_rows, np.bool_),
        tally=cart.Tally(starts, labels, counts, np.empty(n_rows), sizes),
        order=np.empty((2, n_rows + 1), np.int64),
    )


def grow_tree(
    X: Array, labels: Array, n_classes: int, is_text: Array, rules: cart.Rules
) -> cart.Tree:
    n_rows = len(X)
    room = min(2 * n_rows, 2 ** min(rules.max_depth + 1, 62))
    what = f"A tree for {n_rows:,} rows in {n_classes:,} classes"
    require_room(room * n_classes, MOST_COUNTS, what, "Set max_depth, or merge rare classes.")
    terms, spare = impurity_terms(n_rows, rules.criterion), make_spare(n_rows, n_classes)
    columns = cart.Columns(*sort_columns(X), labels.astype(np.uint32), is_text, terms)
    # A subset names the smaller side, where a row can be at most log2(rows) times.
    subsets = np.empty(n_rows * n_rows.bit_length() if is_text.any() else 0)
    tree = cart.Tree(np.zeros(room, cart.NODE), np.zeros((room, n_classes), np.int32), subsets)
    tree.counts[0], tree.nodes["end"][0] = np.bincount(labels, minlength=n_classes), n_rows
    at, n_nodes, used, budget = 0, 1, 0, 1 + CELLS_PER_CALL // X.shape[1]
    with progress(n_rows, "Growing") as advance:
        while at < n_nodes:
            at, n_nodes, used, settled = cart.grow(
                columns, tree, rules, spare, at, n_nodes, used, budget
            )
            advance(settled)
    return cart.Tree(
        tree.nodes[:n_nodes].copy(), tree.counts[:n_nodes].copy(), subsets[:used].copy()
    )


def find_leaves(X: Array, tree: cart.Tree) -> Array:
    """A row is asked for few of its values, so X stays in the layout that it has."""
    X = read_only(np.require(X, requirements=["ALIGNED"]))  # So that fewer versions are compiled.
    places = np.zeros(len(X), np.int64)

    def descend(part: slice) -> None:
        cart.descend(X, tree.nodes, tree.subsets, places, part.start, min(part.stop, len(X)))

    in_parallel(descend, slices(len(X), ROWS_PER_DESCENT), "Predicting")
    return places
