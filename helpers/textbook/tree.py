"""A decision tree (CART): ask the question that leaves the purest groups, then do so in each.

A node is a dictionary. Its "counts" are its training rows of each class. Unless it is a leaf, it
asks whether a row's value in "column" is at most "threshold", and has the nodes "yes" and "no".
"""

from collections.abc import Callable

import numpy as np


def gini(y: np.ndarray) -> float:
    """The chance that two labels drawn from y, with replacement, differ."""
    shares = np.bincount(y) / len(y)
    return (shares * (1 - shares)).sum()


def entropy(y: np.ndarray) -> float:
    """The average surprise of a label drawn from y, in bits."""
    shares = np.bincount(y) / len(y)
    shares = shares[shares > 0]  # A class that is absent adds nothing.
    return (shares * np.log2(1 / shares)).sum()


def weighted_impurity(y: np.ndarray, yes: np.ndarray, impurity: Callable) -> float:
    """The impurity of the labels y where yes is True, and of the rest, weighted by their sizes."""
    return yes.mean() * impurity(y[yes]) + (~yes).mean() * impurity(y[~yes])


def thresholds(values: np.ndarray) -> np.ndarray:
    """The midpoints between neighbouring values."""
    distinct = np.unique(values)
    return (distinct[:-1] + distinct[1:]) / 2


def best_split(
    X: np.ndarray, y: np.ndarray, impurity: Callable = gini, min_samples_leaf: int = 1
) -> tuple[int, float] | None:
    """The column of X and the threshold that leave y the lowest impurity, if any is allowed."""
    lowest, best = np.inf, None
    for column in range(X.shape[1]):
        for threshold in thresholds(X[:, column]):
            yes = X[:, column] <= threshold
            if min(yes.sum(), (~yes).sum()) < min_samples_leaf:
                continue
            result = weighted_impurity(y, yes, impurity)
            if result < lowest - 1e-12:  # A tie, but for rounding errors, stays with the first.
                lowest, best = result, (column, float(threshold))
    return best


def grow(
    X: np.ndarray,
    y: np.ndarray,
    impurity: Callable = gini,
    max_depth: int | None = None,
    min_samples_leaf: int = 1,
    min_impurity_decrease: float = 0.0,
    depth: int = 0,
    share: float = 1.0,
) -> dict:
    """The node for the rows X and labels y, at this depth and with this share of all rows."""
    # 1. Make a leaf. It stays one if it is pure, or as deep as is allowed.
    node: dict = {"counts": np.bincount(y)}
    if len(np.unique(y)) == 1 or depth == max_depth:
        return node
    # 2. Find the best split. Stop if none leaves enough rows on each side, or it gains too little.
    split = best_split(X, y, impurity, min_samples_leaf)
    if split is None:
        return node
    column, threshold = split
    yes = X[:, column] <= threshold
    gain = impurity(y) - weighted_impurity(y, yes, impurity)
    if share * gain < min_impurity_decrease - 1e-12:
        return node
    # 3. Send the rows to two new nodes, and treat each of them in the same way.
    node["column"], node["threshold"] = column, threshold
    rules = impurity, max_depth, min_samples_leaf, min_impurity_decrease
    node["yes"] = grow(X[yes], y[yes], *rules, depth + 1, share * yes.mean())
    node["no"] = grow(X[~yes], y[~yes], *rules, depth + 1, share * (~yes).mean())
    return node


def classify(root: dict, row: np.ndarray) -> int:
    """Follow the questions from the root, and answer with the commonest class in the row's leaf."""
    node = root
    while "column" in node:
        node = node["yes"] if row[node["column"]] <= node["threshold"] else node["no"]
    # A tie goes to the class that is commoner at the root, then to the first.
    leaders = np.flatnonzero(node["counts"] == node["counts"].max())
    sizes_at_root = root["counts"][leaders]
    return int(leaders[sizes_at_root.argmax()])


def outline(node: dict, names: list[str], indent: str = "") -> str:
    """A node and all below it as text, with the columns' names. Each level has a deeper indent."""
    if "column" not in node:
        sizes = [f"{n} of class {label}" for label, n in enumerate(node["counts"]) if n > 0]
        return "leaf with " + " and ".join(sizes)
    deeper = indent + "    "
    return (
        f"{names[node['column']]} <= {node['threshold']:g}?\n"
        f"{deeper}yes: {outline(node['yes'], names, deeper)}\n"
        f"{deeper}no:  {outline(node['no'], names, deeper)}"
    )
