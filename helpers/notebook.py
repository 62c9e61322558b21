"""What a notebook shows besides plain tables: sentences, source code and figures."""

import base64
import inspect
import io
import json
import os
import re
import textwrap
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from matplotlib import pyplot as plt
from matplotlib.figure import Figure
from matplotlib.text import Text

from helpers import figures
from helpers.core.look import VECTOR_VARIABLE
from helpers.figures import style
from helpers.files.fingerprints import STAMP, fingerprints
from helpers.files.settings import Settings, load_settings

DPI = 150


def set_up() -> Settings:
    """Apply the report's look, and return the reader's choices from report.toml."""
    style.apply()
    pd.set_option("display.precision", 4, "display.max_colwidth", None)
    pd.set_option("display.html.use_mathjax", False)  # A dollar sign in a cell is not a formula.
    settings = load_settings()
    # This shows nothing, but is saved with the outputs, so that a build can tell if they are stale.
    display({"text/markdown": ""}, raw=True, metadata={STAMP: fingerprints(settings)})
    return settings


def say(*sentences: str) -> None:
    """Show Markdown sentences as one paragraph. Wrap names from the data in `code`."""
    display(Markdown(" ".join(" ".join(sentences).split())), include=["text/markdown"])


def code(value: Any) -> str:
    """A name or label in Markdown, exactly as it is written."""
    text = str(value)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def listing(values: Iterable[Any], form: Any = code) -> str:
    """As in "`a`, `b` and `c`"."""
    words = [form(value) for value in values] or ["none"]
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def scored(row: pd.Series) -> str:
    """A row of a `scoreboard` in words."""
    digits = 2 if row["high"] - row["low"] < 0.03 else 1
    accuracy, low, high = (f"{row[name]:.{digits}%}" for name in ("accuracy", "low", "high"))
    return f"{accuracy} (95% interval {low} to {high})"


def lead(comparison: pd.Series) -> str:
    """The result of `compare` in words."""
    points, low, high = 100 * comparison[["difference", "low", "high"]]
    verdict = "more than chance explains" if comparison["p"] < 0.05 else "within reach of chance"
    return f"{points:+.2f} points (95% interval {low:+.2f} to {high:+.2f}), which is {verdict}"


def say_sources(notes: Iterable[str]) -> None:
    """What was read and how, one line for each file."""
    display(Markdown("\n".join(f"- {code(note)}" for note in notes)), include=["text/markdown"])


def percent(table: pd.DataFrame | pd.Series, digits: int = 2) -> pd.DataFrame:
    """The table with its fractional columns written as percentages."""
    frame = pd.DataFrame(table)
    for i, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "f":
            frame.isetitem(i, column.map(f"{{:.{digits}%}}".format, "ignore").fillna("–"))
    return frame


def show_source(*functions: Any) -> None:
    """The very code that runs, so that text and code cannot drift apart."""
    sources = [textwrap.dedent(inspect.getsource(getattr(f, "py_func", f))) for f in functions]
    listed = "\n\n".join(f"```python\n{source}```" for source in sources)
    display({"text/markdown": listed}, raw=True, metadata={"source": True})


def show(figure: Figure, title: str, alt: str) -> None:
    """Show a figure under a title that states its finding. `alt` describes it in words."""
    show_picture(_pictures(figure, title), f"{title}. {alt}", _numbers(figure))


def show_plotly(figure: Any, title: str, alt: str) -> None:
    """Show plotly histograms, with a still twin for viewers that run no JavaScript."""
    twin = figures.still_histograms(figure)
    figure.update_layout(template="simple_white", height=330, margin={"t": 70, "l": 50, "r": 10})
    figure.update_layout(title={"text": f"<b>{title}</b>", "font_size": 14, "x": 0.01})
    figure.update_layout(legend={"orientation": "h", "y": -0.3, "title_text": ""})
    config = {"showSendToCloud": False, "displaylogo": False, "responsive": True}
    live = {"application/vnd.plotly.v1+json": json.loads(figure.to_json()) | {"config": config}}
    show_picture(_pictures(twin, title) | live, f"{title}. {alt}", _numbers(twin))


def show_tree(model: Any, title: str, max_depth: int | None = None, unit: str = "") -> None:
    """Draw a fitted tree with Graphviz, down to `max_depth`."""
    from helpers.figures.tree_graph import render, tree_graph

    graph = tree_graph(model, title, max_depth, unit)
    pictures = {"image/png": base64.b64encode(render(graph, "png", DPI)).decode()}
    pictures["image/svg+xml"] = render(graph, "svg").decode()
    alt = f"{title}. A decision tree: each box asks a question, and its colour is its class."
    show_picture(pictures, alt, model.to_text(max_depth))


def show_picture(pictures: dict[str, Any], alt: str, numbers: str) -> None:
    """nbval skips pictures and compares plain text, so that is where the numbers go."""
    width = int.from_bytes(base64.b64decode(pictures["image/png"][:32])[16:20])
    details = {"alt": alt, "width": round(width * 110 / DPI)}
    metadata = {"alt": alt, "image/png": details, "needs_background": "light"}
    display(pictures | {"text/plain": f"{alt}\n{numbers}"}, raw=True, metadata=metadata)


def _pictures(figure: Figure, title: str) -> dict[str, Any]:
    def saved(kind: str) -> bytes:
        figure.savefig(file := io.BytesIO(), format=kind, dpi=DPI)
        return file.getvalue()

    figure.suptitle(textwrap.fill(title, 80), x=0.005, ha="left", size=9.5, weight="bold")
    ticks = [tick for ax in figure.axes for tick in (*ax.get_xticklabels(), *ax.get_yticklabels())]
    for text in (*ticks, *figure.findobj(Text)):  # Dollar signs in a label are not a formula.
        text.set_parse_math(text.get_text().startswith(r"$\mathdefault"))
    pictures = {"image/png": base64.b64encode(saved("png")).decode()}
    if os.environ.get(VECTOR_VARIABLE):
        pictures["image/svg+xml"] = saved("svg").decode()
    plt.close(figure)
    return pictures


def _numbers(figure: Figure) -> str:
    """For each panel, how many numbers it draws and their sum: a checksum of the figure."""
    lines = []
    for panel, ax in enumerate(figure.axes, 1):
        drawn = [line.get_xydata() for line in ax.lines]
        drawn += [points.get_offsets() for points in ax.collections]
        drawn += [
            [b.get_width(), b.get_height()]
            for bars in ax.containers
            for b in getattr(bars, "patches", ())
        ]
        values = np.concatenate([np.zeros(0), *(np.ravel(part) for part in drawn)])
        lines.append(
            f"panel {panel}: {len(values)} numbers, total size {np.nansum(abs(values)):.5g}"
        )
    return "\n".join(lines)
