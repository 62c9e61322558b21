"""What a notebook shows besides plain tables: sentences, source code and figures."""

import base64
import gc
import html
import json
import re
from collections.abc import Iterable
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.display import Markdown, display
from matplotlib.figure import Figure

from helpers.figures import style
from helpers.figures.histograms import still_histograms
from helpers.figures.moving import Moving
from helpers.figures.pictures import DPI, checksum, pictures_of
from helpers.files.choices import check_choices as check_choices
from helpers.files.fingerprints import STAMP, fingerprints
from helpers.files.settings import Settings, load_settings
from helpers.files.source import PACKAGE, listings
lazy from helpers.figures.tree_graph import render, tree_graph

PLOTLY = "application/vnd.plotly.v1+json"


def set_up() -> Settings:
    """Apply the report's look, and return the reader's choices from report.toml."""
    style.apply()
    pd.set_option("display.precision", 4, "display.max_colwidth", None)
    # A dollar sign in a table is not a formula.
    pd.set_option("display.html.use_mathjax", False, "styler.html.mathjax", False)
    _prepare_kernel()
    settings = load_settings()
    # This shows nothing, but is saved with the outputs, so that a build can tell if they are stale.
    display({"text/markdown": ""}, raw=True, metadata={STAMP: fingerprints(settings)})
    return settings


def _prepare_kernel() -> None:
    """Only the first call in a kernel does anything."""
    if (shell := get_ipython()) is None or shell.find_line_magic("autoreload"):
        return
    gc.freeze()  # The libraries stay loaded. Searching them for garbage would cost a second.
    # An edit to a file that the chapters list takes effect with the next cell that is run.
    textbook = [f"helpers.textbook.{path.stem}" for path in PACKAGE.glob("textbook/[!_]*.py")]
    shell.run_line_magic("load_ext", "autoreload")
    shell.run_line_magic("autoreload", "explicit --full")  # Patching would lose the source lines.
    shell.run_line_magic("aimport", ",".join([*textbook, "helpers.studies"]))


def say(*sentences: str) -> None:
    """Show Markdown `sentences` as one paragraph. Wrap names from the data in `code`."""
    display(Markdown(" ".join(" ".join(sentences).split())), include=["text/markdown"])


def code(value: Any) -> str:
    """A `value`, such as a name or a label, in Markdown, exactly as it is written."""
    text = str(value)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"


def listing(values: Iterable[Any], form: Any = code) -> str:
    """The `values`, each through `form`, as in "a, b and c"."""
    *others, last = [form(value) for value in values] or ["none"]
    return f"{', '.join(others)} and {last}" if others else last


def scored(row: pd.Series) -> str:
    """A row of a `scoreboard` in words."""
    digits = 2 if row["high"] - row["low"] < 0.03 else 1
    accuracy, low, high = (f"{row[name]:.{digits}%}" for name in ("accuracy", "low", "high"))
    return f"{accuracy} (95% interval {low} to {high})"


def lead(comparison: pd.Series) -> str:
    """A `comparison` from `compare` in words."""
    points, low, high = 100 * comparison[["difference", "low", "high"]]
    verdict = "more than chance explains" if comparison["p"] < 0.05 else "within reach of chance"
    return f"{points:+.2f} points (95% interval {low:+.2f} to {high:+.2f}), which is {verdict}"


def say_sources(notes: Iterable[str]) -> None:
    """The `notes` on what was read and how, one to a line. A report prints each only once."""
    lines = "\n".join(f"- {code(note)}" for note in notes)
    display({"text/markdown": lines}, raw=True, metadata={"sources": True})


def caption(text: str, label: str = "") -> None:
    """Caption the next table or picture with `text`. A link to #`label` cites it by its number."""
    anchor = f' id="{html.escape(label)}"' if label else ""
    words = html.escape(text).replace("$", "<span>$</span>")  # Two would make a formula.
    shown = f'<p class="caption"{anchor}><b>{words}</b></p>'
    display({"text/html": shown, "text/plain": text}, raw=True)


def percent(table: pd.DataFrame | pd.Series, digits: int = 2) -> pd.DataFrame:
    """The table with its fractional columns written as percentages, to so many `digits`."""
    frame = pd.DataFrame(table)
    for i, (_, column) in enumerate(frame.items()):
        if column.dtype.kind == "f":
            frame.isetitem(i, ["–" if pd.isna(x) else f"{x:.{digits}%}" for x in column])
    return frame


def show_source(*items: Any) -> None:
    """List the `items`, functions or modules, under their file's path. It is the code that runs."""
    blocks = [f"```python\n{text}```" for text in listings(items)]
    display({"text/markdown": "\n\n".join(blocks)}, raw=True, metadata={"source": True})


def show(figure: Figure | Moving, title: str, alt: str, label: str = "") -> None:
    """Show a `figure`, whose `title` and `label` are its caption's. `alt` describes it in words."""
    caption(title, label)
    if isinstance(figure, Moving):
        # Not "responsive": in JupyterLab that shrinks a figure to nothing when its slider moves.
        config = {"showSendToCloud": False, "displaylogo": False}
        # JupyterLab would show a PNG in place of the live figure, and later overwrite it.
        pictures = pictures_of(figure.still, "svg") | {PLOTLY: figure.live | {"config": config}}
        _show_picture(pictures, f"{title}. {alt}", checksum(figure.still))
    else:
        _show_picture(pictures_of(figure), f"{title}. {alt}", checksum(figure))


def show_plotly(figure: Any, title: str, alt: str, label: str = "") -> None:
    """`show` a `figure` of plotly histograms, with a still twin, `title`, `alt` and `label`."""
    figure.update_layout(template="simple_white", height=290, margin={"t": 30, "l": 50, "r": 10})
    figure.update_layout(legend={"orientation": "h", "y": -0.3, "title_text": ""})
    show(Moving(json.loads(figure.to_json()), still_histograms(figure)), title, alt, label)


def show_tree(
    model: Any, title: str, max_depth: int | None = None, unit: str = "", label: str = ""
) -> None:
    """Draw a fitted tree, the `model`, to `max_depth`, with a `unit`, `title` and `label`."""
    caption(title, label)
    alt = f"{title}. A decision tree: each box asks a question, and its colour is its class."
    show_graph(tree_graph(model, max_depth, unit).source, alt, model.to_text(max_depth))


def show_graph(source: str, alt: str, text: str = "") -> None:
    """Draw Graphviz `source`. `alt` describes it, and `text` is its content in plain words."""
    pictures = {"image/png": base64.b64encode(render(source, "png", DPI)).decode()}
    pictures["image/svg+xml"] = render(source, "svg").decode()
    _show_picture(pictures, alt, text)


def _show_picture(pictures: dict[str, Any], alt: str, numbers: str) -> None:
    """nbval skips pictures and compares plain text, so that is where the numbers go."""
    metadata: dict[str, Any] = {"alt": alt, "needs_background": "light"}
    if "image/png" in pictures:
        width = int.from_bytes(base64.b64decode(pictures["image/png"][:32])[16:20])
        metadata["image/png"] = {"alt": alt, "width": round(width * 110 / DPI)}
    display(pictures | {"text/plain": f"{alt}\n{numbers}"}, raw=True, metadata=metadata)
