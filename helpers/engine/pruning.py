"""Cost-complexity pruning: a subtree stays only if it repays `alpha` for each extra leaf."""

import heapq

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.engine.cart import GAIN_TOLERANCE, Tree
from helpers.engine.compiled import compiled


def leaf_costs(nodes: Array) -> Array:
    """Each node's impurity, weighted by its share of the rows."""
    return nodes["impurity"] * (nodes["end"] - nodes["start"]) / nodes["end"][0]


@compiled
def weak_branches(left: Array, costs: Array, alpha: float, tolerance: float) -> Array:
    """Which nodes are cheaper as one leaf than as their best subtree, at `alpha` a leaf."""
    best, weak = np.empty(len(left)), np.zeros(len(left), np.bool_)
    for at in range(len(left) - 1, -1, -1):  # Children before their parents.
        best[at] = costs[at] + alpha
        if left[at]:
            as_branch = best[left[at]] + best[left[at] + 1]
            weak[at] = best[at] <= as_branch + tolerance
            best[at] = min(best[at], as_branch)
    return weak


@compiled
def reachable(left: Array) -> Array:
    """Which nodes still hang from the root."""
    reached = np.zeros(len(left), np.bool_)
    reached[0] = True
    for at in range(len(left)):
        if reached[at] and left[at]:
            reached[left[at]] = reached[left[at] + 1] = True
    return reached


@compiled
def smoothed_shares(left: Array, counts: Array, smoothing: float) -> Array:
    """Each node's class shares, with `smoothing` imaginary rows at its parent's shares."""
    shares = np.zeros(counts.shape)  # Until a node's turn, it holds the imaginary rows.
    for at in range(len(left)):
        size = 0.0
        for label in range(counts.shape[1]):
            shares[at, label] += counts[at, label]
            size += shares[at, label]
        for label in range(counts.shape[1]):
            shares[at, label] /= size
            if left[at]:
                shares[left[at], label] = shares[left[at] + 1, label] = (
                    smoothing * shares[at, label]
                )
    return shares


def cut(tree: Tree, max_depth: int | None, alpha: float) -> Tree:
    """The tree cut off at `max_depth`, then pruned. An alpha of 0 prunes nothing."""
    left = tree.nodes["left"].copy()
    if max_depth is not None:
        left[tree.nodes["depth"] >= max_depth] = 0
    if alpha > 0:
        left[weak_branches(left, leaf_costs(tree.nodes), float(alpha), GAIN_TOLERANCE)] = 0
    kept = reachable(left)
    nodes = tree.nodes[kept]
    nodes["left"] = (np.cumsum(kept) - 1)[left[kept]]
    return Tree(nodes, tree.counts[kept], tree.subsets)


def pruning_path(tree: Tree) -> pd.DataFrame:
    """Remove the weakest link again and again: each alpha at which the tree shrinks."""
    left, own = tree.nodes["left"].tolist(), leaf_costs(tree.nodes).tolist()
    below, leaves, parent = own.copy(), [1] * len(left), [-1] * len(left)
    branches = [at for at in reversed(range(len(left))) if left[at]]
    for at in branches:
        below[at] = below[left[at]] + below[left[at] + 1]
        leaves[at] = leaves[left[at]] + leaves[left[at] + 1]
        parent[left[at]] = parent[left[at] + 1] = at

    def strength(at: int) -> float:
        return (own[at] - below[at]) / (leaves[at] - 1)

    path, links = [(0.0, leaves[0], below[0])], sorted((strength(at), at) for at in branches)
    while leaves[0] > 1:
        alpha, at = heapq.heappop(links)
        line = [at]
        while line[-1]:
            line.append(parent[line[-1]])
        if any(leaves[above] == 1 for above in line):
            continue
        if strength(at) > alpha:  # Pruning below it has strengthened this link.
            heapq.heappush(links, (strength(at), at))
            continue
        added, removed = own[at] - below[at], leaves[at] - 1
        for above in line:
            below[above], leaves[above] = below[above] + added, leaves[above] - removed
        alpha = max(alpha, GAIN_TOLERANCE)  # Even a split without gain needs an alpha above 0.
        if len(path) > 1 and alpha - path[-1][0] <= GAIN_TOLERANCE:
            alpha = path.pop()[0]
        path.append((alpha, leaves[0], below[0]))
    return pd.DataFrame(path, columns=["alpha", "leaves", "impurity"])
