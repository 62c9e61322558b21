"""A finished figure as the pictures that a notebook stores, and as numbers that tests compare."""

import base64
import io
import os
from typing import Any

import numpy as np
from matplotlib import pyplot as plt
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers.core.look import VECTOR_VARIABLE

DPI = 150


def pictures_of(figure: Figure, stored_as: str = "png") -> dict[str, Any]:
    """The picture under its media type; in a build always SVG. The figure is closed."""
    ticks = [tick for ax in figure.axes for tick in (*ax.get_xticklabels(), *ax.get_yticklabels())]
    for text in (*ticks, *figure.findobj(Text)):  # Dollar signs in a label are not a formula.
        text.set_parse_math(text.get_text().startswith(r"$\mathdefault"))
    plt.close(figure)
    file = io.BytesIO()
    if stored_as == "svg" or os.environ.get(VECTOR_VARIABLE):
        figure.savefig(file, format="svg", dpi=DPI, metadata={"Date": None})
        return {"image/svg+xml": file.getvalue().decode()}
    figure.savefig(file, format="png", dpi=DPI)
    return {"image/png": base64.b64encode(file.getvalue()).decode()}


def checksum(figure: Figure) -> str:
    """For each panel, how many numbers it draws and their sum: a checksum of the figure."""
    lines = []
    for panel, ax in enumerate(figure.axes, 1):
        drawn = [line.get_xydata() for line in ax.lines]
        drawn += [points.get_offsets() for points in ax.collections]
        for bars in ax.containers:
            drawn += [[bar.get_width(), bar.get_height()] for bar in getattr(bars, "patches", ())]
        values = np.concatenate([np.zeros(0), *(np.ravel(part) for part in drawn)])
        lines.append(
            f"panel {panel}: {len(values)} numbers, total size {np.nansum(abs(values)):.5g}"
        )
    return "\n".join(lines)
