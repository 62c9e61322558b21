"""A fitted tree as a Graphviz graph."""

import os
import textwrap
from typing import Any

import graphviz
import pygraphviz
from matplotlib.colors import to_hex, to_rgb

from .style import colours
from .tree import DecisionTreeClassifier
from .tree_words import conditions, verdict

MOST_LINES = 9


def literal(*paragraphs: str, width: int = 24) -> str:
    """Wrapped lines that Graphviz prints as written, whatever signs they hold."""
    lines = []
    for paragraph in paragraphs:
        lines += textwrap.wrap(paragraph, width, max_lines=MOST_LINES, placeholder=" …")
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
    graph.attr(
        label=literal(title, width=80), labelloc="t", fontname="DejaVu Sans Bold", fontsize="10"
    )
    graph.attr(nodesep="0.1", ranksep="0.15", ordering="out")
    palette = {str(label): colour for label, colour in colours(model.classes_).items()}
    for at, node in enumerate(model.tree_.nodes):
        if max_depth is not None and node["depth"] > max_depth:
            break
        label, right, size = verdict(model, at)
        lines = [f"{label}: {right:,} of {size:,}"]
        splits = node["left"] and node["depth"] != max_depth
        if splits:
            lines.insert(0, f"{conditions(model, at)[0]} {unit}".strip() + "?")
            graph.edge(str(at), str(node["left"]), " yes")
            graph.edge(str(at), str(node["left"] + 1), " no")
        strength = 0.5 * (right / size) ** 2
        fill: Any = tuple(1 - strength * (1 - part) for part in to_rgb(palette[label]))
        style = "filled" if splits else "filled,rounded" + ",dashed" * bool(node["left"])
        text = literal(*lines, width=26 if splits or model.get_depth() <= 3 else 14)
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
