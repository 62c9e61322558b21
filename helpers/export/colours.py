"""The colours of table cells and of words, in the attributes that each format needs."""

import re
from typing import Any

from PIL import ImageColor


def keep_colours(page: Any) -> None:
    for style in page.find_all("style"):  # A Styler colours its cells by their ids.
        for selectors, rules in re.findall(r"([^{}]+)\{([^}]*)\}", style.string or ""):
            for name in re.findall(r"#([\w-]+)\s*(?=,|$)", selectors.strip()):
                for cell in page.find_all(id=name):
                    cell["style"] = f"{cell.get('style', '')};{rules}"
    for font in page.select("font[color]"):
        font.name, font.attrs = "span", {"style": f"color: {font['color']}"}
    for mark in page.find_all("mark"):
        mark.name, mark.attrs = "span", {"class": "mark"}
    for tag in page.select("td[style], th[style], span[style]"):
        ink, paper = (colour_in(tag["style"], name) for name in ("color", "background(-color)?"))
        if paper and tag.name != "span":
            tag["typst:fill"] = f'rgb("#{paper}")'
            tag.append(page.new_tag("span", attrs={"class": "shade", "data-colour": paper}))
        if ink:
            attributes = {"typst:text:fill": f'rgb("#{ink}")', "data-custom-style": f"Ink {ink}"}
            wrap_content(page, tag, attributes)


def colour_in(style: str, name: str) -> str:
    """As six hexadecimal digits, or nothing."""
    found = re.search(rf"(?<![-\w]){name}\s*:\s*(?P<colour>[^;]+)", style)
    try:
        return bytes(ImageColor.getrgb(found["colour"].strip())[:3]).hex() if found else ""
    except ValueError:  # Such as "inherit".
        return ""


def wrap_content(page: Any, tag: Any, attributes: dict[str, str]) -> None:
    span = page.new_tag("span", attrs=attributes)
    span.extend(list(tag.contents))
    tag.append(span)
