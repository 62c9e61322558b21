"""The styles of the Word file: ours, or a school's, completed by ours."""

import copy
import subprocess
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import docx
import pypandoc
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.opc.exceptions import PackageNotFoundError
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Cm, Pt, RGBColor

from helpers.export import BuildError

ACCENT = RGBColor(0x0B, 0x4F, 0x7C)
W = nsdecls("w")
# Font size, and space before and after, in points.
SIZES = {
    "Normal": (11, 0, 0),
    "Body Text": (11, 5, 5),
    "Compact": (9, 1.5, 1.5),
    "Course": (13, 170, 24),
    "Title": (28, 0, 14),
    "Subtitle": (16, 0, 14),
    "Author": (13, 10, 0),
    "Date": (13, 150, 0),
    "TOC Heading": (20, 0, 12),
    "toc 1": (10.5, 7, 0),
    "toc 2": (10.5, 0, 0),
    "Heading 1": (20, 34, 10),
    "Heading 2": (14, 16, 5),
    "Heading 3": (11.5, 11, 3),
    "Caption": (9.5, 8, 6),
    "Source Code": (7.5, 5, 5),
}
RULE = '<w:{} w:val="single" w:sz="8" w:space="0" w:color="000000"/>'


def reference_document(template: Path | None) -> Any:
    ours = our_styles()
    if template is None:
        return ours
    theirs = open_template(template)
    known = {(style.name or "").lower() for style in theirs.styles}
    for style in ours.styles:
        if style.name.lower() not in known:
            theirs.styles.element.append(copy.deepcopy(style.element))
    return theirs


def open_template(template: Path) -> Any:
    try:
        return docx.Document(str(template))
    except PackageNotFoundError, BadZipFile, KeyError, ValueError:
        raise BuildError(
            f"word_template names {template.name}, which is not there or is no .docx file. "
            "Check its path, or open it in Word and save it as a Word Document."
        ) from None


def our_styles() -> Any:
    command = [pypandoc.get_pandoc_path(), "--print-default-data-file", "reference.docx"]
    document = docx.Document(
        BytesIO(subprocess.run(command, check=True, capture_output=True).stdout)
    )
    set_page(document.sections[0])
    styles = {style.name.lower(): style for style in document.styles}
    for name, (size, before, after) in SIZES.items():
        if name.lower() not in styles:
            styles[name.lower()] = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            styles[name.lower()].base_style = styles["normal"]
        style = styles[name.lower()]
        style.font.size = Pt(size)
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        set_font(style, "Consolas" if name == "Source Code" else "Times New Roman")
    for name in ("title", "toc heading", "heading 1", "heading 2", "heading 3"):
        styles[name].font.bold, styles[name].font.color.rgb = True, ACCENT
    for name in ("course", "title", "subtitle", "author", "date", "caption", "figure"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    for name in ("toc 1", "toc 2"):
        tabs = styles[name].paragraph_format.tab_stops
        tabs.add_tab_stop(Cm(16.8), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
    styles["toc 1"].font.bold, styles["toc 2"].paragraph_format.left_indent = True, Cm(0.6)
    styles["toc heading"].paragraph_format.page_break_before = True
    styles["caption"].font.italic = False
    styles["captioned figure"].paragraph_format.space_before = Pt(10)
    styles["first paragraph"].paragraph_format.space_before = Pt(9)  # It often follows a table.
    tint = parse_xml(f'<w:shd {W} w:val="clear" w:color="auto" w:fill="F4F6F8"/>')
    styles["source code"].element.pPr.spacing.addprevious(tint)
    styles["verbatim char"].font.size = None  # So that it follows its paragraph.
    set_table(styles["table"].element)
    return document


def set_font(style: Any, name: str) -> None:
    """In place of the theme's, which would win over a name."""
    properties = style.element.get_or_add_rPr()
    properties._remove_rFonts()
    style.font.name = name


def set_page(section: Any) -> None:
    section.page_width, section.page_height = Cm(21), Cm(29.7)
    section.left_margin = section.right_margin = Cm(2.1)
    section.top_margin = section.bottom_margin = Cm(2.4)
    section.header_distance = section.footer_distance = Cm(1.2)
    section.gutter = 0
    section.different_first_page_header_footer = True
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    footer._p.append(parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r><w:t/></w:r></w:fldSimple>'))


def set_table(style: Any) -> None:
    """Centred, with a rule above and below."""
    (properties,) = style.xpath("w:tblPr")
    properties.insert(0, parse_xml(f'<w:jc {W} w:val="center"/>'))
    rules = RULE.format("top") + RULE.format("bottom")
    properties.xpath("w:tblCellMar")[0].addprevious(
        parse_xml(f"<w:tblBorders {W}>{rules}</w:tblBorders>")
    )
