"""Typeset the assembled body: pandoc for the HTML, pandoc and Typst for the PDF."""

import base64
import html
import json
import mimetypes
import re
import shutil
import unicodedata
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path
from typing import Any, Self

import pypandoc

from helpers.core.look import CHINESE_FONTS
from helpers.export import TEMPLATES, BuildError
from helpers.export.assembling import parsed
from helpers.files.settings import Settings

FOLDS = {"input": "Code", "source": "Source", "solution": "Solution"}


@dataclass
class Cover:
    title: str
    subtitle: str
    author: str
    student_id: str
    course: str
    date: str

    @classmethod
    def of(cls, settings: Settings, author: str | None, subtitle: str) -> Self:
        name, today = settings.author if author is None else author, date.today()
        day = f"{today.day} {today:%B %Y}"
        return cls(settings.title, subtitle, name, settings.student_id, settings.course, day)


def pandoc(body: str, to: str, *options: str) -> str:
    # Without raw HTML in its input, nothing that a notebook holds can run in the page.
    arguments = ["--wrap=none", "--quiet", *options]
    return pypandoc.convert_text(body, to, "html-auto_identifiers", arguments, verify_format=False)


def as_html(body: str, cover: Cover, scratch: Path) -> bytes:
    version = tuple(map(int, pypandoc.get_pandoc_version().split(".")[:2]))
    mathml = "--math-method=mathml" if version >= (3, 12) else "--mathml"
    options = [mathml, "--toc", "--toc-depth=2", "--number-sections", "--metadata=title:-"]
    page = parsed(pandoc(body, "html5", *options, f"--template={TEMPLATES / 'report.html'}"))
    page.title.string = cover.title
    for name, value in asdict(cover).items():
        page.find(id=f"cover-{name}").string = value
    for lost in page.select(".lost-glyphs"):
        lost.extract()
    for image in page.select("main img"):
        content = base64.b64encode((scratch / image["src"]).read_bytes()).decode()
        image["src"] = f"data:{mimetypes.guess_type(image['src'])[0]};base64,{content}"
    for kind, summary in FOLDS.items():
        for fold in page.select(f"div.{kind}"):
            fold.name = "details"
            fold.attrs |= {} if kind == "solution" else {"open": ""}
            fold.insert(0, parsed(f"<summary>{summary}</summary>"))
    for table in page.select("main table"):
        table.wrap(page.new_tag("div", attrs={"class": "scroll"}))
    page.find(id="style").string = (TEMPLATES / "report.css").read_text(encoding="utf-8")
    page.find(id="script").string = (TEMPLATES / "report.js").read_text(encoding="utf-8")
    if page.select("[data-plotly]"):
        from plotly.offline import get_plotlyjs

        page.find(id="plotly-library").string = get_plotlyjs()
    return str(page).encode()


def as_pdf(body: str, cover: Cover, scratch: Path) -> bytes:
    import matplotlib

    page = parsed(body)
    for lost in page.select(".lost-glyphs"):
        image = lost.find_next("img")  # Only a picture with live text can still change its font.
        if not image or b"<text" not in (scratch / image["src"]).read_bytes():
            raise missing_glyph(lost.text[0])
        lost.extract()
    for solution in page.select("p + div.solution"):
        solution.find_previous_sibling().wrap(page.new_tag("div", id="exercise"))
    for kind in (*FOLDS, "printed", "figure"):
        for block in page.select(f"div.{kind}"):
            block.attrs = {"id": kind}  # An id becomes a Typst label, which the template styles.
    text = pandoc(str(page), "typst", f"--template={TEMPLATES / 'report.typ'}")
    # Of matplotlib's fonts only these are lent. Another of them has a box for every character.
    for font in Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans*.ttf"):
        shutil.copy(font, scratch)
    # Typst checks the glyphs of its own text but not of pictures, so theirs get a trial run.
    drawn = "".join(
        "".join(re.findall(r">([^<]+)</t(?:ext|span)>", path.read_text(encoding="utf-8")))
        for path in scratch.glob("*.svg")
    )
    typeset("#sys.inputs.text", {"text": " ".join(sorted(set(html.unescape(drawn))))}, scratch)
    return typeset(text, asdict(cover) | {"fonts": json.dumps(CHINESE_FONTS)}, scratch)


def typeset(source: str, inputs: dict[str, str], folder: Path) -> bytes:
    import typst

    (file := folder / "report.typ").write_text(source, encoding="utf-8")
    options: Any = {"font_paths": [str(folder)], "sys_inputs": inputs}
    try:
        # Only for PDF/A does Typst refuse a missing glyph instead of printing a box.
        return typst.compile(str(file), pdf_standards="a-2b", **options)
    except typst.TypstError as error:
        if lost := re.search(r'the text [`"]+(.+?)[`"]+ could not be displayed', error.message):
            escaped = re.match(r"\\u\{(\w+)\}", lost[1])
            raise missing_glyph(chr(int(escaped[1], 16)) if escaped else lost[1][0]) from None
        raise BuildError(f"The PDF cannot be typeset: {error.message}") from None


def missing_glyph(character: str) -> BuildError:
    return BuildError(
        f"No installed font has the character {character} (U+{ord(character):04X}, "
        f"{unicodedata.name(character, 'unnamed').lower()}), so the PDF would show a box. Install "
        "a font that has it: for Chinese, Noto Sans CJK (Debian and Ubuntu: apt install "
        "fonts-noto-cjk); for most other scripts, the Noto fonts. Or build with --format html."
    )
