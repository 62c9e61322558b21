"""How each column's values are distributed, by class."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from helpers.core.tables import is_text
from helpers.core.times import in_seconds, is_time
from helpers.figures.layout import legend, panels, short
from helpers.figures.style import PALETTE, colours


def distributions(X: pd.DataFrame, y: pd.Series, counted: str = "rows") -> Figure:
    """For each column, a histogram or a bar chart of its commonest values, stacked by class."""
    count = X.shape[1]
    figure, axes = panels(count, columns=2 if count == 4 else 3, height=2.3 if count <= 3 else 1.7)
    bars: dict[Any, Any] = {}
    for ax, (name, column) in zip(axes, X.items(), strict=True):
        if is_text(column):
            bars |= category_bars(ax, column, y)
            ax.set_xlabel(counted)
            ax.set_title(short(name, 24), loc="right")
        else:
            bars |= histogram(ax, column, y)
            ax.set(xlabel=short(name, 26), ylabel=counted)
    if len(bars) <= len(PALETTE):
        legend(figure, bars)
    return figure


def category_bars(ax: Axes, column: pd.Series, y: pd.Series) -> dict[Any, Any]:
    counts = pd.crosstab(column, y).loc[column.value_counts().index[:6]]
    places = np.arange(len(counts))
    ax.set_yticks(places, [short(value, 17) for value in counts.index])
    return stack(ax.barh, places, counts, 0.8, colours(y))


def histogram(ax: Axes, column: pd.Series, y: pd.Series) -> dict[Any, Any]:
    values = (
        pd.Series(in_seconds(column), column.index) if is_time(column) else column.astype(float)
    )
    low, span = values.min(), values.max() - values.min()
    whole = (values.dropna() % 1 == 0).all()
    if whole:  # Each bin holds as many whole numbers, and is centred on them.
        low, width = low - 0.5, np.ceil((span + 1) / 25)
    else:
        width = span / 20 or 1.0
    if is_time(column):
        ends = [str(end)[:10] for end in (column.min(), column.max())]
        ax.set_xticks([values.min(), values.max()], ends)
    else:
        ax.xaxis.set_major_locator(MaxNLocator(3 if span > 9999 else 4, integer=whole))
    counts = pd.crosstab((values - low) // width, y)
    return stack(ax.bar, low + (counts.index + 0.5) * width, counts, width, colours(y))


def stack(
    draw: Any, places: Any, counts: pd.DataFrame, width: float, palette: dict[Any, str]
) -> dict[Any, Any]:
    below = counts.cumsum(axis="columns") - counts
    return {c: draw(places, counts[c], width, below[c], color=palette[c]) for c in counts}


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
