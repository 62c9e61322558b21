"""A tree of boxes round the leaves, so that a search can skip all that is out of reach.

Leaves and nodes share one numbering: first the leaves, then the nodes from the lowest level up.
"""

from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.engine.blocks import aligned
from helpers.engine.borrowing import borrowed
from helpers.engine.compiled import compiled, compiled_inner, compiled_inner_sums, compiled_sums
from helpers.engine.flags import Packed
from helpers.engine.leaves import LEAF, Leaves, add_terms, measure
from helpers.engine.shortlist import Shortlist, has_room, offer, open_list, set_first_limit, settle
from helpers.engine.vectors import (
    as_bits,
    copies,
    count_bits,
    flags_set,
    greatest,
    larger,
    least,
    load,
    lowest_bit,
    set_in_all,
    set_in_any,
    smaller,
    store,
)

FAN = 16  # The most children of a node. A query is measured against all their boxes at once.
MOST_LEVELS = 32
OUT_OF_ROOM = -1


class Boxes(NamedTuple):
    children: Array  # Node i's are children[i]:children[i + 1]. The last node is the root.
    corners: Array  # (nodes, columns, 2, FAN): the lowest and highest value under each child.
    flags: Array  # (nodes, words, 2, FAN): the flags that are set in all its rows, and in any.


class Stack(NamedTuple):
    items: Array  # The leaves and nodes that a query has yet to visit, the next one last.
    gaps: Array  # Its sums to their boxes.
    spare: Array  # Room for one vector.


def make_stack() -> Stack:
    return Stack(
        np.empty(MOST_LEVELS * FAN, np.uint32), np.empty(MOST_LEVELS * FAN), np.empty(LEAF)
    )


@compiled
def plan_nodes(spans: Array, children: Array) -> int:
    """Fill `children`, and return the number of nodes.

    spans[i] is the size of the part that was cut just before leaf i. On each level a node ends
    where a larger part was cut, so that it holds rows that were still together at its size.
    """
    n_leaves, size = len(spans), LEAF
    nodes, first, end = 0, 0, n_leaves
    while nodes == 0 or end - first > 1:
        size *= FAN - 4  # Not every child is full.
        for item in range(first, end):
            span = spans[item - first]
            if item == first or span > size or item - children[nodes - 1] == FAN:
                spans[n_leaves + nodes - end], children[nodes] = span, item
                nodes += 1
        first, end = end, n_leaves + nodes
    children[nodes] = first
    return nodes


@compiled_inner
def enclose_leaf(leaves: Leaves, leaf: int, boxes: Boxes, node: int, place: int) -> None:
    for column in range(boxes.corners.shape[1]):
        values = load(leaves.values, (leaf, column, 0), LEAF)
        boxes.corners[node, column, 0, place] = least(values)
        boxes.corners[node, column, 1, place] = greatest(values)
    for word in range(boxes.flags.shape[1]):
        words = load(leaves.words, (leaf, word, 0), LEAF)
        boxes.flags[node, word, 0, place] = set_in_all(words)
        boxes.flags[node, word, 1, place] = set_in_any(words)


@compiled_inner
def enclose_node(lower: int, boxes: Boxes, node: int, place: int) -> None:
    corners, flags = boxes.corners, boxes.flags
    for column in range(corners.shape[1]):
        corners[node, column, 0, place] = least(load(corners, (lower, column, 0, 0), FAN))
        corners[node, column, 1, place] = greatest(load(corners, (lower, column, 1, 0), FAN))
    for word in range(flags.shape[1]):
        flags[node, word, 0, place] = set_in_all(load(flags, (lower, word, 0, 0), FAN))
        flags[node, word, 1, place] = set_in_any(load(flags, (lower, word, 1, 0), FAN))


@compiled
def fill_boxes(leaves: Leaves, boxes: Boxes) -> None:
    """From the lowest level up. A node with few children ends in copies of its last."""
    leaves, boxes = borrowed((leaves, boxes))
    for node in range(len(boxes.corners)):
        for place in range(FAN):
            child = min(boxes.children[node] + place, boxes.children[node + 1] - 1)
            if child < len(leaves.values):
                enclose_leaf(leaves, child, boxes, node, place)
            else:
                enclose_node(child - len(leaves.values), boxes, node, place)


def make_boxes(leaves: Leaves, spans: Array) -> Boxes:
    children = np.empty(MOST_LEVELS * len(spans), np.int64)
    nodes = plan_nodes(np.concatenate([[0], spans[:-1]]), children)
    corners = aligned((nodes, leaves.values.shape[1], 2, FAN))
    flags = np.empty((nodes, leaves.words.shape[1], 2, FAN), np.uint64)
    boxes = Boxes(children[: nodes + 1].copy(), corners, flags)
    fill_boxes(leaves, boxes)
    return boxes


@compiled_inner_sums
def measure_gaps(queries: Packed, q: int, boxes: Boxes, node: int, p: float) -> Any:
    """A vector of the sums from query q to the box of each child. No row in it can be nearer."""
    sums = copies(0.0, FAN)
    for word in range(queries.words.shape[1]):
        own = queries.words[q, word]
        always = load(boxes.flags, (node, word, 0, 0), FAN)
        ever = load(boxes.flags, (node, word, 1, 0), FAN)
        sums = sums + flags_set(always & ~own) + flags_set((ever & own) ^ own)
    for column in range(queries.numbers.shape[1]):
        value = queries.numbers[q, column]
        low = load(boxes.corners, (node, column, 0, 0), FAN)
        high = load(boxes.corners, (node, column, 1, 0), FAN)
        sums = add_terms(sums, smaller(larger(low, value), high) - value, p)
    return sums


@compiled_inner_sums
def visit_leaf(
    queries: Packed, q: int, leaves: Leaves, leaf: int, p: float, shortlist: Shortlist, spare: Array
) -> None:
    own, sums = shortlist.lists[q], measure(queries, q, leaves, leaf, p)
    set_first_limit(shortlist, own, sums)
    within = as_bits(sums <= own.limit)
    if within:
        first, end = leaves.starts[leaf], leaves.starts[leaf + 1]
        store(spare, (0,), sums)
        offer(shortlist, own, within & ((1 << (end - first)) - 1), first, spare, 0, 1.0)


@compiled_inner
def stack_children(
    boxes: Boxes, node: int, gaps: Any, limit: float, stack: Stack, height: int
) -> int:
    """Stack the children within the limit, the nearest on top. Return the stack's new height."""
    items, item_gaps, spare = stack
    first, end = boxes.children[node], boxes.children[node + 1]
    within = left = as_bits(gaps <= limit) & ((1 << (end - first)) - 1)
    height += count_bits(within)
    store(spare, (0,), gaps)
    while left:
        place = lowest_bit(left)
        left &= left - 1
        gap = spare[np.uint64(place)]
        ahead = (as_bits(gaps < gap) & within) | (as_bits(gaps <= gap) & left)
        at = np.uint64(height - 1 - count_bits(ahead))
        items[at], item_gaps[at] = first + place, gap
    return height


@compiled_sums
def search_boxes(
    queries: Packed, leaves: Leaves, boxes: Boxes, p: float, shortlist: Shortlist, stack: Stack
) -> int:
    """Settle each query's list. Return how many leaves were visited, or OUT_OF_ROOM."""
    queries, leaves, boxes, shortlist, stack = borrowed((queries, leaves, boxes, shortlist, stack))
    items, item_gaps, spare = stack
    n_leaves, visits = len(leaves.values), 0
    for q in range(len(queries.numbers)):
        own = open_list(shortlist, q, shortlist.starts[q], len(shortlist.sums), 0.0)
        items[0], item_gaps[0], height = n_leaves + len(boxes.corners) - 1, 0.0, 1
        while height:
            height -= 1
            item = items[np.uint64(height)]
            if item_gaps[np.uint64(height)] > own.limit:
                continue
            if item >= n_leaves:
                gaps = measure_gaps(queries, q, boxes, item - n_leaves, p)
                height = stack_children(boxes, item - n_leaves, gaps, own.limit, stack, height)
            elif has_room(own):
                visit_leaf(queries, q, leaves, item, p, shortlist, spare)
                visits += 1
            else:
                return OUT_OF_ROOM
        settle(shortlist, q)
    return visits
