"""Scores and rates: as curves, as dots with intervals, and as bars."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator, PercentFormatter

from helpers.figures.layout import panels, short
from helpers.figures.style import GREY, MARKERS, PALETTE

OFFSET: Any = {"textcoords": "offset points"}


def curves(
    table: pd.DataFrame,
    ylabel: str = "accuracy",
    mark: float | None = None,
    log: bool = False,
) -> Figure:
    """Each column as a line of percentages over the index, with a dotted line at `mark`."""
    figure, (ax,) = panels()
    for (name, column), marker in zip(table.items(), MARKERS, strict=False):
        ax.plot(column.dropna().sort_index(), marker=marker, label=name)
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
    return figure


def intervals(board: pd.DataFrame, measure: str = "accuracy") -> Figure:
    """The rows of a `scoreboard` as dots with their intervals."""
    figure, (ax,) = panels(height=0.8 + 0.32 * len(board))
    for place, (accuracy, low, high) in enumerate(board[[measure, "low", "high"]].to_numpy()):
        colour = PALETTE[0] if place else GREY
        ax.plot([low, high], [place, place], color=colour)
        ax.plot(accuracy, place, "o", color=colour)
        ax.annotate(f"{accuracy:.1%}", (accuracy, place), (0, 4), ha="center", **OFFSET)
    ax.set_yticks(range(len(board)), board.index)
    ax.set(xlabel=f"{measure}, with its 95% interval", ylim=(len(board) - 0.6, -0.7), xmargin=0.08)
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


def side_by_side(curves: Mapping[str, pd.Series], xlabel: str, ylabel: str = "") -> Figure:
    """Each curve in a panel. With a `ylabel` they share that axis, and `xlabel` can hold {}."""
    figure, axes = panels(len(curves), height=2.1, sharey=bool(ylabel))
    for ax, (name, curve) in zip(axes, curves.items(), strict=True):
        ax.plot(curve.dropna(), marker="o", markersize=2.5)
        ax.set(xlabel=xlabel.format(name), ylabel=ylabel or name)
        if curve.index.dtype.kind == "i":
            ax.set_xticks(curve.index)
        if ylabel:
            ax.label_outer()
    return figure


def roc_curves(curves: Mapping[str, pd.DataFrame], xlabel: str, ylabel: str) -> Figure:
    """Results of `roc_curve`, by name, above the diagonal that guessing gives."""
    figure, (ax,) = panels(height=2.6)
    for name, curve in curves.items():
        ax.plot(curve["false positive rate"], curve["true positive rate"], label=name)
    ax.plot([0, 1], [0, 1], ":", color=GREY, label="guessing")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend()
    return figure


def precision_recall(curve: pd.DataFrame, used: pd.Series, guessing: float, name: str) -> Figure:
    """A `precision_recall_curve` of the class `name`, with a dot at the threshold `used`."""
    figure, (ax,) = panels(height=2.4)
    # Precision holds from the recall before it, so a straight line would promise too much.
    recalls, precisions = [0, *curve["recall"]], [curve["precision"].iloc[0], *curve["precision"]]
    ax.plot(recalls, precisions, drawstyle="steps-pre", label="every threshold")
    ax.plot(used["recall"], used["precision"], "o", label="the one used", clip_on=False)
    ax.axhline(guessing, color=GREY, linestyle=":", label="guessing")
    ax.set(xlabel=f"recall of {short(name, 30)}", ylabel="precision", xlim=(0, 1), ylim=(0, 1.03))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return figure


def bars(values: pd.Series, xlabel: str) -> Figure:
    """A bar for each of the `values`, the first at the top."""
    figure, (ax,) = panels(height=0.7 + 0.2 * len(values))
    ax.barh(range(len(values)), values)
    ax.set_yticks(range(len(values)), [short(name, 30) for name in values.index])
    ax.set(xlabel=xlabel, ylim=(len(values) - 0.4, -0.6))
    return figure
