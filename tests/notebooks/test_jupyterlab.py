"""A chapter in a real JupyterLab: its stored slider, then Run All, save and reopen."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import pytest
from pypdf import PdfReader

from helpers.core.chunks import QUIET_VARIABLE
from helpers.export.command import main

api = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
CHAPTER = "notebooks/03_knn.ipynb"
PROGRESS_BAR = r"Ladder: +\d+%"
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # Every cell is on the page.
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture
def address(project, tmp_path):
    """A server of its own, which trusts no notebook and asks nothing of the network."""
    folders = ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    variables = dict.fromkeys(folders, str(tmp_path / ".jupyter")) | {QUIET_VARIABLE: ""}
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for name, content in SETTINGS.items():
        path = tmp_path / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(content), encoding="utf-8")
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--LabApp.news_url="]
    options += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    options += ["--LabApp.extension_manager=readonly"]
    server = subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *options], env=os.environ | variables
    )
    try:
        while not (notes := list(tmp_path.glob(".jupyter/jpserver-*-open.html"))):
            assert server.poll() is None
            time.sleep(0.2)
        note = notes[0].with_name(notes[0].name.replace("-open.html", ".json"))
        running = json.loads(note.read_text(encoding="utf-8"))
        yield f"{running['url']}lab/tree/{CHAPTER}?token={running['token']}"
    finally:
        server.terminate()
        server.wait()


def assert_the_slider_works(tab):
    figure = tab.locator(".jp-Notebook .js-plotly-plot")
    api.expect(figure).to_contain_text("Manhattan: A 2, B 1")
    rail = figure.locator(".slider-rail-touch-rect")
    rail.click(position={"x": rail.bounding_box()["width"] - 5, "y": 10})
    api.expect(figure).to_contain_text("Manhattan: A 5, B 5")
    tab.wait_for_timeout(1000)
    assert figure.bounding_box()["height"] > 400


def test_run_all_save_and_reopen(address):
    path = Path(CHAPTER)
    api.expect.set_options(timeout=180_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        tab = browser.new_page(viewport={"width": 1300, "height": 900})
        tab.set_default_timeout(180_000)
        tab.goto(address)
        assert_the_slider_works(tab)

        api.expect(tab.locator("#jp-main-statusbar, #jp-bottom-panel").first).to_contain_text(
            "Idle"
        )
        tab.get_by_role("menuitem", name="Run", exact=True).click()
        tab.locator(
            ".lm-Menu-item[data-command$=':run-all'], .lm-Menu-item[data-command$=':run-all-cells']"
        ).click()
        api.expect(tab.get_by_text(re.compile(PROGRESS_BAR))).to_be_attached()
        api.expect(tab.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        api.expect(tab.get_by_text("The baseline does best with K=19")).to_be_attached()
        before = path.stat().st_mtime
        tab.keyboard.press("ControlOrMeta+s")
        while path.stat().st_mtime == before:
            tab.wait_for_timeout(200)
        api.expect(tab.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

        tab.reload()
        tab.locator(".jp-Notebook .jp-RenderedPlotly").hover()  # JupyterLab saved a snapshot of it.
        assert_the_slider_works(tab)
        page = tab.locator(".jp-Notebook").inner_text()

        tab.get_by_role("menuitem", name="File", exact=True).click()
        tab.locator(".lm-Menu-item", has_text="Save and Export Notebook As").click()
        with tab.expect_download() as download:
            tab.locator(".lm-Menu-item", has_text=re.compile("report.pdf", re.IGNORECASE)).click()
        assert "Figure 3.1" in PdfReader(download.value.path()).pages[3].extract_text().replace(
            "\xa0", " "
        )
    assert not re.search(f"Error|model not found|No renderer|{PROGRESS_BAR}", page)
    outputs = [
        output for cell in nbformat.read(path, 4).cells for output in cell.get("outputs", ())
    ]
    assert "widget" not in json.dumps([list(output.get("data", ())) for output in outputs])
    assert main(["build", "--no-run", "--format", "html"]) == 0
