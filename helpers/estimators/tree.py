"""A decision tree for numeric and text columns, with gaps."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.core.base import Classifier, Setting, clone
from helpers.core.checks import (
    Array,
    InputError,
    Labels,
    Table,
    require_choice,
    require_count,
    require_number,
)
from helpers.core.labels import encode_labels
from helpers.core.tables import as_floats, as_frame, as_rows, holds_only_numbers
from helpers.engine import cart, pruning
from helpers.engine.growing import find_leaves, grow_tree
from helpers.estimators import tree_nodes
from helpers.estimators.encoding import CodeBook, code_books
from helpers.estimators.tree_nodes import Column, Node

CRITERIA = {"gini": cart.GINI, "entropy": cart.ENTROPY}


def books_by_place(X: pd.DataFrame | Array) -> dict[int, CodeBook]:
    if holds_only_numbers(X):
        return {}
    return code_books(as_frame(X).set_axis(range(X.shape[1]), axis="columns"))


def as_codes(X: Table, books: dict[int, CodeBook]) -> Array:
    """Numbers as they are, and categories as codes."""
    if books:
        X = as_frame(X)
        for column, book in books.items():
            X.isetitem(column, book.codes(X.iloc[:, column]))
    return as_floats(X, allow_gaps=True)


def class_shares(counts: Array, leaves: Array) -> Array:
    """At these leaves. They are worked out for each node, unless the leaves are fewer."""
    if len(leaves) < len(counts):
        counts, leaves = counts[leaves], np.arange(len(leaves))
    return (counts / counts.sum(axis=1, keepdims=True)).take(leaves, axis=0)


class DecisionTreeClassifier(Classifier):
    """A CART tree. The parameters mean what scikit-learn's do.

    A numeric column splits at a threshold, with its gaps on the better side. A text column
    splits into a subset of categories and the rest, with a gap as one more category. A value
    that a node never saw in training follows the larger branch. Dates are ordered like numbers.

    criterion: "gini" or "entropy".
    max_depth: the most questions on a path, or None for no limit.
    min_samples_split, min_samples_leaf: the fewest rows in a node that splits, and in a leaf, as a
        count or as a share of all rows.
    min_impurity_decrease: the smallest gain, weighted by the node's share of the rows.
    ccp_alpha: the price of a leaf in pruning; 0 prunes nothing.
    """

    _takes_gaps_and_text = True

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
        """Grow the tree on the rows X and their labels y."""
        X = as_rows(X)
        rules = self._rules(len(X))
        classes, labels = encode_labels(X, y)
        books = books_by_place(X)
        is_text = np.array([column in books for column in range(X.shape[1])])
        matrix = as_codes(X, books)
        tree = grow_tree(matrix, labels, len(classes), is_text, rules)
        self.has_gaps_ = np.isnan(matrix).any(axis=0)
        self.tree_ = pruning.cut(tree, None, self.ccp_alpha) if self.ccp_alpha else tree
        self.code_books_, self.classes_, self.class_counts_ = books, classes, np.bincount(labels)
        self._remember_columns(X)
        return self

    def apply(self, X: Table) -> Array:
        """The number of the leaf that each row of X reaches, as `node` takes it."""
        matrix = as_codes(self._match_columns(X), self.code_books_)
        return find_leaves(matrix, self.tree_)

    def predict(self, X: Table) -> Array:
        """The commonest class in the leaf that each row of X reaches."""
        leaves = self.apply(X)
        return self.classes_[self.tree_.nodes["label"][leaves]]

    def predict_proba(self, X: Table) -> Array:
        """The class shares in the leaf that each row of X reaches: shape (rows, classes)."""
        leaves = self.apply(X)
        return class_shares(self.tree_.counts, leaves)

    def node(self, number: int = 0) -> Node:
        """The node with this `number`: its question, rows and answer. The root is 0."""
        self._require_fitted()
        return tree_nodes.read_node(self.tree_, number, self._columns(), self.classes_)

    def nodes(self) -> list[Node]:
        """Every node, level by level."""
        self._require_fitted()
        columns, numbers = self._columns(), range(len(self.tree_.nodes))
        return [tree_nodes.read_node(self.tree_, at, columns, self.classes_) for at in numbers]

    def get_depth(self) -> int:
        """The most questions on any path."""
        self._require_fitted()
        return int(self.tree_.nodes["depth"].max())

    def get_n_leaves(self) -> int:
        """How many leaves the tree has."""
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
        """Each `ccp_alpha` at which the tree for X and y shrinks, with its leaves and impurity."""
        return pruning.pruning_path(clone(self).set_params(ccp_alpha=0.0).fit(X, y).tree_)

    def to_text(self, max_depth: int | None = None) -> str:
        """The tree as indented rules, down to `max_depth`."""
        return tree_nodes.as_rules(self.nodes(), max_depth)

    def explain(self, row: Table) -> str:
        """The path of one `row` through the tree, in words."""
        if isinstance(row, pd.Series):
            row = row.to_frame().T
        frame = self._name_columns(self._match_columns(row))
        if len(frame) != 1:
            raise InputError(f"explain takes one row, not {len(frame)}. Select it with .iloc[[0]].")
        numbers, sides = tree_nodes.path_to(self.tree_, self.apply(frame)[0])
        values = {column.name: frame.iloc[0, i] for i, column in enumerate(self._columns())}
        return tree_nodes.as_story([self.node(number) for number in numbers], sides, values)

    def shared_parameters(self) -> set[str]:
        return {"max_depth", "ccp_alpha"}

    def predict_each(
        self, X: Table, y: Labels, X_new: Table, settings: Sequence[Setting], shares: bool = False
    ) -> Array:
        # One tree is grown as deep as any of the settings, and cut back for each.
        variants = [clone(self).set_params(**setting) for setting in settings]
        depths = [variant._rules(len(X)).max_depth for variant in variants]
        deepest = clone(self).set_params(max_depth=max(depths), ccp_alpha=0.0).fit(X, y)
        matrix = as_codes(deepest._match_columns(X_new), deepest.code_books_)
        predictions = []
        for variant, depth in zip(variants, depths, strict=True):
            tree = pruning.cut(deepest.tree_, depth, variant.ccp_alpha)
            leaves = find_leaves(matrix, tree)
            if shares:
                predictions.append(class_shares(tree.counts, leaves))
            else:
                predictions.append(deepest.classes_[tree.nodes["label"][leaves]])
        return np.array(predictions)

    def _columns(self) -> list[Column]:
        names = self.columns_ or [f"column {i}" for i in range(self.n_features_in_)]
        columns = []
        for i, name in enumerate(names):
            categories = self.code_books_[i].names if i in self.code_books_ else None
            columns.append(Column(name, categories, self.time_types_.get(i), self.has_gaps_[i]))
        return columns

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
