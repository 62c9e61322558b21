import re
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from helpers.export.command import main


@pytest.fixture
def project(tmp_path, monkeypatch):
    assert main(["new", str(tmp_path)]) == 0
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report_text():
    def report_text():
        html = Path("report/report.html").read_text(encoding="utf-8")
        body = html[html.index("<main>") : html.index("</main>")]
        return " ".join(re.sub("<[^>]*>", "", body).split())

    return report_text


@pytest.fixture
def execute(project):
    """Run a notebook in the project, with this interpreter. Return what each code cell shows."""

    def shown(output):
        data = output.get("data", {})
        text = output.get("text") or data.get("text/markdown") or data.get("text/plain", "")
        return text + "".join(output.get("traceback", ()))

    def execute(notebook, allow_errors=False):
        kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        client = NotebookClient(notebook, kernel, coalesce_streams=True, allow_errors=allow_errors)
        client.execute(cwd="notebooks", cleanup_kc=True)
        return ["".join(map(shown, c.outputs)) for c in notebook.cells if c.cell_type == "code"]

    return execute
