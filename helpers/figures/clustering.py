"""Clusters and their centres, at the end of K-means and move by move."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.core.checks import Array
from helpers.figures import moving
from helpers.figures.layout import legend, panels, scatter
from helpers.figures.style import CLUSTER_COLOURS

type Step = tuple[Array, Array, float]  # Centres, labels and inertia, as `KMeans.steps` gives them.


def palette(k: int) -> dict[int, str]:
    return {number: CLUSTER_COLOURS[number % len(CLUSTER_COLOURS)] for number in range(k)}


def draw(ax: Axes, X: pd.DataFrame, labels: Array, centres: Array) -> dict[Any, Any]:
    drawn = scatter(ax, X, labels, palette(len(centres)))
    x, y = centres.T
    ax.scatter(x, y, s=60, c="black", marker="X", edgecolors="white", linewidths=0.6)
    return {f"cluster {number}": points for number, points in drawn.items()}


def clusters(X: pd.DataFrame, labels: Array, centres: Array, misplaced: Any) -> Figure:
    """X's columns two at a time, by cluster. Centres are crosses, and the misplaced are ringed."""
    figure, axes = panels(X.shape[1] // 2, height=2.9)
    for place, ax in enumerate(axes):
        pair = [2 * place, 2 * place + 1]
        entries = draw(ax, X.iloc[:, pair], labels, centres[:, pair])
        x, y = X[misplaced].iloc[:, pair].to_numpy().T
        ring = ax.scatter(x, y, s=38, facecolors="none", edgecolors="black", linewidths=0.5)
    entries["of another species"] = ring
    legend(figure, entries)
    return figure


def kmeans_moves(X: pd.DataFrame, runs: Mapping[str, Sequence[Step]]) -> moving.Moving:
    """Two runs on X's two columns, with a slider for the move. The shorter waits at its end."""
    states = {}
    for move in range(max(len(steps) for steps in runs.values())):
        panes, headings = [], []
        for name, steps in runs.items():
            panes.append(traces(X, steps[: move + 1]))
            ended = ", finished" if move >= len(steps) - 1 else ""
            headings.append(f"{name}: inertia {steps[: move + 1][-1][2]:.1f}{ended}")
        states[move] = moving.State(panes[0], panes[1], headings)
    axes = [moving.axis(name, column) for name, column in X.items()]

    still, boxes = panels(8, height=1.9, sharex=True, sharey=True)
    for row, (name, steps) in enumerate(runs.items()):
        last = len(steps) - 1
        for ax, move in zip(boxes[4 * row :], [0, 1, 2, max(last, 3)], strict=False):
            centres, labels, inertia = steps[min(move, last)]
            draw(ax, X, labels, centres)
            stage = f"move {move}" if move <= last else "stopped"
            ax.set_title(f"{stage if move else name}: {inertia:.1f}")
            ax.label_outer()
    return moving.Moving(moving.with_slider(states, "move", 0, axes * 2), still)


def traces(X: pd.DataFrame, steps: Sequence[Step]) -> list[moving.Trace]:
    """The last of the steps, and the path that each centre took to it."""
    centres, labels, _ = steps[-1]
    paths = np.stack([step[0] for step in steps], axis=1)
    cross = {"symbol": "x", "size": 13, "color": "black", "line": {"color": "white", "width": 1}}
    return [
        *moving.by_group(X, labels, palette(len(centres)), named=False),
        *(moving.trace(path, "lines", line={"color": "black", "width": 1}) for path in paths),
        moving.trace(centres, marker=cross),
    ]
