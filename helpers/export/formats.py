"""Typeset an assembled report in one format."""

from helpers.export.assembling import Report
from helpers.export.pdf import as_pdf
from helpers.export.webpage import as_html
from helpers.export.word import as_docx
from helpers.files.settings import Settings


def typeset(report: Report, kind: str, settings: Settings) -> bytes:
    if kind == "docx":
        return as_docx(report, settings.word_template)
    return as_html(report) if kind == "html" else as_pdf(report)
