"""The parts that many figures share: panels, a legend, and points by class."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.figures.style import MARKERS, WIDTH, colours


def panels(
    count: int = 1, columns: int = 4, height: float = 2.5, **shared: Any
) -> tuple[Figure, list[Axes]]:
    """A figure as wide as the page, with `count` panels in rows that are `height` inches high."""
    columns = min(count, columns)
    rows = math.ceil(count / columns)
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
