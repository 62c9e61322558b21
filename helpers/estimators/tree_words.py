"""A fitted tree in words: each node's question, the whole tree as rules, and one row's path."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.core.checks import Table
from helpers.core.tables import as_frame

if TYPE_CHECKING:
    from helpers.estimators.tree import DecisionTreeClassifier


def column_name(model: "DecisionTreeClassifier", column: int) -> str:
    return str(model.columns_[column]) if model.columns_ else f"column {column}"


def number(value: float) -> str:
    """Fifteen digits: all that a measurement has, without a midpoint's rounding dust."""
    return f"{value:.15g}"


def conditions(model: "DecisionTreeClassifier", at: int) -> tuple[str, str]:
    """What holds for the rows that go left at a node, and for those that go right."""
    node = model.tree_.nodes[at]
    name, book = column_name(model, node["column"]), model.code_books_.get(node["column"])
    if book is not None:
        codes = model.tree_.subsets[node["subset_start"] : node["subset_end"]]
        subset = ", ".join(book.names[int(code)] for code in codes)
        return f"{name} in {{{subset}}}", f"{name} not in {{{subset}}}"
    if node["threshold"] == np.inf:
        return f"{name} is known", f"{name} is missing"
    sides = [f"{name} {sign} {number(node['threshold'])}" for sign in ("<=", ">")]
    if model.has_gaps_[node["column"]]:
        sides[1 - node["gaps_left"]] += " or missing"
    return sides[0], sides[1]


def verdict(model: "DecisionTreeClassifier", at: int) -> tuple[str, int, int]:
    """A node's class, how many of its training rows have that class, and how many it has."""
    counts = model.tree_.counts[at]
    return str(model._elect(counts)), int(counts.max()), int(counts.sum())


def as_rules(model: "DecisionTreeClassifier", max_depth: int | None) -> str:
    lines, waiting = [], [(0, "all rows")]
    while waiting:
        at, condition = waiting.pop()
        left, depth = model.tree_.nodes[["left", "depth"]][at]
        line = "|  " * (depth - 1) + condition
        if not left or depth == max_depth:
            label, right, size = verdict(model, at)
            lines.append(f"{line}: {label} ({right} of {size}){' ...' if left else ''}")
            continue
        lines += [line] if at else []
        waiting += reversed(list(enumerate(conditions(model, at), start=left)))
    return "\n".join(lines)


def explain(model: "DecisionTreeClassifier", row: Table) -> str:
    frame = as_frame(model._match_columns(row))
    if len(frame) != 1:
        raise ValueError(f"explain takes one row, not {len(frame)}. Select it with .iloc[[0]].")
    nodes, at = model.tree_.nodes, model.apply(frame)[0]
    label, right, size = verdict(model, at)
    lines = [f"That leaf says {label}, the class of {right} of its {size} training rows."]
    while at:
        parent = np.flatnonzero((nodes["left"] > 0) & np.isin(at - nodes["left"], (0, 1)))[0]
        column, side = nodes["column"][parent], at - nodes["left"][parent]
        value = frame.iloc[0, column]
        shown = "missing" if pd.isna(value) else value
        branch = conditions(model, parent)[side]
        lines.append(f"Its {column_name(model, column)} is {shown}, so it takes: {branch}.")
        at = parent
    return "\n".join(reversed(lines))
