"""Make pandas' HTML tables fit a page."""

import copy
import re
from typing import Any

PAGE_CHARACTERS = 112  # About what a line of the PDF's tables holds.
NUMBER = re.compile(r"[-+−<]? ?[\d.,]+(e[-+]?\d+)?%?|NaN|<NA>|–|\.\.\.|")


def tidy_table(table: Any) -> None:
    """One header row, numbers to the right, and a table that is too wide cut into several."""
    head, body = (table.select(f"{part} > tr") for part in ("thead", "tbody"))
    for cell in table.select("thead th, td"):
        cell["align"] = "center" if cell.get("colspan") else "right"
    if not head or not body or table.select("[colspan], [rowspan]"):
        return
    if len(head) == 2:  # pandas gives the index's name a row of its own.
        for upper, lower in zip(head[0].find_all("th"), head[1].find_all("th"), strict=False):
            upper.string = " \\ ".join(filter(None, [lower.text, upper.text]))
        head.pop().extract()
    head[0].attrs = {}
    columns = list(zip(*(row.find_all(["th", "td"]) for row in head + body), strict=False))
    keys, pieces, used = len(body[0].find_all("th")), [[]], 0  # type: int, list[list[int]], int
    widths = []
    for cells in columns:
        numeric = all(NUMBER.fullmatch(cell.text.strip()) for cell in cells[len(head) :])
        for cell in cells:
            cell["align"] = "right" if numeric else "left"
        words = (word for cell in cells for word in re.findall(r"[^\s-]+-?", cell.text))
        widths.append(3 + min(24, max((len(word.encode("gb18030")) for word in words), default=0)))
    for i in range(keys, len(columns)):
        if pieces[-1] and sum(widths[:keys]) + used + widths[i] > PAGE_CHARACTERS:
            pieces, used = [*pieces, []], 0
        pieces[-1].append(i)
        used += widths[i]
    for piece in pieces:
        part = copy.copy(table)
        for row in part.find_all("tr"):
            for i, cell in enumerate(row.find_all(["th", "td"])):
                if i >= keys and i not in piece:
                    cell.extract()
        table.insert_before(part)
    table.extract()
