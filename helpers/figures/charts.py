"""The figures whose drawing code is too long for a notebook cell. Each returns a Figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from helpers.core.checks import Array
from helpers.core.tables import is_text
from helpers.core.times import in_seconds, is_time
from helpers.figures.style import GREY, PALETTE, WIDTH, colours

MARKERS = "osD^vP*X"
OFFSET: Any = {"textcoords": "offset points"}
CLUSTER_COLOURS = PALETTE[3:6] + PALETTE[6:] + PALETTE[:3]  # A cluster is not a class.


def panels(
    count: int = 1, columns: int = 4, height: float = 2.5, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure as wide as the page, with `count` panels in rows that are `height` inches high."""
    columns = min(count, columns)
    rows = -(-count // columns)
    figure, grid = plt.subplots(
        rows, columns, figsize=(WIDTH, rows * height), squeeze=False, **shared
    )
    for unused in grid.flat[count:]:
        unused.remove()
    return figure, list(grid.flat[:count])


def short(value: Any, most: int) -> str:
    """A long name with its middle left out, since names often differ only at one end."""
    name = str(value)
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def legend(figure: Figure, entries: Mapping[Any, Any]) -> None:
    names = [short(name, 22) for name in entries]
    figure.legend(entries.values(), names, loc="outside lower center", ncols=min(len(names), 4))


def curves(
    table: pd.DataFrame,
    ylabel: str = "accuracy",
    mark: float | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Any:
    """Each column as a line of percentages over the index, with a dotted line at `mark`."""
    ax = ax or panels()[1][0]
    for (name, column), marker in zip(table.items(), MARKERS, strict=False):
        ax.plot(column.dropna(), marker=marker, label=name)
    if mark is not None:
        ax.axvline(mark, color=GREY, linestyle=":", label="chosen")
    ax.set(xlabel=table.index.name, ylabel=ylabel)
    if log:
        ax.set_xscale("log")
        ax.xaxis.set(
            major_formatter=FuncFormatter(lambda x, _: f"{x:f}".rstrip("0").rstrip(".")),
            minor_locator=NullLocator(),
        )
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.set_xlabel(f"{table.index.name} (log scale)")
    if table.index.dtype.kind == "i" and len(table) <= 16:
        ax.set_xticks(table.index)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return ax.figure


def intervals(board: pd.DataFrame) -> Figure:
    """The rows of a `scoreboard` as dots with their intervals."""
    figure, (ax,) = panels(height=0.8 + 0.32 * len(board))
    for place, (accuracy, low, high) in enumerate(board[["accuracy", "low", "high"]].to_numpy()):
        colour = PALETTE[0] if place else GREY
        ax.plot([low, high], [place, place], color=colour)
        ax.plot(accuracy, place, "o", color=colour)
        ax.annotate(f"{accuracy:.1%}", (accuracy, place), (0, 4), ha="center", **OFFSET)
    ax.set_yticks(range(len(board)), board.index)
    ax.set(xlabel="accuracy, with its 95% interval", ylim=(len(board) - 0.6, -0.7), xmargin=0.08)
    ax.set_xticks([tick for tick in ax.get_xticks()[1:-1] if 0 <= tick <= 1.0001])
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def rates(X: pd.DataFrame, is_positive: pd.Series, label: str, height: float = 2.2) -> Figure:
    """For each column, the share of positive rows in each category. Dotted: the overall share."""
    figure, axes = panels(X.shape[1], 3, height, sharex=True)
    for ax, (name, column) in zip(axes, X.items(), strict=True):
        shares = is_positive.groupby(column).mean().sort_values(kind="stable")
        ax.barh(shares.index.astype(str), shares, color=PALETTE[1])
        ax.axvline(is_positive.mean(), color=GREY, linestyle=":")
        ax.set(title=name, xlabel=label, ymargin=0.02)
        ax.tick_params(axis="y", labelsize=7.5, length=0)
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def distributions(X: pd.DataFrame, y: pd.Series, counted: str = "rows") -> Figure:
    """For each column, a histogram or a bar chart of its commonest values, stacked by class."""
    figure, axes = panels(X.shape[1], 2 if X.shape[1] == 4 else 3, 2.3 if X.shape[1] <= 3 else 1.7)
    bars = {}
    for ax, (name, column) in zip(axes, X.items(), strict=True):
        if is_text(column):
            counts = pd.crosstab(column, y).loc[column.value_counts().index[:6]]
            draw: Any = ax.barh
            places, width = np.arange(len(counts)), 0.8
            ax.set_yticks(places, [short(value, 17) for value in counts.index])
            ax.set_xlabel(counted)
            ax.set_title(short(name, 24), loc="right")
        elif is_time(column):
            values = pd.Series(in_seconds(column), column.index)
            width = (values.max() - values.min()) / 20 or 1.0
            counts = pd.crosstab((values - values.min()) // width, y)
            draw, places = ax.bar, values.min() + (counts.index + 0.5) * width
            ends = [values.min(), values.max()]
            ax.set_xticks(ends, [str(end)[:10] for end in (column.min(), column.max())])
            ax.set(xlabel=short(name, 26), ylabel=counted)
        else:
            values = column.astype(float)
            low, span = values.min(), values.max() - values.min()
            whole = (values.dropna() % 1 == 0).all()  # Then each bin holds as many whole numbers.
            width = np.ceil((span + 1) / 25) if whole else span / 20 or 1.0
            counts = pd.crosstab((values - low) // width, y)
            draw, places = ax.bar, low + (counts.index + 0.5) * width - 0.5 * whole
            ax.set(xlabel=short(name, 26), ylabel=counted)
            ax.xaxis.set_major_locator(MaxNLocator(3 if span > 9999 else 4, integer=whole))
        for label, count in counts.items():
            below = counts.cumsum(axis=1)[label] - count
            bars[label] = draw(places, count, width, below, color=colours(y)[label])
    if len(bars) <= len(PALETTE):
        legend(figure, bars)
    return figure


def scatter(
    ax: Axes, X: pd.DataFrame, groups: Any, palette: Mapping[Any, str] | None = None
) -> dict[Any, Any]:
    """X's two columns, with a colour and a shape for each group."""
    groups, drawn = np.asarray(groups), {}
    for i, (name, colour) in enumerate((palette or colours(groups)).items()):
        x, y = X[groups == name].to_numpy().T
        drawn[name] = ax.scatter(x, y, s=11, c=colour, marker=MARKERS[i % 8], linewidths=0)
    ax.set(xlabel=X.columns[0], ylabel=X.columns[1])
    return drawn


def neighbourhoods(
    X: pd.DataFrame, y: pd.Series, query: Sequence[float], models: Sequence[Any]
) -> Figure:
    """For each fitted KNN, the points within reach of the query, and its verdict."""
    figure, axes = panels(len(models), height=3.2, sharey=True)
    angles = np.linspace(0, 2 * np.pi, 201)
    circle = np.array([np.cos(angles), np.sin(angles)])
    for ax, model in zip(axes, models, strict=True):
        entries = scatter(ax, X, y)
        for points in entries.values():
            points.set_sizes([35])
        entries["query"] = ax.scatter(query[0], query[1], s=80, c="black", marker="*")
        (distances,), (rows,) = model.kneighbors([query])
        ax.plot(*X.iloc[rows].to_numpy().T, "ko", markersize=11, fillstyle="none", mew=0.7)
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        radius = distances.max()
        outline = (
            radius
            * circle
            / np.linalg.norm(circle, model.p or {"manhattan": 1}.get(model.metric, 2), axis=0)
        )
        ax.plot(*(outline.T + query).T, color=GREY, linewidth=1)
        ax.set(title=f"K = {model.n_neighbors} says {model.predict([query])[0]}", aspect="equal")
    figure.legend(entries.values(), entries, loc="outside right center")
    return figure


def clusters(
    ax: Axes, X: pd.DataFrame, labels: Array, centres: Array, annotate: bool = False
) -> dict[Any, Any]:
    """Two columns by cluster, with the centres as crosses."""
    drawn = scatter(ax, X, labels, {i: CLUSTER_COLOURS[i % 8] for i in range(len(centres))})
    ax.scatter(
        centres[:, 0],
        centres[:, 1],
        s=60,
        c="black",
        marker="X",
        edgecolors="white",
        linewidths=0.6,
    )
    for i, (x, y) in enumerate(centres if annotate else ()):
        # The label stands at the top or bottom edge, where it hides no point.
        ax.set_ymargin(0.2)
        edge = 0.02 if y == centres[:, 1].min() else 0.95 if y == centres[:, 1].max() else 0.09
        look: Any = {"ha": "center", "size": 7.5, "arrowprops": {"arrowstyle": "-", "lw": 0.5}}
        text = f"{i}: ({x:.1f}, {y:.1f})"
        ax.annotate(text, (x, y), (x, edge), textcoords=("data", "axes fraction"), **look)
    return {f"cluster {i}": points for i, points in drawn.items()}


def kmeans_steps(X: pd.DataFrame, steps: Mapping[int, tuple[Array, Array, float]]) -> Figure:
    """One panel for each of `KMeans.steps`, by its number."""
    figure, axes = panels(len(steps), 3, 2.6 if len(steps) <= 3 else 1.55, sharex=True, sharey=True)
    for ax, (move, (centres, labels, inertia)) in zip(axes, steps.items(), strict=True):
        clusters(ax, X, labels, centres)
        ax.set_title(f"{f'move {move}' if move else 'start'}: inertia {inertia:.1f}")
        ax.label_outer()
    return figure


def regions(X: pd.DataFrame, y: pd.Series, models: Mapping[str, Any]) -> Figure:
    """What each model, fitted on X's two columns, predicts everywhere."""
    figure, axes = panels(len(models), height=2.8, sharey=True)
    margin = (X.max() - X.min()) / 20
    xs, ys = np.meshgrid(*np.linspace(X.min() - margin, X.max() + margin, 200).T)
    for ax, (title, model) in zip(axes, models.items(), strict=True):
        predicted = model.predict(np.column_stack([xs.ravel(), ys.ravel()]))
        for label, colour in colours(y).items():
            area = (predicted == label).reshape(xs.shape)
            ax.contourf(xs, ys, area, [0.5, 1.5], colors=[colour], alpha=0.2)
            ax.contour(xs, ys, area, [0.5], colors=GREY, linewidths=0.5)
        entries = scatter(ax, X, y)
        ax.set_title(title)
        ax.label_outer()
    legend(figure, entries)
    return figure


def still_histograms(live: Any) -> Figure:
    """A plotly figure of faceted histograms, redrawn from its own values, bins and colours."""
    facets = list(dict.fromkeys(trace.xaxis for trace in live.data))
    figure, axes = panels(len(facets), height=2.4, sharey=True)
    bars = {}
    for trace in live.data:
        ax, bins = axes[facets.index(trace.xaxis)], trace.xbins
        places, counts = np.unique(
            (np.asarray(trace.x) - bins.start) // bins.size, return_counts=True
        )
        look = {"color": trace.marker.color, "alpha": trace.marker.opacity, "align": "edge"}
        bars[trace.name] = ax.bar(bins.start + places * bins.size, counts, bins.size, **look)
        ax.set_xlabel(live.layout[trace.xaxis.replace("x", "xaxis")].title.text)
    axes[0].set_ylabel(live.layout.yaxis.title.text)
    legend(figure, bars)
    return figure
