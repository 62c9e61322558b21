from xml.etree import ElementTree

import pandas as pd
import pytest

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
