"""Sort the columns, make room for a tree, and grow it in pieces."""

import numpy as np

from helpers.core.checks import Array, require_room
from helpers.core.chunks import in_parallel, progress, slices
from helpers.engine import cart

CELLS_PER_CALL = 5_000_000  # Growing pauses this often, for the progress bar and Ctrl-C.
MOST_COUNTS = 300_000_000  # One for each class at each node that the tree could have.


def sort_columns(X: Array) -> tuple[Array, Array]:
    values, rows = np.empty(X.shape[::-1]), np.empty(X.shape[::-1], np.uint32)

    def sort(part: slice) -> None:
        for column in range(X.shape[1])[part]:
            unsorted = X[:, column].copy()
            order = unsorted.argsort()
            rows[column], values[column] = order, unsorted[order]

    in_parallel(sort, slices(X.shape[1], 1 + 20_000 // len(X)), "Sorting")
    return values, rows


def grow_tree(
    X: Array, labels: Array, n_classes: int, is_text: Array, rules: cart.Rules
) -> cart.Tree:
    n_rows, totals = len(X), np.bincount(labels, minlength=n_classes)
    columns = cart.Columns(*sort_columns(X), labels.astype(np.uint32), is_text)
    room = min(2 * n_rows, 2 ** min(rules.max_depth + 1, 62))
    what = f"A tree for {n_rows:,} rows in {len(totals):,} classes"
    require_room(room * len(totals), MOST_COUNTS, what, "Set max_depth, or merge rare classes.")
    # A subset names the smaller side, where a row can be at most log2(rows) times.
    subsets = np.empty(n_rows * n_rows.bit_length() if is_text.any() else 0)
    tree = cart.Tree(np.zeros(room, cart.NODE), np.zeros((room, len(totals)), np.int64), subsets)
    tree.counts[0], tree.nodes["end"][0] = totals, n_rows
    tree.nodes["impurity"][0] = cart.impurity(totals, n_rows, rules.criterion)
    at, n_nodes, used, budget = 0, 1, 0, 1 + CELLS_PER_CALL // X.shape[1]
    with progress(n_rows, "Growing") as advance:
        while at < n_nodes:
            at, n_nodes, used, settled = cart.grow(columns, tree, rules, at, n_nodes, used, budget)
            advance(settled)
    return cart.Tree(
        tree.nodes[:n_nodes].copy(), tree.counts[:n_nodes].copy(), subsets[:used].copy()
    )
