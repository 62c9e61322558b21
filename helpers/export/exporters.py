"""Entries for JupyterLab's export menu, which typeset the open notebook like the report."""

import tempfile
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter

from helpers.export.assembling import Report, assemble
from helpers.export.chapters import Chapter, number_of, only_its_part
from helpers.export.formats import typeset
from helpers.export.pandoc import require_pandoc
from helpers.export.words import Cover
from helpers.files.settings import Settings, load_settings


class ReportExporter(Exporter):
    kind = ""

    def _file_extension_default(self) -> str:
        return f".{self.kind}"

    def from_notebook_node(self, nb: Any, resources: Any = None, **options: Any) -> Any:
        notebook, resources = super().from_notebook_node(nb, resources, **options)
        require_pandoc()
        folder = Path(resources["metadata"].get("path") or ".")
        path = folder / f"{resources['metadata']['name']}.ipynb"
        settings = load_settings(folder) if (folder / "report.toml").is_file() else Settings()
        whole = Chapter(path, notebook, list(range(1, len(notebook.cells) + 1)), b"")
        chapters = [only_its_part(whole, None)]
        before = max((number_of(path) or 1) - 1, 0)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
            scratch, language = Path(name), settings.language
            body = assemble(chapters, scratch, language, chapters_before=before)
            report = Report(body, Cover.of(settings), language, scratch, chapters, before)
            content = typeset(report, self.kind, settings)
        resources["output_extension"] = f".{self.kind}"
        return (content.decode() if self.kind == "html" else content), resources


class PDFExporter(ReportExporter):
    kind, export_from_notebook = "pdf", "Report PDF"
    output_mimetype = "application/pdf"


class HTMLExporter(ReportExporter):
    kind, export_from_notebook = "html", "Report HTML"
    output_mimetype = "text/html"


class WordExporter(ReportExporter):
    kind, export_from_notebook = "docx", "Report Word"
    output_mimetype = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
