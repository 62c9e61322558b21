"""The report as a Word file, with real styles, equations and tables."""

import re
from io import BytesIO
from pathlib import Path
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import RGBColor
from PIL import Image

from helpers.export.assembling import Report
from helpers.export.pandoc import pandoc, parsed
from helpers.export.pdf import drawn_as_png
from helpers.export.pictures import PAGE_PIXELS
from helpers.export.word_layout import fit_to_page
from helpers.export.word_styles import reference_document

PPI = 200
GAP = "\xa0" * 10  # Before an equation's number. LibreOffice ignores TeX's own spaces.
COVER_STYLES = {"course": "Course", "title": "Title", "subtitle": "Subtitle"}
COVER_STYLES |= {"author": "Author", "student_id": "Author", "date": "Date"}


def as_docx(report: Report, template: Path | None = None) -> bytes:
    page = parsed(report.body)
    for lost in page.select(".lost-glyphs"):
        lost.extract()
    for number in page.select("span.equation > span.number"):
        number.parent.script.string += rf" \text{{{GAP}{number.extract().text}}}"
    for table in page.select("table[data-continued]"):  # Word would join it to the one above.
        table.insert_before(parsed("<p>\xa0</p>"))
    for item in page.select("li:not(:has(p, ul, ol, input))"):  # Else it gets a table's small type.
        paragraph = page.new_tag("p")
        paragraph.extend(list(item.contents))
        item.append(paragraph)
    for centred in page.select("div.centred, :not(figure) > div.figure"):
        centred["data-custom-style"] = "Figure"
    for picture in page.select("figure > div.figure"):
        picture.unwrap()
    for place, shade in enumerate(page.select("span.shade")):
        shade["id"] = f"shade{shade['data-colour']}{place}"
    with_png_pictures(page, report.folder)
    page.insert(0, front_pages(page, report))

    reference, file = report.folder / "reference.docx", report.folder / "report.docx"
    reference_document(template).save(str(reference))
    options = [f"--reference-doc={reference}", f"--resource-path={report.folder}"]
    options += [f"--metadata=lang:{'zh-CN' if report.language == 'zh' else 'en-GB'}"]
    pandoc(str(page), "docx", *options, file=file)

    document = docx.Document(str(file))
    document.core_properties.title = report.cover.title[:255]
    document.core_properties.author = report.cover.author[:255]
    finish_contents(document)
    apply_colours(document)
    fit_to_page(document)
    document.save(saved := BytesIO())
    return saved.getvalue()


def with_png_pictures(page: Any, folder: Path) -> None:
    images = page.select("img[src$='.svg']")
    for image, content in zip(
        images, drawn_as_png([i["src"] for i in images], folder, PPI), strict=True
    ):
        image["src"] += ".png"
        (folder / image["src"]).write_bytes(content)
        width = Image.open(BytesIO(content)).width * 96 // PPI
        image["width"] = image.get("width", str(width) if width < PAGE_PIXELS else "100%")


def front_pages(page: Any, report: Report) -> Any:
    """The cover and the contents. The headings in `page` get their numbers on the way."""
    front = parsed("")

    def add(style: str, content: Any) -> None:
        block = front.new_tag("div", attrs={"data-custom-style": style})
        block.append(front.new_tag("p"))
        block.p.append(content)
        front.append(block)

    for name, style in COVER_STYLES.items():
        if text := getattr(report.cover, name):
            # A word joiner keeps the last Chinese character off a line of its own.
            add(style, re.sub(r"(?<=[\u4e00-\u9fff]{12})(?=[\u4e00-\u9fff]$)", "\u2060", text))
    add("TOC Heading", report.words["contents"])
    chapter, section = report.chapters_before, 0
    for heading in page.select("h1[id], h2[id]"):
        if "unnumbered" not in heading.get("class", ()):
            chapter, section = (chapter + 1, 0) if heading.name == "h1" else (chapter, section + 1)
            heading.insert(0, f"{chapter}.{section} " if section else f"{chapter} ")
        add(
            f"toc {heading.name[1]}",
            front.new_tag("a", href=f"#{heading['id']}", string=heading.text),
        )
    return front


def field(kind: str, instruction: str = "") -> list[Any]:
    """The runs that begin a field, or the one that ends it."""
    parts = [f'<w:fldChar w:fldCharType="{kind}"/>']
    if instruction:
        parts += [f'<w:instrText xml:space="preserve">{instruction}</w:instrText>']
        parts += ['<w:fldChar w:fldCharType="separate"/>']
    return [parse_xml(f"<w:r {nsdecls('w')}>{part}</w:r>") for part in parts]


def finish_contents(document: Any) -> None:
    """Make the entries a table of contents that Word fills with page numbers on opening."""
    entries = [p for p in document.paragraphs if p.style.name.lower() in ("toc 1", "toc 2")]
    entries[0]._p[1:1] = field("begin", r'TOC \o "1-2" \h \z')
    entries[-1]._p.extend(field("end"))
    first_heading = next(p for p in document.paragraphs if p.style.name.lower() == "heading 1")
    first_heading.paragraph_format.page_break_before = True
    update = parse_xml(
        f'<w:updateFields {nsdecls("w")} w:val="true"/>'
    )  # Only Word knows the pages.
    later = ("hdrShapeDefaults", "footnotePr", "endnotePr", "compat", "rsids", "themeFontLang")
    names = [*(f"w:{name}" for name in later), "m:mathPr", "w:clrSchemeMapping", "w:decimalSymbol"]
    document.settings.element.insert_element_before(update, *names)


def apply_colours(document: Any) -> None:
    """pandoc keeps only their names: of an empty style for words, and of a bookmark in a cell."""
    for style in document.styles:
        if named := re.fullmatch(r"Ink (\w{6})", style.name or ""):
            style.font.color.rgb = RGBColor.from_string(named[1].upper())
        elif style.name == "CommentTok":  # pandoc's own is too pale to read.
            style.font.color.rgb = RGBColor(0x56, 0x61, 0x6B)
    for table in document.tables:
        for cell in table._tbl.iter_tcs():
            if shades := cell.xpath(".//w:bookmarkStart[starts-with(@w:name, 'shade')]/@w:name"):
                shade = f'<w:shd {nsdecls("w")} w:val="clear" w:fill="{shades[0][5:11]}"/>'
                cell.get_or_add_tcPr().append(parse_xml(shade))
