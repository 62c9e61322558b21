"""Run the cells of chapter 8 in this process, so that tests and benchmarks see its variables."""

from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import nbformat
from matplotlib import pyplot as plt

from helpers import notebook
from helpers.files.settings import Settings

CHAPTER = Path(__file__).parents[2] / "notebooks/08_your_own_table.ipynb"


def run_chapter(**choices):
    """The chapter's names, after `choices` replaced its parameters. `text` is all that it said."""
    said = []

    def note(*items, **_):
        for item in items:
            text = item.get("text/markdown", item.get("text/plain")) if type(item) is dict else item
            said.append(str(getattr(text, "data", text)))

    names = {"display": note, "print": note}
    with patch.multiple(notebook, display=note, load_settings=Settings):
        for cell in nbformat.read(CHAPTER, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
            if "parameters" in cell.metadata.get("tags", ()):
                names |= choices
    plt.close("all")
    return SimpleNamespace(**names, text="\n".join(said))
