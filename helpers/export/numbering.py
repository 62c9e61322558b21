"""Number a chapter's figures, tables and equations, and give the first two their captions."""

from collections import Counter
from itertools import count
from typing import Any, NamedTuple

DISPLAYS = "script[type='math/tex; mode=display']"


class Target(NamedTuple):
    """What a link can lead to."""

    id: str
    chapter: int
    word: str = ""  # Such as "Figure".
    number: str = ""


def number_chapter(
    page: Any, chapter: int, prefix: str, words: dict[str, str]
) -> dict[str, Target]:
    """Return each numbered thing by its label. Their ids start with `prefix`."""
    counts: Counter[str] = Counter()
    targets, serial = {}, count()

    def next_target(kind: str, labels: str, own_number: str = "") -> Target:
        if not own_number:
            counts[kind] += 1
        number = own_number or (f"{chapter}.{counts[kind]}" if chapter else str(counts[kind]))
        target = Target(f"{prefix}-{kind}-{next(serial)}", chapter, words[kind], number)
        targets.update(dict.fromkeys(filter(None, labels.split(", ")), target))
        return target

    for caption in page.select("p.caption"):
        item = caption.find_next(ends_the_search)
        if item is not None and item.name not in ("p", "hr"):
            kind = "table" if item.name == "table" else "figure"
            attach(page, item, next_target(kind, caption.get("id", "")), caption.extract().text)
    for boundary in page.select("hr.new-cell"):
        boundary.extract()
    for formula in page.select(DISPLAYS):
        labels = ", ".join([formula.get("data-label", ""), anchor_before(formula)])
        target = next_target("equation", labels, formula.get("data-tag", ""))
        box = formula.wrap(page.new_tag("span", id=target.id, attrs={"class": "equation"}))
        box.append(page.new_tag("span", string=f"({target.number})", attrs={"class": "number"}))
    return targets


def ends_the_search(tag: Any) -> bool:
    """A caption's table or picture must come before the next caption and the next code cell."""
    is_boundary = not {"caption", "new-cell"}.isdisjoint(tag.get("class", ()))
    return is_boundary or tag.name in ("table", "img") or tag.has_attr("data-plotly")


def attach(page: Any, item: Any, target: Target, text: str) -> None:
    caption = page.new_tag("caption" if item.name == "table" else "figcaption")
    caption.extend([page.new_tag("strong", string=f"{target.word} {target.number}"), f" {text}"])
    if item.name == "table":
        if item.caption:  # A Styler's own.
            caption.append(f". {item.caption.extract().text}")
        item.insert(0, caption)
        item["id"] = target.id
        return
    picture = item.find_parent("div", class_="figure") or item
    if picture.name == "img" and (paragraph := picture.find_parent("p")):
        paragraph.insert_after(picture.extract())
    picture.wrap(page.new_tag("figure", id=target.id)).append(caption)


def anchor_before(formula: Any) -> str:
    """The id of an empty <a> with no words between it and the formula."""
    anchor = formula.find_previous("a", id=True)
    for element in anchor.next_elements if anchor and not anchor.text else ():
        if element is formula:
            return anchor.extract()["id"]
        if isinstance(element, str) and element.strip():
            break
    return ""
