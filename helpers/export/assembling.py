"""Join the chapters into one HTML body, with working links and nothing loaded from elsewhere."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from helpers.export import BuildError
from helpers.export.appendix import source_appendix
from helpers.export.cell_html import cell_html
from helpers.export.chapters import Chapter, tags
from helpers.export.colours import keep_colours
from helpers.export.formulas import FORMULAS, require_readable, rewrite_formulas
from helpers.export.numbering import Target, number_chapter
from helpers.export.pandoc import parsed
from helpers.export.pictures import store_pictures
from helpers.export.tables import tidy_table
from helpers.export.words import WORDS, Cover

HEADINGS = re.compile("^h[1-6]$")
type Targets = dict[tuple[str, str], Target]  # By notebook and anchor.


@dataclass
class Report:
    """What every format is typeset from."""

    body: str
    cover: Cover
    language: str
    folder: Path  # Of its pictures.
    chapters: list[Chapter]
    chapters_before: int = 0  # If it is one notebook, which keeps its own number.

    @property
    def words(self) -> dict[str, str]:
        return WORDS[self.language]


def assemble(
    chapters: list[Chapter],
    scratch: Path,
    language: str,
    with_code: bool = True,
    appendix: bool = False,
    chapters_before: int | None = None,
) -> str:
    """Pictures are written to `scratch`. The overview's closing cells move to the end."""
    body, closing, number = parsed(""), parsed(""), chapters_before or 0
    targets: Targets = {}
    for index, chapter in enumerate(chapters):
        page = chapter_page(chapter, scratch, with_code)
        if not chapter.is_overview:
            number += 1
        own_number, prefix = 0 if chapter.is_overview else number, f"chapter-{index}"
        found = name_anchors(page, chapter, own_number, prefix)
        found |= number_chapter(page, own_number, prefix, WORDS[language])
        targets |= {(chapter.path.name, anchor): target for anchor, target in found.items()}
        for link in page.select("a[href^='#']"):
            link["href"] = chapter.path.name + link["href"]
        for section in page.select("section.closing"):
            closing.extend(list(section.extract().contents))
        body.append(page)
    body.append(closing)
    if appendix:
        body.append(parsed(source_appendix(chapters, WORDS[language]["appendix"])))
    for link in body.select("a[href]"):
        relink(link, targets, is_alone=chapters_before is not None)
    list_each_source_once(body)
    require_readable(body)
    return str(body)


def chapter_page(chapter: Chapter, scratch: Path, with_code: bool) -> Any:
    """The answer follows the title, ahead of the cells that had to run to compute it."""
    macros: list[str] = []
    pieces: list[Any] = []
    answers: list[Any] = []
    for cell, place in zip(chapter.notebook.cells, chapter.places, strict=True):
        if not with_code and "with-code" in tags(cell):
            continue
        where = f"{chapter.path.name}, cell {place}"
        try:
            piece = parsed(cell_html(cell, with_code))
            store_pictures(piece, cell.get("attachments", {}), chapter.path.parent, scratch)
        except BuildError as error:
            raise BuildError(f"{where}: {error}") from None
        rewrite_formulas(piece, macros)
        for formula in piece.select(FORMULAS):
            formula["data-place"] = where
        keep_colours(piece)
        for table in piece.find_all("table"):
            tidy_table(table, cell.cell_type == "code", "counts" in tags(cell))
        for tag in piece.select(f"style, iframe, video, audio, object, script:not({FORMULAS})"):
            tag.extract()
        if cell.cell_type == "code":  # No caption from an earlier cell reaches past this.
            piece.insert(0, piece.new_tag("hr", attrs={"class": "new-cell"}))
        if "closing" in tags(cell):
            piece = parsed(f'<section class="closing">{piece}</section>')
        (answers if "answer" in tags(cell) and pieces else pieces).append(piece)
    page = parsed("")
    for piece in [*pieces[:1], *answers, *pieces[1:]]:
        page.append(piece)
    return page


def name_anchors(page: Any, chapter: Chapter, number: int, prefix: str) -> dict[str, Target]:
    """Give the chapter one title, and each heading an id. Return them as Jupyter names them."""
    if not (title := page.find("h1")):
        page.insert(0, parsed(f"<h1>{escape(chapter.path.stem.replace('_', ' '))}</h1>"))
        title = page.h1
    if first := title.find(string=True):  # The report does its own numbering.
        first.replace_with(re.sub(r"^\d+([.:、]\s*|_|\s+)", "", first))
    for other in page.find_all("h1")[1:]:
        other.name = "h2"
    anchors = {"": Target(prefix, number)}
    for place, heading in enumerate(page.find_all(HEADINGS)):
        if heading.find_parent("section", class_="closing") and heading is not title:
            heading.name = f"h{int(heading.name[1]) - 1}"
        heading["id"] = prefix if heading is title else f"{prefix}-{place}"
        anchors[heading.text.replace(" ", "-")] = Target(heading["id"], number)
        if chapter.is_overview or heading.name > "h2":
            heading["class"] = "unnumbered"
        elif heading is not title and (first := heading.find(string=True)):
            first.replace_with(re.sub(r"^\d+(\.\s+|、)", "", first))
    for place, anchor in enumerate(page.select("a[id]:not([href]), a[name]:not([href])")):
        name = anchor.get("id") or anchor["name"]
        following = anchor.find_next(string=re.compile(r"\S"))
        if following is None or following.parent.name != "script":  # That would be an equation's.
            anchor.name, anchor.attrs = "span", {"id": f"{prefix}-anchor-{place}"}
            anchors[name] = Target(anchor["id"], number)
    return anchors


def relink(link: Any, targets: Targets, is_alone: bool) -> None:
    """Point a link at its target, in that target's numbering. One that is dead becomes text."""
    address = urlsplit(link["href"])
    if address.scheme in ("http", "https", "mailto"):
        return
    name = Path(unquote(address.path)).name
    target = targets.get((name, unquote(address.fragment))) or targets.get((name, ""))
    to_chapter = re.fullmatch(r"([Cc]hapter) \d+", link.text)
    if not target:
        if to_chapter and not is_alone:  # Its number would mean another chapter here.
            link.string = "A separate chapter" if link.text[0] == "C" else "a separate chapter"
        link.unwrap()
        return
    link["href"] = f"#{target.id}"
    if target.number:
        link.string = link.get("data-cite", f"{target.word}\xa0{{}}").format(target.number)
    elif to_chapter:
        link.string = f"{to_chapter[1]} {target.chapter}"


def list_each_source_once(body: Any) -> None:
    """Every notebook says which files it read, and a report need say so only the first time."""
    seen = set()
    for sources in body.select("div.sources"):
        for line in sources.find_all("li"):
            if line.text in seen:
                line.extract()
            seen.add(line.text)
        if not sources.li:
            sources.extract()
