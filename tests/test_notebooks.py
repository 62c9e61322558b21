"""nbval re-runs every notebook. These tests check that set-up, and try other readers' files."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from nbconvert import HTMLExporter

from helpers import load_adult, load_iris
from helpers.export.chapters import tags
from helpers.export.command import main

ROOT = Path(__file__).parents[1]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("0[0-8]_*.ipynb"))


@pytest.fixture
def project(tmp_path, monkeypatch):
    assert main(["new", str(tmp_path)]) == 0
    monkeypatch.chdir(tmp_path)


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
        assert exempt == bool(tags(cell) & {"slider", "tie-dependent"})
        assert "tie-dependent" not in tags(cell) or "assert" in cell.source
        assert not any(output.get("name") == "stderr" for output in cell.outputs)
    figures = sum(
        "image/png" in output.get("data", {}) for cell in cells for output in cell.outputs
    )
    html, _ = HTMLExporter().from_notebook_node(notebook)
    assert len(re.findall(r'<img [^>]*src="data:image', html)) == figures


def report_text():
    html = Path("report/report.html").read_text(encoding="utf-8")
    return " ".join(
        re.sub("<[^>]*>", "", html[html.index("<main>") : html.index("</main>")]).split()
    )


def test_a_courses_own_files(project):
    load_adult().drop(columns="fnlwgt").dropna()[:260].to_csv("训练 1.csv", index=False, sep=";")
    load_adult("test").drop(columns="income")[:90].to_csv("test.txt", index=False, header=False)
    load_iris().sample(110, random_state=0).to_excel("iris.xlsx")
    Path("notebooks/report.toml").write_text(
        "adult_train = '../训练 1.csv'\nadult_test = '../test.txt'\niris = '../iris.xlsx'\n"
        "predictions = '../report/1234.csv'",
        encoding="utf-8",
    )
    assert main(["build", "--format", "html", "--no-code"]) == 0
    assert pd.read_csv("report/1234.csv")["Income"].isin([0, 1]).sum() == 90
    assert "65 held-out training rows" in report_text()
    assert "22 test flowers" in report_text()
    assert not re.search(r"\bnan\b|16,281", report_text())


RANDOM = np.random.default_rng(0)
TABLES = {
    "30 rows of text": pd.DataFrame(
        {"a": list("xyz") * 10, "b": ["p", None] * 15, "t": ["是", "no", "No"] * 10}
    ),
    "dates and durations": pd.DataFrame(
        {
            "day": pd.date_range("2021-01-01", periods=60),
            "wait": pd.to_timedelta(np.arange(60) % 7, "h"),
            "t": ["early"] * 30 + ["late"] * 30,
        }
    ),
    "many and rare classes": pd.DataFrame(
        {
            "a": np.append(np.arange(150) % 25, 99) + RANDOM.random(151) / 9,
            "t": np.append(np.arange(150) % 25, 25),
        }
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_own_tables(project, name):
    for path in Path("notebooks").glob("0[0-7]*.ipynb"):
        path.unlink()
    table = TABLES[name]
    table.to_csv("table.csv", index=False, encoding="euc-jp")
    table.drop(columns="t").iloc[:6, ::-1].to_csv("new.csv", index=False)
    settings = (
        "table = '../table.csv'\ntarget = 't'\nto_predict = '../new.csv'\nencoding = 'euc-jp'"
    )
    Path("notebooks/report.toml").write_text(settings, encoding="utf-8")
    assert main(["build", "--format", "html", "--no-code"]) == 0
    predicted = pd.read_csv("report/table_predictions.csv")["t"]
    assert predicted.astype(str).str.lower().equals(table["t"][:6].astype(str).str.lower())
    assert not re.search(r"\bnan\b", report_text())
