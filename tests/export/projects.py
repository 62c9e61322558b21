"""Small projects for the tests to build, and ways to read what they built."""

from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pypdf import PdfReader


def add_notebook(name, *cells):
    made = [new_markdown_cell(c[3:]) if c.startswith("md:") else new_code_cell(c) for c in cells]
    nbformat.write(new_notebook(cells=made), Path("notebooks", name))


def page(name="report/report.html"):
    return BeautifulSoup(Path(name).read_text(encoding="utf-8"), "html.parser")


def pdf_text(name="report/report.pdf"):
    return "\n".join(sheet.extract_text() for sheet in PdfReader(name).pages)


def squeezed(text):
    return "".join(text.split())


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
