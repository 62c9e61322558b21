"""What a tree predicts everywhere in a plane, and how well it scores, depth by depth."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.figures import moving
from helpers.figures.layout import legend, panels, scatter
from helpers.figures.style import GREY, PALETTE, colours, paler


def regions(
    X: pd.DataFrame, y: pd.Series, trees: Mapping[int, Any], scores: pd.DataFrame
) -> moving.Moving:
    """A slider for the depth, for trees that are fitted on X's two columns, and their scores."""
    across, up = (moving.axis(name, column) for name, column in X.items())
    whole = np.array([across["range"], up["range"]])
    states = {}
    for depth, tree in trees.items():
        areas = [
            area(rectangles(tree, list(X), whole, label), colour)
            for label, colour in colours(y).items()
        ]
        left = areas + moving.by_group(X, y, colours(y), named=True)
        headings = [f"{tree.get_n_leaves()} leaves", in_words(scores.loc[depth], ", ")]
        states[depth] = moving.State(left, score_traces(scores, depth), headings)
    depths = moving.axis("greatest depth", scores.index) | {"dtick": 1}
    accuracy = moving.axis("accuracy", scores.to_numpy()) | {"tickformat": ".0%"}
    live = moving.with_slider(
        states, "depth at most", list(trees)[1], [across, up, depths, accuracy]
    )

    still, axes = panels(4, height=2.6, sharey=True)
    for ax, depth in zip(axes, [*list(trees)[:3], max(trees)], strict=True):
        for label, colour in colours(y).items():
            for corners in rectangles(trees[depth], list(X), whole, label):
                ax.fill(*corners.T, facecolor=paler(colour, 0.2), edgecolor=GREY, linewidth=0.5)
        entries = scatter(ax, X, y)
        ax.set(xlim=whole[0], ylim=whole[1])
        ax.set_title(f"depth at most {depth}\n" + in_words(scores.loc[depth], "\n"), size=8)
        ax.label_outer()
    legend(still, entries)
    return moving.Moving(live, still)


def in_words(scores: Any, separator: str) -> str:
    return separator.join(f"{name} {score:.1%}" for name, score in scores.items())


def rectangles(tree: Any, columns: list[Any], whole: Array, label: Any) -> list[Array]:
    """The corners of each leaf that answers `label`. `whole` has each column's two limits."""
    found, waiting = [], [(tree.node(), whole)]
    for node, limits in waiting:
        if node.children:
            below, above = limits.copy(), limits.copy()
            below[columns.index(node.column), 1] = node.threshold
            above[columns.index(node.column), 0] = node.threshold
            waiting += zip(map(tree.node, node.children), (below, above), strict=True)
        elif node.label == label:
            (left, right), (low, high) = limits
            found.append(np.array([[left, low], [right, low], [right, high], [left, high]]))
    return found


def area(shapes: list[Array], colour: str) -> moving.Trace:
    """Several rectangles as one trace, with a gap between each and the next."""
    x: list[float | None] = []
    y: list[float | None] = []
    for corners in shapes:
        closed = corners[[0, 1, 2, 3, 0]].round(3)
        x += [*closed[:, 0].tolist(), None]
        y += [*closed[:, 1].tolist(), None]
    look = {"fill": "toself", "fillcolor": paler(colour, 0.2), "line": {"color": GREY, "width": 1}}
    return moving.trace([], "lines", hoverinfo="skip") | look | {"x": x, "y": y}


def score_traces(scores: pd.DataFrame, depth: int) -> list[moving.Trace]:
    traces = [
        moving.trace(column.reset_index(), "lines+markers", str(name), line={"color": colour})
        for (name, column), colour in zip(scores.items(), PALETTE[5:], strict=False)
    ]
    ring = {"symbol": "circle-open", "size": 16, "color": "black"}
    return [*traces, moving.trace([[depth, score] for score in scores.loc[depth]], marker=ring)]
