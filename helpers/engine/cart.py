"""The loops that grow a classification tree (CART) and send rows down it.

Each column is sorted once. A node owns the same range start:end of every sorted column, and a
split keeps both halves of that range in order, so nothing is sorted again.
"""

from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled, compiled_inner

GINI, ENTROPY = 0, 1
GAIN_TOLERANCE = 1e-12  # Gains this close are equal.
FEW_CATEGORIES = 12  # Up to this many, all their 2,047 divisions can be tried.

NODE = np.dtype(
    [
        ("left", np.int64),  # 0 for a leaf. The right child is left + 1; both follow their parent.
        ("depth", np.int64),
        ("start", np.int64),
        ("end", np.int64),
        ("impurity", np.float64),
        ("column", np.int64),
        ("threshold", np.float64),
        ("gaps_left", np.int64),
        ("subset_start", np.int64),  # A text split sends subsets[subset_start:subset_end] left.
        ("subset_end", np.int64),
    ]
)


class Tree(NamedTuple):
    nodes: Array
    counts: Array  # (nodes, classes): the training rows that reach each node.
    subsets: Array


class Columns(NamedTuple):
    values: Array  # (columns, rows), ascending within each node's range, gaps last.
    rows: Array  # The row that each of those values came from.
    labels: Array
    is_text: Array


class Rules(NamedTuple):
    criterion: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    min_impurity_decrease: float


@compiled_inner
def impurity(counts: Array, size: int, criterion: int) -> float:
    """Gini impurity, or entropy in bits, of `size` rows with these class counts."""
    total = 0.0
    for count in counts:
        if criterion == GINI:
            total += count * (size - count)
        elif count > 0:
            total += count * np.log2(size / count)
    return total / (size * size if criterion == GINI else size)


@compiled_inner
def weighted_impurity(
    left: Array, n_left: int, right: Array, n_right: int, criterion: int
) -> float:
    on_left, on_right = impurity(left, n_left, criterion), impurity(right, n_right, criterion)
    return (n_left * on_left + n_right * on_right) / (n_left + n_right)


@compiled_inner
def midpoint(low: float, high: float) -> float:
    """Halfway between two values, without overflow, and never rounded up to `high`."""
    middle = low / 2 + high / 2
    return middle if middle < high else low


@compiled_inner
def best_cut(
    values: Array, rows: Array, labels: Array, left: Array, right: Array, rules: Rules, best: float
) -> tuple[float, int]:
    """Move sorted rows left one by one. Return the lowest weighted impurity below `best`,
    and how many rows had moved then (0 if none beat it). `left` and `right` are class counts."""
    n_left, n_right, cut = left.sum(), right.sum(), 0
    for i in range(len(values) - 1):
        left[labels[rows[i]]] += 1
        right[labels[rows[i]]] -= 1
        n_left, n_right = n_left + 1, n_right - 1
        if values[i] < values[i + 1] and min(n_left, n_right) >= rules.min_samples_leaf:
            weighted = weighted_impurity(left, n_left, right, n_right, rules.criterion)
            if weighted < best - GAIN_TOLERANCE:
                best, cut = weighted, i + 1
    return best, cut


@compiled_inner
def reset(left: Array, right: Array, counts: Array) -> None:
    for label in range(len(counts)):
        left[label], right[label] = 0, counts[label]


@compiled_inner
def best_threshold(
    values: Array,
    rows: Array,
    labels: Array,
    counts: Array,
    sides: Array,
    rules: Rules,
    best: float,
) -> tuple[float, float, bool]:
    """(weighted impurity, threshold, whether gaps go left). Gaps are +inf, and try both sides."""
    left, right, known = sides[0], sides[1], len(values)
    reset(left, right, counts)
    best, cut = best_cut(values, rows, labels, left, right, rules, best)
    gaps_left = values[-1] < np.inf and 2 * cut > len(values)  # None here: the larger side.
    if values[-1] == np.inf:
        reset(left, right, counts)
        while values[known - 1] == np.inf:
            known -= 1
            left[labels[rows[known]]] += 1
            right[labels[rows[known]]] -= 1
        best, other_cut = best_cut(values[:known], rows[:known], labels, left, right, rules, best)
        if other_cut:
            cut, gaps_left = other_cut, True
    if values[cut] == np.inf:
        return best, np.inf, False
    return best, midpoint(values[cut - 1], values[cut]), gaps_left


@compiled
def best_in_order(
    starts: Array,
    rows: Array,
    labels: Array,
    counts: Array,
    rules: Rules,
    best: float,
    is_left: Array,
) -> float:
    """Order the categories by each class's share in turn, and cut that order like a number.

    Category c has rows[starts[c]:starts[c + 1]]. A cut that beats `best` is written to `is_left`.
    """
    found = len(is_left)
    shares, place = np.empty(found), np.empty(found)
    places, lined_up = np.empty(len(rows)), np.empty_like(rows)
    sides = np.empty((2, len(counts)), np.int64)
    for label in range(1 if len(counts) == 2 else len(counts)):
        if counts[label] == 0:
            continue
        for category in range(found):
            hits = 0
            for i in range(starts[category], starts[category + 1]):
                hits += labels[rows[i]] == label
            shares[category] = hits / (starts[category + 1] - starts[category])
        filled = 0
        for category in np.argsort(shares, kind="mergesort"):
            place[category] = filled
            for i in range(starts[category], starts[category + 1]):
                places[filled], lined_up[filled] = place[category], rows[i]
                filled += 1
        reset(sides[0], sides[1], counts)
        best, cut = best_cut(places, lined_up, labels, sides[0], sides[1], rules, best)
        for category in range(found if cut else 0):
            is_left[category] = place[category] < cut
    return best


@compiled
def best_of_all(
    starts: Array,
    rows: Array,
    labels: Array,
    counts: Array,
    rules: Rules,
    best: float,
    is_left: Array,
) -> float:
    """As `best_in_order`, but for every subset. The last category stays on the right."""
    found, present = len(is_left), np.flatnonzero(counts)
    slot, table = np.zeros(len(counts), np.int64), np.zeros((found, len(present)), np.int64)
    left, right = np.zeros(len(present), np.int64), np.zeros(len(present), np.int64)
    for j in range(len(present)):  # Only the classes that reach this node need a column.
        slot[present[j]], right[j] = j, counts[present[j]]
    for category in range(found):
        for i in range(starts[category], starts[category + 1]):
            table[category, slot[labels[rows[i]]]] += 1
    subset, n_left = 0, 0
    for step in range(1, 1 << (found - 1)):
        moved = 0  # In Gray's order, each subset differs from the last by one category.
        while not step >> moved & 1:
            moved += 1
        subset ^= 1 << moved
        sign = 1 if subset >> moved & 1 else -1
        for j in range(len(present)):
            left[j] += sign * table[moved, j]
            right[j] -= sign * table[moved, j]
        n_left += sign * (starts[moved + 1] - starts[moved])
        if min(n_left, len(rows) - n_left) >= rules.min_samples_leaf:
            weighted = weighted_impurity(left, n_left, right, len(rows) - n_left, rules.criterion)
            if weighted < best - GAIN_TOLERANCE:
                best = weighted
                for category in range(found):
                    is_left[category] = subset >> category & 1
    return best


@compiled
def best_subset(
    codes: Array, rows: Array, labels: Array, counts: Array, rules: Rules, best: float, out: Array
) -> tuple[float, int]:
    """Divide the categories in two, if that can beat the weighted impurity `best`.

    Writes the smaller side's sorted codes to `out`, and returns the impurity and their number.
    """
    starts, found = np.empty(len(codes) + 1, np.int64), 0
    for i in range(len(codes)):
        starts[found] = i
        found += i == 0 or codes[i] != codes[i - 1]
    starts[found] = len(codes)
    starts, is_left = starts[: found + 1], np.zeros(found, np.bool_)
    lowest = best_in_order(starts, rows, labels, counts, rules, best, is_left)
    # With two classes and no rule on leaf size, the best of all subsets is a cut of the order.
    order_suffices = np.count_nonzero(counts) == 2 and rules.min_samples_leaf == 1
    if found <= FEW_CATEGORIES and not order_suffices:
        lowest = best_of_all(starts, rows, labels, counts, rules, lowest, is_left)
    if lowest == best:
        return best, 0
    n_left, size = 0, 0
    for category in range(found):
        n_left += is_left[category] * (starts[category + 1] - starts[category])
    for category in range(found):
        if is_left[category] == (2 * n_left <= len(codes)):
            out[size] = codes[starts[category]]
            size += 1
    return lowest, size


@compiled_inner
def goes_left(value: float, nodes: Array, at: int, subsets: Array) -> bool:
    low, high = nodes[at]["subset_start"], nodes[at]["subset_end"]
    if low == high:
        return value <= nodes[at]["threshold"] if value < np.inf else nodes[at]["gaps_left"] == 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if subsets[middle] <= value else (low, middle)
    return subsets[low] == value


@compiled
def choose_split(
    columns: Columns, tree: Tree, at: int, used: int, rules: Rules, sides: Array
) -> float:
    """Write the best split into node `at`, and return its weighted impurity (inf if none)."""
    node, counts, best = tree.nodes[at], tree.counts[at], np.inf
    for column in range(len(columns.values)):
        values = columns.values[column, node["start"] : node["end"]]
        rows = columns.rows[column, node["start"] : node["end"]]
        if values[0] == values[-1]:
            continue
        threshold, gaps_left, size = np.nan, False, 0
        if columns.is_text[column]:
            weighted, size = best_subset(
                values, rows, columns.labels, counts, rules, best, tree.subsets[used:]
            )
        else:
            weighted, threshold, gaps_left = best_threshold(
                values, rows, columns.labels, counts, sides, rules, best
            )
        if weighted < best:
            best = weighted
            node["column"], node["threshold"], node["gaps_left"] = column, threshold, gaps_left
            node["subset_start"], node["subset_end"] = used, used + size
    return best


@compiled_inner
def partition(values: Array, rows: Array, is_left: Array, spare: Columns) -> None:
    """Move the rows that go left to the front, keeping both sides in order."""
    n_left, n_right = np.uint64(0), np.uint64(0)
    for i in range(len(rows)):
        value, row = values[i], rows[i]
        values[n_left], rows[n_left] = value, row  # Writing both ways is faster than a branch.
        spare.values[0, n_right], spare.rows[0, n_right] = value, row
        n_left += np.uint64(is_left[row])
        n_right += np.uint64(not is_left[row])
    for j in range(n_right):
        values[n_left + j], rows[n_left + j] = spare.values[0, j], spare.rows[0, j]


@compiled_inner
def add_children(
    columns: Columns, tree: Tree, at: int, left: int, is_left: Array, spare: Columns, rules: Rules
) -> None:
    nodes, counts, subsets = tree
    start, end, column = nodes[at]["start"], nodes[at]["end"], nodes[at]["column"]
    middle = start
    for i in range(start, end):
        row = columns.rows[column, i]
        is_left[row] = goes_left(columns.values[column, i], nodes, at, subsets)
        counts[left + (not is_left[row]), columns.labels[row]] += 1
        middle += is_left[row]
    for other in range(len(columns.values)):
        values = columns.values[other, start:end]
        if values[0] != values[-1]:  # A constant column is never looked at again.
            partition(values, columns.rows[other, start:end], is_left, spare)
    nodes[at]["left"] = left
    for child, first, last in ((left, start, middle), (left + 1, middle, end)):
        nodes[child]["start"], nodes[child]["end"] = first, last
        nodes[child]["depth"] = nodes[at]["depth"] + 1
        nodes[child]["impurity"] = impurity(counts[child], last - first, rules.criterion)


@compiled_inner
def may_split(size: int, depth: int, node_impurity: float, rules: Rules) -> bool:
    return node_impurity > 0 and depth < rules.max_depth and size >= rules.min_samples_split


@compiled
def grow(
    columns: Columns, tree: Tree, rules: Rules, at: int, n_nodes: int, used: int, budget: int
) -> tuple[int, int, int, int]:
    """Split nodes in the order of their birth, from `at`, until `budget` rows have been seen.

    Returns the next node, the number of nodes, the used length of `subsets`, and how many rows
    ended in a leaf.
    """
    n_rows, settled = len(columns.labels), 0
    is_left, sides = np.empty(n_rows, np.bool_), np.empty((2, tree.counts.shape[1]), np.int64)
    spare = Columns(
        np.empty((1, n_rows)), np.empty((1, n_rows), np.uint32), columns.labels, is_left
    )
    while at < n_nodes and budget > 0:
        node = tree.nodes[at]
        size, gain = node["end"] - node["start"], -np.inf
        if may_split(size, node["depth"], node["impurity"], rules):
            gain = node["impurity"] - choose_split(columns, tree, at, used, rules, sides)
        if gain * size / n_rows >= rules.min_impurity_decrease - GAIN_TOLERANCE:
            add_children(columns, tree, at, n_nodes, is_left, spare, rules)
            n_nodes, used = n_nodes + 2, node["subset_end"]
        else:
            settled += size
        at, budget = at + 1, budget - size
    return at, n_nodes, used, settled


@compiled
def descend(X: Array, nodes: Array, subsets: Array) -> Array:
    """The leaf that each row reaches."""
    leaves = np.empty(len(X), np.int64)
    for row in range(len(X)):
        at = 0
        while nodes[at]["left"]:
            left = goes_left(X[row, nodes[at]["column"]], nodes, at, subsets)
            at = nodes[at]["left"] + (not left)
        leaves[row] = at
    return leaves
