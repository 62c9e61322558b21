"""A confusion matrix of two classes, as the threshold for the second class moves."""

from collections.abc import Mapping, Sequence
from html import escape

import pandas as pd

from helpers.figures import moving
from helpers.figures.layout import panels
from helpers.figures.style import PALETTE, paler

SHADE = paler(PALETTE[4], 0.8)


def matrix_by_threshold(
    matrices: Mapping[float, pd.DataFrame], scores: pd.DataFrame, printed: Sequence[float]
) -> moving.Moving:
    """A slider for the threshold. scores has a row for each; the still shows those in `printed`."""
    curves = [
        moving.trace(column.reset_index(), "lines", str(name), line={"color": colour})
        for (name, column), colour in zip(scores.items(), PALETTE[2:], strict=False)
    ]
    states = {}
    for threshold, matrix in matrices.items():
        now = scores.loc[threshold]
        dots = moving.trace([[threshold, score] for score in now], marker={"color": "black"})
        headings = ["rows, shaded by their share of the true class", in_words(now, ", ")]
        states[threshold] = moving.State([cells(matrix)], [*curves, dots], headings)
    axes = [
        {"title": {"text": "predicted"}, "type": "category"},
        {"title": {"text": "true"}, "type": "category", "autorange": "reversed"},
        moving.axis("threshold", [0, 1], 0),
        moving.axis("", [0, 1], 0.02) | {"tickformat": ".0%"},
    ]
    live = moving.with_slider(states, "threshold", printed[len(printed) // 2], axes)

    still, boxes = panels(len(printed), height=2.5, sharey=True)
    for ax, threshold in zip(boxes, printed, strict=True):
        matrix = matrices[threshold]
        for row, (counts, shares) in enumerate(zip(matrix.to_numpy(), by_row(matrix), strict=True)):
            shades = [paler(PALETTE[4], 0.8 * share) for share in shares]
            bars = ax.bar([0, 1], 1, 1, row - 0.5, color=shades, edgecolor="white")
            ax.bar_label(bars, [f"{count:,}" for count in counts], label_type="center")
        ax.set_xticks([0, 1], matrix.columns)
        ax.set_yticks([0, 1], matrix.index)
        ax.set(xlabel="predicted", ylabel="true", xlim=(-0.5, 1.5), ylim=(1.5, -0.5))
        ax.set_title(f"threshold {threshold}\n" + in_words(scores.loc[threshold], "\n"))
        ax.label_outer()
    return moving.Moving(live, still)


def in_words(scores: pd.Series, separator: str) -> str:
    return separator.join(f"{name} {score:.0%}" for name, score in scores.items())


def by_row(matrix: pd.DataFrame) -> list[list[float]]:
    return matrix.div(matrix.sum(axis="columns"), axis="index").round(3).to_numpy().tolist()


def cells(matrix: pd.DataFrame) -> moving.Trace:
    names = [escape(str(name)) for name in matrix.index]
    return {
        "type": "heatmap",
        "x": names,
        "y": names,
        "z": by_row(matrix),
        "text": matrix.map("{:,}".format).to_numpy().tolist(),
        "texttemplate": "%{text}",
        "textfont": {"size": 16, "color": "black"},
        "colorscale": [[0, "white"], [1, SHADE]],
        "zmin": 0,
        "zmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
    }
