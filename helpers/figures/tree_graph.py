"""A fitted tree as a Graphviz graph."""

import os
import re
import textwrap
import warnings
from typing import Any

import graphviz
import pygraphviz
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from helpers.figures.style import colours, paler

LINE_LENGTH, MOST_LINES = 26, 9
is_bare_number = re.compile(r"[-+]?[\d.,]+").fullmatch  # It would be taken for a count.


def literal(*paragraphs: str) -> str:
    """Wrapped lines that Graphviz prints as written, whatever signs they hold."""
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, LINE_LENGTH, max_lines=MOST_LINES, placeholder=" …")
    return graphviz.nohtml(
        r"\n".join(graphviz.escape(line.replace("&", "&amp;")) for line in lines)
    )


def tree_graph(model: Any, max_depth: int | None = None, unit: str = "") -> graphviz.Digraph:
    """Each box has its class's colour, stronger when purer. Boxes that were cut off are dashed."""
    font = {"fontname": "DejaVu Sans", "fontsize": "9"}
    graph = graphviz.Digraph(
        node_attr=font | {"shape": "box"}, edge_attr=font | {"arrowsize": "0.5"}
    )
    graph.attr(nodesep="0.1", ranksep="0.15", ordering="out")
    palette = colours(model.classes_)
    for number, node in enumerate(model.nodes()):
        if max_depth is not None and node.depth > max_depth:
            break
        answer = f"class {node.label}" if is_bare_number(str(node.label)) else str(node.label)
        tally = f"{node.right:,} of {node.rows:,}"
        if not node.children:
            text, style = literal(answer, tally), "filled,rounded"
        elif node.depth == max_depth:
            text, style = literal(answer, tally), "filled,rounded,dashed"
        else:
            question = f"{node.conditions[0]} {unit}".strip() + "?"
            text, style = literal(question, f"{answer}: {tally}"), "filled"
            for child, reply in zip(node.children, (" yes", " no"), strict=True):
                graph.edge(str(number), str(child), reply)
        fill = paler(palette[node.label], strength=0.5 * (node.right / node.rows) ** 2)
        graph.node(
            str(number), text, style=style, fillcolor=fill, height="0.25", margin="0.06,0.04"
        )
    return graph


def width_in_inches(label: str | None, font_size: str | None) -> float:
    """In DejaVu Sans, which the report draws even where Graphviz has only a narrower font."""
    font = FontProperties(family="DejaVu Sans", size=float(font_size or 14))
    lines = (label or "").split(r"\n")
    with warnings.catch_warnings(action="ignore"):  # Graphviz measures other scripts itself.
        sizes = [text_to_path.get_text_width_height_descent(line, font, False) for line in lines]
    return max(width for width, _, _ in sizes) / 72 + 0.14


def render(source: str, kind: str, dpi: int = 72) -> bytes:
    """Lay the graph out with the Graphviz inside pygraphviz, so that none need be installed."""
    drawing = pygraphviz.AGraph(string=source)
    drawing.graph_attr["dpi"] = dpi
    for node in drawing.nodes():
        node.attr["width"] = f"{width_in_inches(node.attr['label'], node.attr.get('fontsize')):.2f}"
    # Its bundled fontconfig complains to the console about newer systems' settings files.
    console = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return drawing.draw(format=kind, prog="dot")
    finally:
        os.dup2(console, 2)
        os.close(console)
