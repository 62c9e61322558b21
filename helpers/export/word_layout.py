"""Fit a Word file's code, tables and pictures to its page."""

import re
from typing import Any

from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.oxml.ns import qn
from docx.shape import InlineShape
from docx.shared import Cm, Pt

TALLEST_PICTURE = Cm(21)
PADDING = 13  # Points, in a table's cell.


def fit_to_page(document: Any) -> None:
    keep_together(document)
    fit_code_to_page(document)
    for picture in document.inline_shapes:
        shrink(picture, TALLEST_PICTURE / picture.height)
    for table in document.tables:
        fit_columns(table, text_width(document))


def text_width(document: Any) -> float:
    """In points. Word takes a page that names no size for US Letter."""
    section = document.sections[0]
    margins = (section.left_margin or Pt(72)) + (section.right_margin or Pt(72))
    return ((section.page_width or Pt(612)) - margins) / Pt(1)


def fit_code_to_page(document: Any) -> None:
    """Small enough for a line of 100 characters, whatever the template's margins."""
    room = text_width(document)
    largest = Pt(int(2 * room / (100 * 0.61)) / 2)  # No usual fixed-width letter is over 0.61 em.
    for style in document.styles:
        if style.name == "Source Code":
            style.font.size = min(style.font.size or largest, largest)
        elif style.name == "Verbatim Char":
            style.font.size = None


def keep_together(document: Any) -> None:
    """Code stays with its output, and a short table in one piece."""
    for paragraph in document.paragraphs:
        if paragraph.style.name == "Source Code" and paragraph.text.count("\n") < 25:
            paragraph.paragraph_format.keep_together = True
            paragraph.paragraph_format.keep_with_next = any(
                run.style.name.endswith("Tok") for run in paragraph.runs
            )
    for table in document.tables:
        for row in table.rows[:-1] if len(table.rows) <= 20 else ():
            for paragraph in row.cells[0].paragraphs:
                paragraph.paragraph_format.keep_with_next = True


def fit_columns(table: Any, room: float) -> None:
    """Each is as wide as its content, or, where the room is short, nearer to its longest word."""
    wanted, least = [0.0] * len(table.columns), [0.0] * len(table.columns)
    for cell in table._tbl.iter_tcs():
        if cell.grid_span == 1:
            column, text = cell.grid_offset, "".join(cell.xpath(".//w:t/text() | .//m:t/text()"))
            pictures = [InlineShape(inline) for inline in cell.xpath(".//wp:inline")]
            for picture in pictures:
                shrink(picture, Pt(room / len(wanted) - PADDING) / picture.width)
            fixed = [picture.width.pt + PADDING for picture in pictures]
            words = [word[:24] for word in re.findall(r"[^\s-]+-?", text)]
            wanted[column] = max(wanted[column], points_for(text), *fixed)
            least[column] = max([least[column], points_for(""), *map(points_for, words), *fixed])
    spare = (room - sum(least)) / (sum(wanted) - sum(least) or 1)
    widths = [a + (b - a) * min(max(spare, 0), 1) for a, b in zip(least, wanted, strict=True)]
    widths = [max(width, PADDING) for width in widths]
    scale = min(room / sum(widths), 1)
    table.autofit, table.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Pt(width * scale)
    (total,) = table._tbl.tblPr.xpath("w:tblW")
    total.attrib.update({qn("w:type"): "dxa", qn("w:w"): str(round(20 * scale * sum(widths)))})


def points_for(text: str) -> float:
    """The width of a cell for it. Chinese characters count twice."""
    return PADDING + 5 * len(text.encode("gb18030"))


def shrink(picture: Any, factor: float) -> None:
    if factor < 1:
        picture.width, picture.height = int(factor * picture.width), int(factor * picture.height)
