"""nbval re-runs every notebook. These tests check that set-up, and what the notebooks hold."""

import ast
import builtins
import inspect
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbconvert import HTMLExporter

from helpers.export.chapters import tags
from helpers.textbook import kmeans, knn, preparing, tree

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("0[0-8]_*.ipynb"))


def code_cells(path):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]


def test_a_changed_stored_number_fails(project):
    shutil.copy(ROOT / "conftest.py", ".")
    path = Path("notebooks/01_adult_eda.ipynb")
    path.write_text(path.read_text("utf-8").replace("23.93%", "23.94%"), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", str(path)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert re.search(r"\b1 failed, \d+ passed", result.stdout)
    assert "23.94%" in result.stdout


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_notebooks(path):
    notebook = nbformat.read(path, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert sum("parameters" in tags(cell) for cell in cells) == 1
    for cell in cells:
        assert cell.execution_count
        exempt = any(tag.startswith("nbval") for tag in tags(cell))
        assert exempt == bool(tags(cell) & {"tie-dependent"})
        assert "tie-dependent" not in tags(cell) or "assert" in cell.source
        assert not any(output.get("name") == "stderr" for output in cell.outputs)
    figures = sum("alt" in output.get("metadata", {}) for cell in cells for output in cell.outputs)
    html, _ = HTMLExporter().from_notebook_node(notebook)
    assert len(re.findall(r'<img [^>]*src="data:image', html)) == figures


def names_in(node):
    """The notebook's own names that a statement reads and sets, in the order in which it does."""
    if isinstance(node, ast.Name):
        return [(node.id, isinstance(node.ctx, ast.Store))]
    children = list(ast.iter_child_nodes(node))
    if isinstance(node, ast.Assign | ast.NamedExpr):
        children.reverse()
    found = [use for child in children for use in names_in(child)]
    if isinstance(node, ast.FunctionDef | ast.Lambda) or hasattr(node, "generators"):
        local = {name for name, is_set in found if is_set}
        local |= {arg.arg for arg in ast.walk(node) if isinstance(arg, ast.arg)}
        found = [(name, False) for name, _ in found if name not in local]
    return [*found, (node.name, True)] if isinstance(node, ast.FunctionDef) else found


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_name_that_passes_between_cells_is_set_in_only_one(path):
    setters, borrowed = defaultdict(set), set()
    for place, cell in enumerate(code_cells(path)):
        for name, is_set in names_in(ast.parse(cell.source)):
            if is_set:
                setters[name].add(place)
            elif place not in setters[name]:
                borrowed.add(name)
    assert {name for name in borrowed if len(setters[name]) > 1} == set()
    # Nor may a chapter hide a name that a function pasted from its listing needs.
    for module in (knn, kmeans, tree):
        if f"{module.__name__} import *" in path.read_text(encoding="utf-8"):
            assert {name for name in vars(module) if setters.get(name)} == set()


def test_the_chapters_list_the_whole_textbook_and_no_compiled_code():
    outputs = [output for path in NOTEBOOKS for cell in code_cells(path) for output in cell.outputs]
    listed = "".join(
        o.data["text/markdown"] for o in outputs if o.get("metadata", {}).get("source")
    )
    assert "@compiled" not in listed
    for module in (knn, kmeans, tree, preparing):
        assert f"# {module.__name__.replace('.', '/')}.py" in listed
        for _, function in inspect.getmembers(module, inspect.isfunction):
            assert inspect.getsource(function) in listed


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_listing_runs_where_it_is_pasted(path):
    outputs = [output for cell in code_cells(path) for output in cell.outputs]
    for output in outputs:
        if output.get("metadata", {}).get("source"):
            pasted = {}
            text = output.data["text/markdown"].removeprefix("```python").removesuffix("```")
            exec(text, pasted)
            needed = {name for name, is_set in names_in(ast.parse(text)) if not is_set}
            assert needed <= pasted.keys() | vars(builtins).keys()


def test_the_readme_shows_the_real_knn():
    assert inspect.getsource(knn.predict) in (ROOT / "README.md").read_text(encoding="utf-8")


def test_each_chapter_links_to_its_own_exercises():
    cells = nbformat.read(ROOT / "notebooks/exercises.ipynb", 4).cells
    headings = re.findall("(?m)^## (.*)", "\n".join(cell.source for cell in cells))
    for path, heading in zip(NOTEBOOKS[1:], headings, strict=True):
        assert f"(exercises.ipynb#{heading.replace(' ', '-')})" in path.read_text(encoding="utf-8")
