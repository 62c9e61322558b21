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
    """The picture to be stored, and in a build both kinds, by media type. The figure is closed."""

    def saved(kind: str) -> bytes:
        file, undated = io.BytesIO(), {"Date": None} if kind == "svg" else None
        figure.savefig(file, format=kind, dpi=DPI, metadata=undated)
        return file.getvalue()

    ticks = [tick for ax in figure.axes for tick in (*ax.get_xticklabels(), *ax.get_yticklabels())]
    for text in (*ticks, *figure.findobj(Text)):  # Dollar signs in a label are not a formula.
        text.set_parse_math(text.get_text().startswith(r"$\mathdefault"))
    pictures, in_build = {}, os.environ.get(VECTOR_VARIABLE)
    if in_build or stored_as == "png":
        pictures["image/png"] = base64.b64encode(saved("png")).decode()
    if in_build or stored_as == "svg":
        pictures["image/svg+xml"] = saved("svg").decode()
    plt.close(figure)
    return pictures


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
