"""A forest: many trees, whose separate mistakes average out."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from helpers.core.base import Classifier, Setting, clone, winners
from helpers.core.checks import Array, Labels, Table, require_count, require_number
from helpers.core.chunks import in_parallel
from helpers.core.labels import encode_labels
from helpers.core.tables import as_rows
from helpers.engine import cart
from helpers.engine.growing import find_leaves, grow_tree
from helpers.engine.pruning import smoothed_shares
from helpers.estimators.tree import as_codes, books_by_place

ROW_SHARE, COLUMN_SHARE = 0.5, 0.85
MOST_ROWS = 40_000  # For one tree.
MOST_COUNTS = 20_000_000  # For all trees' nodes and classes. Small nodes stay whole to keep to it.


class Forest(Classifier):
    """The mean of many trees' class shares. Each tree sees a random part of the rows and columns.

    n_trees: how many.
    smoothing: how many imaginary rows, with its parent's shares, each node gets.
    random_state: the seed of the parts.
    """

    _takes_gaps_and_text = True

    def __init__(self, n_trees: int = 100, smoothing: float = 10, random_state: int = 0) -> None:
        self.n_trees = n_trees
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X: Table, y: Labels) -> Self:
        """Grow the trees on the rows X and their labels y."""
        require_count("n_trees", self.n_trees, 1)
        X = as_rows(X)
        classes, labels = encode_labels(X, y)
        books = books_by_place(X)
        matrix, is_text = as_codes(X, books), np.isin(range(X.shape[1]), list(books))
        n_rows = min(int(np.ceil(ROW_SHARE * len(X))), MOST_ROWS)
        n_columns = int(np.ceil(COLUMN_SHARE * X.shape[1]))
        smallest_split = 2 + 4 * n_rows * len(classes) * self.n_trees // MOST_COUNTS
        rules = cart.Rules(cart.ENTROPY, n_rows, smallest_split, 1, 0.0, few_categories=5)

        def grow(number: int) -> cart.Tree:
            random = np.random.default_rng([self.random_state, number])
            rows = random.choice(len(X), n_rows, replace=False)
            columns = random.choice(X.shape[1], n_columns, replace=False)
            part = matrix[np.ix_(rows, columns)]
            tree = grow_tree(part, labels[rows], len(classes), is_text[columns], rules)
            tree.nodes["column"] = columns[tree.nodes["column"]]
            return tree

        self.trees_ = in_parallel(grow, range(self.n_trees), "Forest")
        self.code_books_, self.classes_, self.class_counts_ = books, classes, np.bincount(labels)
        self._remember_columns(X)
        return self

    def predict(self, X: Table) -> Array:
        """The class with the largest mean share, for each row of X."""
        return self.classes_[winners(self.predict_proba(X), self.class_counts_)]

    def predict_proba(self, X: Table) -> Array:
        """Each class's mean share, for each row of X: shape (rows, classes)."""
        return self._shares(X, [self.smoothing])[0]

    def shared_parameters(self) -> set[str]:
        return {"smoothing"}

    def predict_each(
        self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting], shares: bool = False
    ) -> Array:
        model = clone(self).fit(X, y)
        each = model._shares(X_new, [s.get("smoothing", self.smoothing) for s in settings])
        return each if shares else model.classes_[winners(each, model.class_counts_)]

    def _shares(self, X: Table, smoothings: Sequence[float]) -> Array:
        matrix = as_codes(self._match_columns(X), self.code_books_)
        totals = np.zeros((len(smoothings), len(matrix), len(self.classes_)))
        for smoothing in smoothings:
            require_number("smoothing", smoothing, 0)
        for tree in self.trees_:
            leaves = find_leaves(matrix, tree)
            for total, smoothing in zip(totals, smoothings, strict=True):
                total += smoothed_shares(tree.nodes["left"], tree.counts, float(smoothing))[leaves]
        return totals / len(self.trees_)
