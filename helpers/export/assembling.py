"""Join the chapters into one HTML body, with working links and nothing loaded from elsewhere."""

import base64
import mimetypes
import re
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from helpers.export import BuildError
from helpers.export.appendix import source_appendix
from helpers.export.cell_html import cell_html
from helpers.export.chapters import Chapter, tags
from helpers.export.tables import tidy_table


def parsed(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def assemble(chapters: list[Chapter], scratch: Path, with_code: bool, appendix: bool) -> str:
    """Pictures are written to `scratch`. The overview's closing cells move to the end."""
    body, closing, targets, number = parsed(""), parsed(""), {}, 0
    for index, chapter in enumerate(chapters):
        page, back = parsed(""), parsed("")
        # The answer follows the title, ahead of the cells that had to run to compute it.
        cells = chapter.notebook.cells
        answers = [cell for cell in cells[1:] if "answer" in tags(cell)]
        others = [cell for cell in cells[1:] if "answer" not in tags(cell)]
        for cell in [*cells[:1], *answers, *others]:
            section = back if "closing" in tags(cell) else page
            section.append(parsed(cell_html(cell, with_code)))
        if not (title := page.find("h1")):
            page.insert(0, parsed(f"<h1>{escape(chapter.path.stem.replace('_', ' '))}</h1>"))
            title = page.h1
        if first := title.find(string=True):  # The report does its own numbering.
            first.replace_with(re.sub(r"^\d+([.:、]\s*|_|\s+)", "", first))
        for other in page.find_all("h1")[1:]:
            other.name = "h2"
        for heading in back.find_all(re.compile("^h[2-6]$")):
            heading.name = f"h{int(heading.name[1]) - 1}"
        if not chapter.is_overview:
            number += 1
        targets[chapter.path.name, ""] = f"chapter-{index}", number
        headings = [h for part in (page, back) for h in part.find_all(re.compile("^h[1-6]$"))]
        for place, heading in enumerate(headings):
            heading["id"] = f"chapter-{index}" + (f"-{place}" if heading is not title else "")
            targets[chapter.path.name, heading.text.replace(" ", "-")] = heading["id"], number
            if chapter.is_overview or heading.name > "h2":
                heading["class"] = "unnumbered"
        for link in page.select("a[href^='#']") + back.select("a[href^='#']"):
            link["href"] = chapter.path.name + link["href"]
        body.append(page)
        closing.append(back)
    body.append(closing)
    if appendix:
        body.append(parsed(source_appendix(chapters)))
    for link in body.select("a[href]"):
        relink(link, targets)
    for place, image in enumerate(body.find_all("img")):
        store(image, chapters[0].path.parent, scratch / f"picture-{place}")
    for table in body.select("table.dataframe"):
        tidy_table(table)
    for tag in body.select("style, iframe, video, audio, object, script:not([type^='math/tex'])"):
        tag.extract()
    return str(body)


def relink(link: Any, targets: dict[tuple[str, str], tuple[str, int]]) -> None:
    """Point a link between notebooks at its heading. One that would be dead becomes text."""
    address = urlsplit(link["href"])
    if address.scheme in ("http", "https", "mailto"):
        return
    name = Path(unquote(address.path)).name
    target = targets.get((name, unquote(address.fragment))) or targets.get((name, ""))
    numbered = re.fullmatch(r"([Cc]hapter) \d+", link.text)
    if target:
        link["href"] = f"#{target[0]}"
        if numbered:
            link.string = f"{numbered[1]} {target[1]}"
    else:
        if numbered:
            link.string = f"{'T' if link.text[0] == 'C' else 't'}he companion report"
        link.unwrap()


def store(image: Any, folder: Path, file: Path) -> None:
    """Write a picture beside the report's source. One from the web becomes a link to it."""
    source = image.get("src", "")
    if embedded := re.fullmatch(r"data:([^;]+);base64,(.*)", source, re.DOTALL):
        suffix, content = mimetypes.guess_extension(embedded[1]), base64.b64decode(embedded[2])
    elif "//" in source:
        text = escape(image.get("alt") or source)
        image.replace_with(parsed(f'<a href="{escape(source)}">{text}</a>'))
        return
    elif (path := folder / unquote(source)).is_file():
        suffix, content = path.suffix, path.read_bytes()
    else:
        raise BuildError(
            f"A notebook shows the picture {source}, which is not there. Mend the link."
        )
    file.with_suffix(suffix or "").write_bytes(content)
    image["src"] = file.with_suffix(suffix or "").name
