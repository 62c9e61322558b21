"""The report as a PDF, through pandoc and Typst."""

import html
import json
import re
import shutil
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Any

import matplotlib
import typst

from helpers.core.look import CHINESE_FONTS
from helpers.export import TEMPLATES, BuildError
from helpers.export.assembling import Report
from helpers.export.cell_html import listing
from helpers.export.pandoc import pandoc, parsed


def as_pdf(report: Report) -> bytes:
    try:
        return typeset(report)
    except MissingGlyph as error:
        raise MissingGlyph(error.character, place_of(error.character, report)) from None


def place_of(character: str, report: Report) -> str:
    """The first cell that has it, as the start of a message."""
    for chapter in report.chapters:
        for cell, place in zip(chapter.notebook.cells, chapter.places, strict=True):
            if character in json.dumps(cell, ensure_ascii=False):
                return f"{chapter.path.name}, cell {place}: "
    return ""


def typeset(report: Report) -> bytes:
    page, folder = parsed(report.body), report.folder
    for lost in page.select(".lost-glyphs"):
        image = lost.find_next("img")  # Only a picture with live text can still change its font.
        if not image or b"<text" not in (folder / image["src"]).read_bytes():
            raise MissingGlyph(lost.text[0])
        lost.extract()
    label_blocks(page)
    text = pandoc(str(page), "typst", f"--template={TEMPLATES / 'report.typ'}")
    # Typst checks the glyphs of its own text but not of pictures, so theirs get a trial run.
    drawn = "".join(
        "".join(re.findall(r">([^<]+)</t(?:ext|span)>", path.read_text(encoding="utf-8")))
        for path in folder.glob("*.svg")
    )
    checked_pdf("#sys.inputs.text", {"text": " ".join(sorted(set(html.unescape(drawn))))}, folder)
    inputs = asdict(report.cover) | {"language": report.language, "before": report.chapters_before}
    inputs |= {"fonts": CHINESE_FONTS, "words": report.words}
    return checked_pdf(text, {"report": json.dumps(inputs)}, folder)


def label_blocks(page: Any) -> None:
    """An id becomes a Typst label, which the template styles."""
    for solution in page.select("p + div.solution"):
        solution.find_previous_sibling().wrap(page.new_tag("div", id="keep-with-next"))
    for block in page.select("div.input, div.input + div.printed:has(+ div:not([class]))"):
        block.wrap(page.new_tag("div", id="keep-with-next"))
    for whole in page.select("div.source pre"):  # So that a page breaks between two functions.
        for function in whole.text.split("\n\n\n"):
            whole.insert_before(parsed(listing(function, "python")))
        whole.extract()
    for equation in page.select("span.equation"):  # Only a block can be labelled as a whole.
        number = equation.span.extract()
        equation.name = number.name = "div"
        number.attrs = {"id": "equation-number"}
        equation.wrap(page.new_tag("div", id="equation")).append(number)
    for kind in ("input", "source", "solution", "printed", "figure", "centred"):
        for block in page.select(f"div.{kind}"):
            block.attrs = {"id": kind}


def compile_typst(source: str, folder: Path, **options: Any) -> Any:
    # Of matplotlib's fonts only these are lent. Another of them has a box for every character.
    for font in Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans*.ttf"):
        shutil.copy(font, folder)
    (file := folder / "report.typ").write_bytes(source.encode())  # No line end is translated.
    try:
        return typst.compile(str(file), font_paths=[str(folder)], **options)
    except typst.TypstError as error:
        if lost := re.search(r'the text [`"]+(.+?)[`"]+ could not be displayed', error.message):
            escaped = re.match(r"\\u\{(\w+)\}", lost[1])
            raise MissingGlyph(chr(int(escaped[1], 16)) if escaped else lost[1][0]) from None
        raise BuildError(f"The report cannot be typeset: {error.message}") from None


def checked_pdf(source: str, inputs: dict[str, str], folder: Path) -> bytes:
    """Only for PDF/A does Typst refuse a missing glyph instead of printing a box."""
    return compile_typst(source, folder, sys_inputs=inputs, pdf_standards="a-2b")


def drawn_as_png(names: list[str], folder: Path, ppi: int) -> list[bytes]:
    """SVG pictures as the PDF shows them."""
    if not names:
        return []
    source = "#set page(width: auto, height: auto, margin: 0pt)\n"
    source += "#pagebreak()".join(f'#image("{name}")' for name in names)
    pages = compile_typst(source, folder, format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


class MissingGlyph(BuildError):
    def __init__(self, character: str, place: str = "") -> None:
        self.character = character
        super().__init__(
            f"{place}No installed font has the character {character} (U+{ord(character):04X}, "
            f"{unicodedata.name(character, 'unnamed').lower()}), so the PDF would show a box. "
            "Install a font that has it: Noto Sans CJK for Chinese (Debian and Ubuntu: apt install "
            "fonts-noto-cjk), Noto Color Emoji for emoji, the Noto fonts for most other scripts. "
            "Or remove the character, or build with --format html."
        )
