"""One look for every figure: a colour-blind-safe palette, and fonts that include Chinese."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import cycle
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgb

from helpers.core.look import CHINESE_FONTS

# Okabe and Ito's palette.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#333333", "#F0E442"]
CLUSTER_COLOURS = PALETTE[3:] + PALETTE[:3]  # A cluster is not a class.
MARKERS = "osD^vP*X"
GREY = "#777777"
WIDTH = 6.6  # Inches: the text width of the PDF.


def colours(classes: Iterable[Any]) -> dict[Any, str]:
    """Colours go to classes in sorted order, so a class keeps its colour throughout."""
    return dict(zip(sorted(set(classes)), cycle(PALETTE)))


def installed_fonts() -> list[str]:
    manager = font_manager.fontManager
    if not set(CHINESE_FONTS) & set(manager.get_font_names()):
        # matplotlib's list of fonts is stored, and does not notice one that was installed since.
        for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
            with suppress(RuntimeError, OSError, NotImplementedError):
                manager.addfont(path)
    chinese = [name for name in CHINESE_FONTS if name in manager.get_font_names()]
    return ["DejaVu Sans", *chinese[:1]]


def apply() -> None:
    settings: Any = {
        "font.family": [*installed_fonts(), "sans-serif"],
        "font.size": 8.5,
        "svg.fonttype": "none",
        "svg.hashsalt": "report",  # The same figure then gives the same file.
        "figure.figsize": (WIDTH, 2.5),
        "figure.constrained_layout.use": True,
        "axes.prop_cycle": f"cycler(color={PALETTE})",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlesize": 9,
        "legend.frameon": False,
        "lines.markersize": 3.5,
        "lines.linewidth": 1.4,
    }
    mpl.rcParams.update(settings)


def paler(colour: str, strength: float) -> str:
    """White at a strength of 0, and the colour itself at 1."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return to_hex((red, green, blue))
