"""Typeset an assembled report in one format or several."""

from concurrent.futures import ThreadPoolExecutor

from helpers.export.assembling import Report
from helpers.export.pdf import as_pdf
from helpers.export.webpage import as_html
from helpers.export.word import as_docx
from helpers.files.settings import Settings


def typeset(report: Report, kind: str, settings: Settings) -> bytes:
    if kind == "docx":
        return as_docx(report, settings.word_template)
    return as_html(report) if kind == "html" else as_pdf(report)


def typeset_all(report: Report, kinds: list[str], settings: Settings) -> dict[str, bytes]:
    """The HTML is made beside the others, which share Typst's files and so take turns."""
    with ThreadPoolExecutor(1) as pool:
        page = pool.submit(as_html, report) if "html" in kinds else None
        others = {kind: typeset(report, kind, settings) for kind in kinds if kind != "html"}
        return others if page is None else {"html": page.result(), **others}
