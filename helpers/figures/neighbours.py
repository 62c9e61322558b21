"""Who votes on a query, for each K and for two distances."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.core.checks import Array
from helpers.figures import moving
from helpers.figures.layout import legend, panels, scatter
from helpers.figures.style import GREY, colours


class Ballot(NamedTuple):
    voters: Array  # Their coordinates.
    votes: Array
    outline: Array  # The places at the K-th distance.
    result: str


def voters(
    X: pd.DataFrame,
    y: pd.Series,
    query: Array,
    distances: Mapping[str, Callable[[Array, Array], Array]],
    nearest: Callable[[Array, int], tuple[Array, Array]],
    printed: Sequence[int],
) -> moving.Moving:
    """A slider for K. The still picture has the values of K in `printed`."""
    angles = np.linspace(0, 2 * np.pi, 73)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])

    def ballot(name: str, k: int) -> Ballot:
        measured = distances[name](X.to_numpy(), query)
        rows, votes = nearest(measured, k)
        stretch = measured[rows].max() / distances[name](circle, np.zeros(2))
        totals = {kind: votes[y.iloc[rows] == kind].sum() for kind in colours(y)}
        result = ", ".join(f"{kind} {total:.3g}" for kind, total in totals.items())
        return Ballot(X.to_numpy()[rows], votes, query + circle * stretch[:, None], result)

    states = {}
    for k in range(1, len(X) + 1):
        left, right = (ballot(name, k) for name in distances)
        headings = [f"{name}: {ballot(name, k).result}" for name in distances]
        panes = traces(X, y, query, left, named=True), traces(X, y, query, right, named=False)
        states[k] = moving.State(*panes, headings)
    across, up = (moving.axis(name, X.to_numpy(), 0.12) for name in X)
    across["constrain"] = "domain"
    axes = [across, up | {"scaleanchor": "x"}, across, up | {"scaleanchor": "x2"}]

    shown = [(name, k) for name in distances for k in printed]
    still, boxes = panels(len(shown), height=2.6, sharex=True, sharey=True)
    for ax, (name, k) in zip(boxes, shown, strict=True):
        entries = scatter(ax, X, y)
        entries["query"] = ax.scatter(query[0], query[1], s=45, c="black", marker="*", linewidths=0)
        draw(ax, ballot(name, k), f"{name}, K = {k}")
    legend(still, entries)
    still.set_layout_engine("compressed")  # The usual one misjudges square panels.
    return moving.Moving(moving.with_slider(states, "K =", printed[0], axes), still)


def shared_votes(ballot: Ballot) -> list[str]:
    return ["" if vote == 1 else f"{vote:.2g}" for vote in ballot.votes]


def traces(
    X: pd.DataFrame, y: pd.Series, query: Array, ballot: Ballot, named: bool
) -> list[moving.Trace]:
    star = {"symbol": "star", "size": 14, "color": "black"}
    ring = {"symbol": "circle-open", "size": 21, "color": "black"}
    labels = {"text": shared_votes(ballot), "textposition": "top right"}
    return [
        moving.trace(ballot.outline, "lines", line={"color": GREY, "width": 1}, hoverinfo="skip"),
        *moving.by_group(X, y, colours(y), named, size=10),
        moving.trace(query, name="query" if named else "", marker=star),
        moving.trace(
            ballot.voters, "markers+text", "votes" if named else "", marker=ring, **labels
        ),
    ]


def draw(ax: Axes, ballot: Ballot, title: str) -> None:
    ax.plot(*ballot.outline.T, color=GREY, linewidth=0.8)
    ax.plot(*ballot.voters.T, "ko", markersize=8, fillstyle="none", mew=0.7)
    for (x, y), share in zip(ballot.voters, shared_votes(ballot), strict=True):
        ax.annotate(share, (x, y), (4, 4), textcoords="offset points", size=7)
    ax.set(title=f"{title}\n{ballot.result}", aspect="equal")
    ax.locator_params(nbins=5, integer=True)
    ax.label_outer()
