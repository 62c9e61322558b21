from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

from helpers import DecisionTreeClassifier
from helpers.figures.tree_graph import render, tree_graph


@pytest.mark.parametrize(
    "label", ["<=50K", "Trinadad&Tobago", "back\\", '<b>"q"</b>', "&amp; \\n {x}"]
)
def test_labels_draw_as_written(label):
    model = DecisionTreeClassifier().fit(pd.DataFrame({label: [0, 1]}), [label, "other"])
    picture = ElementTree.fromstring(render(tree_graph(model).source, "svg"))
    texts = [text.text for text in picture.findall(".//{*}text")]
    assert label in texts
    assert f"{label} <= 0.5?" in texts


def test_a_box_has_room_for_dejavu_where_graphviz_measures_a_narrower_font():
    source = (
        'digraph { a [shape=box, fontname="Times", fontsize=10, label="little illicit lilies"] }'
    )
    corners = (
        ElementTree.fromstring(render(source, "svg")).findall(".//{*}polygon")[-1].get("points")
    )
    across = [float(corner.split(",")[0]) for corner in corners.split()]
    drawn = TextPath((0, 0), "little illicit lilies", 10, FontProperties("DejaVu Sans"))
    assert max(across) - min(across) > drawn.get_extents().width + 8
