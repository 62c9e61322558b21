"""A fitted tree as a Graphviz graph."""

import html
import os
import re
import textwrap
from typing import Any

import graphviz
import pygraphviz
from matplotlib.colors import to_hex, to_rgb

from helpers.estimators.tree import DecisionTreeClassifier
from helpers.estimators.tree_words import conditions, verdict
from helpers.figures.style import colours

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


def tree_graph(
    model: DecisionTreeClassifier, title: str = "", max_depth: int | None = None, unit: str = ""
) -> graphviz.Digraph:
    """Each box has its class's colour, stronger when purer. Boxes that were cut off are dashed."""
    font = {"fontname": "DejaVu Sans", "fontsize": "9"}
    graph = graphviz.Digraph(
        node_attr=font | {"shape": "box"}, edge_attr=font | {"arrowsize": "0.5"}
    )
    heading = f"<<b>{html.escape(title)}</b>>" if title else ""
    graph.attr(label=heading, labelloc="t", fontname=font["fontname"], fontsize="10")
    graph.attr(nodesep="0.1", ranksep="0.15", ordering="out")
    palette = {str(label): colour for label, colour in colours(model.classes_).items()}
    for at, node in enumerate(model.tree_.nodes):
        if max_depth is not None and node["depth"] > max_depth:
            break
        label, right, size = verdict(model, at)
        lines = [f"class {label}" if is_bare_number(label) else label, f"{right:,} of {size:,}"]
        splits = node["left"] and node["depth"] != max_depth
        if splits:
            lines = [f"{conditions(model, at)[0]} {unit}".strip() + "?", ": ".join(lines)]
            graph.edge(str(at), str(node["left"]), " yes")
            graph.edge(str(at), str(node["left"] + 1), " no")
        strength = 0.5 * (right / size) ** 2
        fill: Any = tuple(1 - strength * (1 - part) for part in to_rgb(palette[label]))
        style = "filled" if splits else "filled,rounded" + ",dashed" * bool(node["left"])
        text = literal(*lines)
        graph.node(
            str(at), text, style=style, fillcolor=to_hex(fill), height="0.25", margin="0.06,0.04"
        )
    return graph


def render(graph: graphviz.Digraph, kind: str, dpi: int = 72) -> bytes:
    """Lay the graph out with the Graphviz inside pygraphviz, so that none need be installed."""
    drawing = pygraphviz.AGraph(string=graph.source)
    drawing.graph_attr["dpi"] = dpi
    # Its bundled fontconfig complains to the console about newer systems' settings files.
    console = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        return drawing.draw(format=kind, prog="dot")
    finally:
        os.dup2(console, 2)
        os.close(console)
