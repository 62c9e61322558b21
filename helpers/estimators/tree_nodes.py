"""A fitted tree node by node, and in words: as rules, and as one row's path."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.core.times import from_seconds
from helpers.engine.cart import Tree


@dataclass(frozen=True)
class Column:
    """What it takes to word a question about one column."""

    name: Any
    categories: list[str] | None  # By their codes, for a text column.
    time_type: Any  # The dtype, for dates and durations.
    has_gaps: bool


@dataclass(frozen=True)
class Node:
    """One node of a fitted tree. A leaf has no column, conditions or children."""

    depth: int
    counts: Array  # The training rows of each class that reach it.
    label: Any  # Its answer.
    impurity: float
    column: Any = None
    threshold: Any = None  # None for a question about categories.
    conditions: tuple[str, ...] = ()  # What holds for the rows that answer yes, and no.
    children: tuple[int, ...] = ()  # The numbers of the nodes that they go to.

    @property
    def rows(self) -> int:
        return int(self.counts.sum())

    @property
    def right(self) -> int:
        """How many of its training rows have its label."""
        return int(self.counts.max())


def read_node(tree: Tree, at: int, columns: list[Column], classes: Array) -> Node:
    stored, counts = tree.nodes[at], tree.counts[at].astype(int)
    label = classes[stored["label"]]
    leaf = Node(int(stored["depth"]), counts, label, float(stored["impurity"]))
    if not (left := int(stored["left"])):
        return leaf
    column, threshold = columns[stored["column"]], None
    if column.categories is not None:
        codes = tree.subsets[stored["subset_start"] : stored["subset_end"]]
        subset = ", ".join(column.categories[int(code)] for code in codes)
        yes, no = f"in {{{subset}}}", f"not in {{{subset}}}"
    elif stored["threshold"] == np.inf:
        yes, no = "is known", "is missing"
    else:
        threshold = float(stored["threshold"])
        if column.time_type is not None:
            threshold = from_seconds(threshold, column.time_type)[0]
        yes, no = f"<= {in_words(threshold)}", f"> {in_words(threshold)}"
        if column.has_gaps and stored["gaps_left"]:
            yes += " or missing"
        elif column.has_gaps:
            no += " or missing"
    return replace(
        leaf,
        column=column.name,
        threshold=threshold,
        conditions=(f"{column.name} {yes}", f"{column.name} {no}"),
        children=(left, left + 1),
    )


def in_words(value: Any) -> str:
    """Fifteen digits are all that a measurement has, without a midpoint's rounding dust."""
    if pd.isna(value):
        return "missing"
    return f"{value:.15g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def as_rules(nodes: list[Node], max_depth: int | None) -> str:
    lines, waiting = [], [(nodes[0], "all rows")]
    while waiting:
        node, condition = waiting.pop()
        line = "|  " * (node.depth - 1) + condition
        if not node.children:
            lines.append(f"{line}: {node.label} ({node.right} of {node.rows})")
        elif node.depth == max_depth:
            lines.append(f"{line}: {node.label} ({node.right} of {node.rows}) ...")
        else:
            if node.depth > 0:
                lines.append(line)
            for side in (1, 0):  # The last one in is the first one out.
                waiting.append((nodes[node.children[side]], node.conditions[side]))
    return "\n".join(lines)


def as_story(path: list[Node], sides: list[int], row: dict[Any, Any]) -> str:
    """`path` runs from the root to the row's leaf, and `sides` says 0 for yes and 1 for no."""
    *questions, leaf = path
    lines = [
        f"Its {node.column} is {in_words(row[node.column])}, so it takes: {node.conditions[side]}."
        for node, side in zip(questions, sides, strict=True)
    ]
    lines.append(
        f"That leaf says {leaf.label}, the class of {leaf.right} of its {leaf.rows} training rows."
    )
    return "\n".join(lines)


def path_to(tree: Tree, leaf: int) -> tuple[list[int], list[int]]:
    """The numbers of the nodes from the root down to a leaf, and the side taken at each."""
    path, sides, left = [leaf], [], tree.nodes["left"]
    while path[-1] != 0:
        side = 1 - path[-1] % 2  # Children are born in pairs, so every left one is odd.
        path.append(int(np.argmax(left == path[-1] - side)))
        sides.append(side)
    return path[::-1], sides[::-1]
