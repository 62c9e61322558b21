"""A figure with a slider, whose every state is drawn beforehand so that it needs no kernel."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "star", "x"]
AT_ONCE = {"mode": "immediate", "frame": {"duration": 0}, "transition": {"duration": 0}}
type Trace = dict[str, Any]  # In plotly's own JSON form, which is much quicker than its objects.


class Moving(NamedTuple):
    live: dict[str, Any]
    still: Figure  # For print, and for viewers that run no JavaScript.


class State(NamedTuple):
    """One position of the slider. Every state has the same traces, in the same order."""

    left: list[Trace]
    right: list[Trace]
    headings: Sequence[str]


def with_slider(
    states: Mapping[Any, State], label: str, first: Any, axes: Sequence[dict[str, Any]]
) -> dict[str, Any]:
    """Two panels and a slider. `axes` describes x and y on the left, then on the right."""
    frames = {key: frame(str(key), state) for key, state in states.items()}
    steps = [{"label": str(k), "method": "animate", "args": [[str(k)], AT_ONCE]} for k in states]
    slider = {"steps": steps, "active": list(states).index(first), "pad": {"t": 62}}
    look = {"showline": True, "linecolor": "#444", "ticks": "outside"}
    look |= {"showgrid": False, "zeroline": False}
    layout = {
        "xaxis": look | axes[0] | {"domain": [0, 0.45]},
        "yaxis": look | axes[1],
        "xaxis2": look | axes[2] | {"domain": [0.55, 1], "anchor": "y2"},
        "yaxis2": look | axes[3] | {"anchor": "x2"},
        "sliders": [slider | {"currentvalue": {"prefix": f"{label} "}}],
        "annotations": frames[first]["layout"]["annotations"],
        "legend": {"itemclick": False, "itemdoubleclick": False},
        "height": 450,
        "margin": {"t": 50, "l": 60, "r": 10, "b": 10},
    }
    return {"data": frames[first]["data"], "layout": layout, "frames": list(frames.values())}


def frame(name: str, state: State) -> dict[str, Any]:
    traces = state.left + [trace | {"xaxis": "x2", "yaxis": "y2"} for trace in state.right]
    above = {"xref": "paper", "yref": "paper", "y": 1, "showarrow": False}
    above |= {"xanchor": "center", "yanchor": "bottom"}
    pairs = zip((0.225, 0.775), state.headings, strict=True)
    headings = [above | {"x": x, "text": text} for x, text in pairs]
    return {"name": name, "data": traces, "layout": {"annotations": headings}}


def axis(title: str, values: Any, margin: float = 0.06) -> dict[str, Any]:
    """With a fixed range, so that nothing jumps when the slider moves."""
    low, high = float(np.min(values)), float(np.max(values))
    room = margin * (high - low)
    return {"title": {"text": title}, "range": [round(low - room, 3), round(high + room, 3)]}


def trace(points: Any, mode: str = "markers", name: str = "", **look: Any) -> Trace:
    """Rows of (x, y). Only a trace with a name enters the legend."""
    x, y = np.asarray(points, float).reshape(-1, 2).round(3).T.tolist()
    plain = {"type": "scatter", "x": x, "y": y, "mode": mode, "hoverinfo": "x+y"}
    return plain | {"name": name, "showlegend": bool(name)} | look


def by_group(
    X: pd.DataFrame, groups: Any, palette: Mapping[Any, str], named: bool, size: int = 7
) -> list[Trace]:
    """X's two columns, with the colours and shapes of `layout.scatter`."""
    traces = []
    for i, (group, colour) in enumerate(palette.items()):
        marker = {"color": colour, "symbol": SYMBOLS[i % len(SYMBOLS)], "size": size}
        rows = X[np.asarray(groups) == group]
        traces.append(trace(rows, name=str(group) if named else "", marker=marker))
    return traces
