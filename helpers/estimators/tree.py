"""A decision tree for numeric and text columns, with gaps."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.core.base import Classifier, Setting, clone
from helpers.core.checks import Array, Labels, Table, require_choice, require_count, require_number
from helpers.core.labels import encode_labels
from helpers.core.tables import as_frame, as_matrix, as_rows
from helpers.engine import cart, pruning
from helpers.engine.growing import grow_tree
from helpers.estimators import tree_words
from helpers.estimators.encoding import CodeBook, code_books

CRITERIA = {"gini": cart.GINI, "entropy": cart.ENTROPY}


class DecisionTreeClassifier(Classifier):
    """A CART tree. The parameters mean what scikit-learn's do.

    A numeric column splits at a threshold, with its gaps on the better side. A text column
    splits into a subset of categories and the rest, with a gap as one more category. A value
    that a node never saw in training follows the larger branch.
    """

    def __init__(
        self,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int | float = 2,
        min_samples_leaf: int | float = 1,
        min_impurity_decrease: float = 0.0,
        ccp_alpha: float = 0.0,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.ccp_alpha = ccp_alpha

    def fit(self, X: Table, y: Labels) -> Self:
        X = as_rows(X)
        rules = self._rules(len(X))
        classes, labels = encode_labels(X, y)
        numeric = isinstance(X, np.ndarray) and X.dtype.kind in "biuf"
        books = {} if numeric else code_books(as_frame(X).set_axis(range(X.shape[1]), axis=1))
        is_text = np.array([column in books for column in range(X.shape[1])])
        matrix = self._as_codes(X, books)
        tree = grow_tree(matrix, labels, is_text, rules)
        self.has_gaps_ = np.isinf(matrix).any(axis=0)
        self.tree_ = pruning.cut(tree, None, self.ccp_alpha) if self.ccp_alpha else tree
        self.code_books_, self.classes_, self.class_counts_ = books, classes, tree.counts[0]
        self._remember_columns(X)
        return self

    def apply(self, X: Table) -> Array:
        """The number of the leaf that each row reaches."""
        matrix = self._as_codes(self._match_columns(X), self.code_books_)
        return cart.descend(matrix, self.tree_.nodes, self.tree_.subsets)

    def predict_proba(self, X: Table) -> Array:
        """The class shares of the training rows in each row's leaf: shape (rows, classes)."""
        leaves = self.apply(X)
        counts = self.tree_.counts[leaves]
        return counts / counts.sum(axis=1, keepdims=True)

    def get_depth(self) -> int:
        self._require_fitted()
        return int(self.tree_.nodes["depth"].max())

    def get_n_leaves(self) -> int:
        self._require_fitted()
        return (len(self.tree_.nodes) + 1) // 2

    @property
    def feature_importances_(self) -> Array:
        """Each column's share of the impurity that the splits removed."""
        self._require_fitted()
        nodes, costs = self.tree_.nodes, pruning.leaf_costs(self.tree_.nodes)
        splits = np.flatnonzero(nodes["left"])
        gains = costs[splits] - costs[nodes["left"][splits]] - costs[nodes["left"][splits] + 1]
        totals = np.bincount(nodes["column"][splits], gains.clip(0), self.n_features_in_)
        return totals / (totals.sum() or 1.0)

    def pruning_path(self, X: Table, y: Labels) -> pd.DataFrame:
        """Each `ccp_alpha` at which the tree grown on X shrinks, with its leaves and impurity."""
        return pruning.pruning_path(clone(self).set_params(ccp_alpha=0.0).fit(X, y).tree_)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented rules."""
        self._require_fitted()
        return tree_words.as_rules(self, max_depth)

    def explain(self, row: Table) -> str:
        """One row's path through the tree, in words."""
        return tree_words.explain(self, row.to_frame().T if isinstance(row, pd.Series) else row)

    def shared_parameters(self) -> set[str]:
        return {"max_depth", "ccp_alpha"}

    def predict_each(self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting]) -> Array:
        """Grow one tree as deep as any setting needs, and cut it back for each."""
        depths = [self.set_params(**setting)._rules(len(X)).max_depth for setting in settings]
        alphas = [setting.get("ccp_alpha", self.ccp_alpha) for setting in settings]
        self.set_params(max_depth=max(depths), ccp_alpha=0.0).fit(X, y)
        matrix = self._as_codes(self._match_columns(X_new), self.code_books_)
        trees = (pruning.cut(self.tree_, *limits) for limits in zip(depths, alphas, strict=True))
        return np.array(
            [
                self._winners(counts)[cart.descend(matrix, nodes, sets)]
                for nodes, counts, sets in trees
            ]
        )

    def _rules(self, n_rows: int) -> cart.Rules:
        def size(name: str, value: Any, least: int) -> int:
            if isinstance(value, float) and 0 < value <= 1:  # A share of the rows.
                return max(least, int(np.ceil(value * n_rows)))
            require_count(name, value, least)
            return int(value)

        require_choice("criterion", self.criterion, CRITERIA)
        require_number("min_impurity_decrease", self.min_impurity_decrease, 0)
        require_number("ccp_alpha", self.ccp_alpha, 0)
        depth = n_rows if self.max_depth is None else self.max_depth
        require_count("max_depth", depth, 1)
        return cart.Rules(
            CRITERIA[self.criterion],
            int(depth),
            size("min_samples_split", self.min_samples_split, 2),
            size("min_samples_leaf", self.min_samples_leaf, 1),
            float(self.min_impurity_decrease),
        )

    @staticmethod
    def _as_codes(X: Table, books: dict[int, CodeBook]) -> Array:
        """Numbers as they are, categories as codes, and numeric gaps as +inf, which sorts last."""
        if books:
            X = as_frame(X)
            for column, book in books.items():
                X.isetitem(column, book.codes(X.iloc[:, column]))
        matrix = as_matrix(X, allow_gaps=True)
        gaps = np.isnan(matrix)
        return np.where(gaps, np.inf, matrix) if gaps.any() else matrix
