"""The loops that grow a classification tree (CART) and send rows down it.

Each column is sorted once. A node owns the same range start:end of every sorted column, and a
split keeps both halves of that range in order, so nothing is sorted again. An impurity is a sum
of one term for each class, so moving a row across a cut changes two terms, however many classes.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner
from helpers.engine.sorting import sort_by

GINI, ENTROPY = 0, 1
GAIN_TOLERANCE = 1e-12  # Gains this close are equal.
TOGETHER = 32
ONE = np.uint64(1)  # Places without a sign spare the test for a negative index.

NODE = np.dtype(
    [
        ("left", np.int64),  # 0 for a leaf. The right child is left + 1; both follow their parent.
        ("depth", np.int64),
        ("start", np.int64),
        ("end", np.int64),
        ("impurity", np.float64),
        ("label", np.int64),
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
    terms: Array  # For each count c, its term in the impurity: c² for Gini, c log₂ c for entropy.


class Rules(NamedTuple):
    criterion: int
    max_depth: int
    min_samples_split: int
    min_samples_leaf: int
    min_impurity_decrease: float
    few_categories: int = 12  # Up to this many, all their 2,047 divisions are tried.


class Tally(NamedTuple):
    """A text column within one node: the classes that each category has, and how often."""

    starts: Array  # Category c has the entries starts[c]:starts[c + 1].
    labels: Array
    counts: Array
    codes: Array  # For each category.
    sizes: Array


class Spare(NamedTuple):
    """Room to work in, so that no node has to ask for memory."""

    left: Array  # A count for each class. It is all zeros between uses.
    present: Array  # The classes of the node in hand.
    values: Array  # This and the rest have a place for each row.
    rows: Array
    is_left: Array
    tally: Tally
    order: Array  # (2, rows), of categories.


@compiled_inner
def cost(total: float, size: int, own_term: float, criterion: int) -> float:
    """The impurity of `size` rows, times `size`. `total` is the sum of their classes' terms."""
    return size - total / size if criterion == GINI else own_term - total


@compiled_inner
def midpoint(low: float, high: float) -> float:
    """Halfway between two values, without overflow, and never rounded up to `high`."""
    middle = low / 2 + high / 2
    return middle if middle < high else low


@compiled_inner
def best_cut(
    columns: Columns,
    column: int,
    start: int,
    gaps: int,
    end: int,
    counts: Array,
    left: Array,
    total: float,
    rules: Rules,
    best: float,
) -> tuple[float, int]:
    """Move the rows gaps:end left at once, then the sorted rows start:gaps one by one.

    Returns the lowest cost below `best`, and the first place right of that cut (0 if none).
    """
    values, rows, labels, terms = columns.values, columns.rows, columns.labels, columns.terms
    size, n_gaps, cut = end - start, end - gaps, 0
    on_left, on_right, bar = 0.0, total, best - GAIN_TOLERANCE * size
    for moved in range(1, size):
        at = np.uint64(gaps + moved - 1 if moved <= n_gaps else start + moved - 1 - n_gaps)
        label = labels[rows[column, at]]
        here, there = np.uint64(left[label]), np.uint64(counts[label] - left[label])
        left[label] += 1
        on_left += terms[here + ONE] - terms[here]
        on_right -= terms[there] - terms[there - ONE]
        both = cost(on_left, moved, terms[np.uint64(moved)], rules.criterion)
        both += cost(on_right, size - moved, terms[np.uint64(size - moved)], rules.criterion)
        may_cut = moved > n_gaps and min(moved, size - moved) >= rules.min_samples_leaf
        if both < bar and may_cut and values[column, at] < values[column, at + ONE]:
            best, bar, cut = both, both - GAIN_TOLERANCE * size, start + moved - n_gaps
    return best, cut


@compiled_inner
def clear(left: Array, present: Array, n_present: int) -> None:
    for j in range(n_present):
        left[present[j]] = 0


@compiled_inner
def make_tally(columns: Columns, column: int, start: int, end: int, spare: Spare) -> int:
    """Fill `spare.tally`, and return the number of categories."""
    tally, seen, found, entries, first = spare.tally, spare.left, 0, 0, start
    for i in range(start, end):
        label = columns.labels[columns.rows[column, i]]
        tally.labels[entries] = label
        entries += seen[label] == 0
        seen[label] += 1
        if i + 1 == end or columns.values[column, i + 1] != columns.values[column, i]:
            for entry in range(tally.starts[found], entries):
                tally.counts[entry] = seen[tally.labels[entry]]
                seen[tally.labels[entry]] = 0
            tally.codes[found], tally.sizes[found] = columns.values[column, i], i + 1 - first
            found, first = found + 1, i + 1
            tally.starts[found] = entries
    return found


@compiled_inner
def order_by_share(label: int, found: int, spare: Spare) -> None:
    """Put the categories in spare.order[0], by their share of a class, and else by their codes."""
    tally, shares, order, without, held = spare.tally, spare.values, spare.order, 0, 0
    for category in range(found):
        hits = 0
        for entry in range(tally.starts[category], tally.starts[category + 1]):
            hits += tally.counts[entry] * (tally.labels[entry] == label)
        shares[category] = hits / tally.sizes[category]
        order[0, without], order[1, held] = category, category
        without, held = without + (hits == 0), held + (hits > 0)
    sort_by(shares, order[1], held)
    for i in range(held):
        order[0, without + i] = order[1, i]


@compiled_inner
def best_in_order(
    found: int,
    size: int,
    counts: Array,
    total: float,
    terms: Array,
    rules: Rules,
    best: float,
    spare: Spare,
) -> float:
    """Cut spare.order[0] like a number. A cut that beats `best` is written to `spare.is_left`."""
    tally, left, moved, cut, on_left, on_right = spare.tally, spare.left, 0, 0, 0.0, total
    for place in range(found - 1):
        category = spare.order[0, place]
        for entry in range(tally.starts[category], tally.starts[category + 1]):
            label, count = tally.labels[entry], tally.counts[entry]
            here, there = left[label], counts[label] - left[label]
            left[label] += count
            on_left += terms[here + count] - terms[here]
            on_right -= terms[there] - terms[there - count]
        moved += tally.sizes[category]
        both = cost(on_left, moved, terms[moved], rules.criterion)
        both += cost(on_right, size - moved, terms[size - moved], rules.criterion)
        if (
            both < best - GAIN_TOLERANCE * size
            and min(moved, size - moved) >= rules.min_samples_leaf
        ):
            best, cut = both, place + 1
    for place in range(found if cut else 0):
        spare.is_left[spare.order[0, place]] = place < cut
    return best


@compiled_inner
def best_of_all(
    found: int,
    size: int,
    counts: Array,
    n_present: int,
    terms: Array,
    rules: Rules,
    best: float,
    spare: Spare,
) -> float:
    """As `best_in_order`, but for every subset. The last category stays on the right."""
    tally, left, subset, moved = spare.tally, spare.left, 0, 0
    for step in range(1, 1 << (found - 1)):
        category = 0  # In Gray's order, each subset differs from the last by one category.
        while not step >> category & 1:
            category += 1
        subset ^= 1 << category
        sign = 1 if subset >> category & 1 else -1
        for entry in range(tally.starts[category], tally.starts[category + 1]):
            left[tally.labels[entry]] += sign * tally.counts[entry]
        moved += sign * tally.sizes[category]
        on_left = on_right = 0.0
        for j in range(n_present):
            on_left += terms[left[spare.present[j]]]
            on_right += terms[counts[spare.present[j]] - left[spare.present[j]]]
        both = cost(on_left, moved, terms[moved], rules.criterion)
        both += cost(on_right, size - moved, terms[size - moved], rules.criterion)
        if (
            both < best - GAIN_TOLERANCE * size
            and min(moved, size - moved) >= rules.min_samples_leaf
        ):
            best = both
            for other in range(found):
                spare.is_left[other] = subset >> other & 1
    return best


@compiled_inner
def write_subset(found: int, size: int, spare: Spare, subsets: Array, used: int) -> int:
    """Add the sorted codes of the split's smaller side to `subsets`. Return where they end."""
    moved = 0
    for category in range(found):
        moved += spare.is_left[category] * spare.tally.sizes[category]
    for category in range(found):
        if spare.is_left[category] == (2 * moved <= size):
            subsets[used] = spare.tally.codes[category]
            used += 1
    return used


@compiled_inner
def choose_split(
    columns: Columns, tree: Tree, at: int, used: int, rules: Rules, spare: Spare
) -> float:
    """Write the best split into node `at`, and return its cost (inf if there is none)."""
    node, counts, values, terms = tree.nodes[at], tree.counts[at], columns.values, columns.terms
    start, end, left, present = node["start"], node["end"], spare.left, spare.present
    size, best, total, n_present = end - start, np.inf, 0.0, 0
    for label in range(len(counts)):
        present[n_present], total = label, total + terms[counts[label]]
        n_present += counts[label] > 0
    for column in range(len(values)):
        if values[column, start] == values[column, end - 1]:
            continue
        if columns.is_text[column]:
            found, lowest = make_tally(columns, column, start, end, spare), best
            for j in range(1 if len(counts) == 2 else n_present):
                order_by_share(present[j], found, spare)
                lowest = best_in_order(found, size, counts, total, terms, rules, lowest, spare)
                clear(left, present, n_present)
            # With two classes and no rule on leaf size, the best subset is a cut of the order.
            if found <= rules.few_categories and (n_present > 2 or rules.min_samples_leaf > 1):
                lowest = best_of_all(found, size, counts, n_present, terms, rules, lowest, spare)
                clear(left, present, n_present)
            if lowest < best:
                best, node["column"], node["subset_start"] = lowest, column, used
                node["subset_end"] = write_subset(found, size, spare, tree.subsets, used)
            continue
        known = end  # Gaps are +inf. They try the right side, then the left.
        while values[column, known - 1] == np.inf:
            known -= 1
        for side in range(1 if known == end else 2):
            gaps = known if side else end
            best, cut = best_cut(
                columns, column, start, gaps, end, counts, left, total, rules, best
            )
            clear(left, present, n_present)
            if cut:
                low, high = values[column, cut - 1], values[column, cut]
                node["column"], node["subset_start"], node["subset_end"] = column, used, used
                node["threshold"] = midpoint(low, high) if high < np.inf else np.inf
                # Gaps that this node never saw will take the larger side.
                node["gaps_left"] = side == 1 if known < end else 2 * (cut - start) > size
    return best


@compiled_inner
def goes_left(value: float, node: Any, subsets: Array) -> bool:
    low, high = node["subset_start"], node["subset_end"]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if subsets[middle] <= value else (low, middle)
    if low < high:
        return subsets[low] == value
    return value <= node["threshold"] if value < np.inf else node["gaps_left"] == 1


@compiled_inner
def partition(columns: Columns, column: int, start: int, end: int, spare: Spare) -> None:
    """Move the rows that go left to the front, keeping both sides in order."""
    values, rows, front, n_right = columns.values, columns.rows, np.uint64(start), np.uint64(0)
    for i in range(np.uint64(start), np.uint64(end)):
        value, row = values[column, i], rows[column, i]
        values[column, front], rows[column, front] = value, row  # Writing both ways beats a branch.
        spare.values[n_right], spare.rows[n_right] = value, row
        front += np.uint64(spare.is_left[row])
        n_right += np.uint64(not spare.is_left[row])
    for j in range(n_right):
        values[column, front + j], rows[column, front + j] = spare.values[j], spare.rows[j]


@compiled_inner
def describe(tree: Tree, at: int, terms: Array, criterion: int) -> None:
    """A node's impurity and its class. A tie goes to the commoner class, then to the first."""
    node, counts, total, winner = tree.nodes[at], tree.counts, 0.0, 0
    for label in range(counts.shape[1]):
        total += terms[counts[at, label]]
        lead = counts[at, label] - counts[at, winner]
        if lead > 0 or (lead == 0 and counts[at, label] and counts[0, label] > counts[0, winner]):
            winner = label
    size = node["end"] - node["start"]
    node["impurity"], node["label"] = cost(total, size, terms[size], criterion) / size, winner


@compiled_inner
def add_children(columns: Columns, tree: Tree, at: int, left: int, spare: Spare) -> None:
    node, values = tree.nodes[at], columns.values
    start, end, middle = node["start"], node["end"], node["start"]
    for i in range(start, end):
        row = columns.rows[node["column"], i]
        spare.is_left[row] = goes_left(values[node["column"], i], node, tree.subsets)
        tree.counts[left + (not spare.is_left[row]), columns.labels[row]] += 1
        middle += spare.is_left[row]
    for column in range(len(values)):
        if values[column, start] != values[column, end - 1]:  # A constant is never read again.
            partition(columns, column, start, end, spare)
    node["left"], first, second = left, tree.nodes[left], tree.nodes[left + 1]
    first["start"], first["end"], second["start"], second["end"] = start, middle, middle, end
    first["depth"] = second["depth"] = node["depth"] + 1


@compiled
def grow(
    columns: Columns,
    tree: Tree,
    rules: Rules,
    spare: Spare,
    at: int,
    n_nodes: int,
    used: int,
    budget: int,
) -> tuple[int, int, int, int]:
    """Split nodes in the order of their birth, from `at`, until `budget` rows have been seen.

    Returns the next node, the number of nodes, the used length of `subsets`, and how many rows
    ended in a leaf.
    """
    columns, tree, spare = borrowed((columns, tree, spare))
    n_rows, settled = len(columns.labels), 0
    while at < n_nodes and budget > 0:
        describe(tree, at, columns.terms, rules.criterion)
        node = tree.nodes[at]
        size, gain = node["end"] - node["start"], -np.inf
        is_mixed = tree.counts[at, node["label"]] < size
        if is_mixed and node["depth"] < rules.max_depth and size >= rules.min_samples_split:
            gain = size * node["impurity"] - choose_split(columns, tree, at, used, rules, spare)
        if gain / n_rows >= rules.min_impurity_decrease - GAIN_TOLERANCE:
            add_children(columns, tree, at, n_nodes, spare)
            n_nodes, used = n_nodes + 2, node["subset_end"]
        else:
            settled += size
        at, budget = at + 1, budget - size
    return at, n_nodes, used, settled


@compiled
def descend(X: Array, nodes: Array, subsets: Array, places: Array, start: int, end: int) -> None:
    """Move these rows' places down to their leaves, in groups, so that waits for memory overlap."""
    X, nodes, subsets, places = borrowed((X, nodes, subsets, places))
    for first in range(start, end, TOGETHER):
        moving = True
        while moving:
            moving = False
            for row in range(first, min(first + TOGETHER, end)):
                node = nodes[places[row]]
                if node["left"]:
                    places[row] = node["left"] + (
                        not goes_left(X[row, node["column"]], node, subsets)
                    )
                    moving = True
