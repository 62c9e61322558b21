"""Make HTML tables fit a page."""

import copy
import re
from typing import Any

PAGE_CHARACTERS = 98  # About what a line of a table holds on paper.
NUMBER = re.compile(r"[-+−<]? ?[\d.,]+(e[-+]?\d+)?%?|NaN|<NA>|–|\.\.\.|\?|")
type Grid = list[list[Any]]


def tidy_table(table: Any, is_output: bool, has_counts: bool) -> None:
    """Give it plain rows, put numbers to the right, and cut it into several if it is too wide."""
    head, body = (as_grid(table.select(f"{part} > tr")) for part in ("thead", "tbody"))
    rows = head + body
    if not head or not body or len({len(row) for row in rows}) > 1:
        return
    keys = sum(cell.name == "th" for cell in body[0])
    if len(head) > 1 and not any(cell.text.strip() for cell in head[-1][keys:]):
        merge_index_names(head)
    for cells in zip(*body, strict=True) if has_counts else ():
        mark_thousands(cells)
    columns = list(zip(*head, *body, strict=True))
    for cells in columns if is_output else ():
        numeric = all(NUMBER.fullmatch(cell.text.strip()) for cell in cells[len(head) :])
        for cell in cells:
            cell["align"] = "right" if numeric else "left"
    widths = [width_of(cells) for cells in columns]
    for number, piece in enumerate(pieces_that_fit(widths, keys)):
        table.insert_before(part_of(table, head, body, [*range(keys), *piece], number == 0))
    table.extract()


def as_grid(rows: list[Any]) -> Grid:
    """A cell for every place. One that spans columns is repeated; below a tall one are blanks."""
    grid: list[dict[int, Any]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        for cell in row.find_all(["th", "td"], recursive=False):
            left = next(place for place in range(len(grid[top]) + 1) if place not in grid[top])
            across, down = (span_of(cell, name) for name in ("colspan", "rowspan"))
            for line in range(top, min(top + down, len(rows))):
                for place in range(left, left + across):
                    grid[line][place] = copy.copy(cell)
                    grid[line][place].attrs |= {"data-group": f"{top}-{left}"}
                    if line > top:
                        grid[line][place].clear()
    return [[cells[place] for place in sorted(cells)] for cells in grid]


def span_of(cell: Any, name: str) -> int:
    span = cell.attrs.pop(name, "1")
    return max(int(span), 1) if span.isdecimal() else 1


def merge_index_names(head: Grid) -> None:
    """pandas gives the index's names a row of their own."""
    for upper, lower in zip(head[-2], head.pop(), strict=True):
        if lower.text.strip():
            upper.string = " \\ ".join(filter(None, [lower.text.strip(), upper.text.strip()]))


def mark_thousands(cells: tuple[Any, ...]) -> None:
    for cell in cells:
        if cell.name == "td" and re.fullmatch(r"\d{4,}(\.\d)?", cell.text):
            whole, point, decimals = cell.text.partition(".")
            cell.string = f"{int(whole):,}{point}{decimals}"


def width_of(cells: tuple[Any, ...]) -> int:
    """That of its longest word, in characters. Chinese ones count twice."""
    words = (word for cell in cells for word in re.findall(r"[^\s-]+-?", cell.text))
    return 2 + min(24, max((len(word.encode("gb18030")) for word in words), default=0))


def pieces_that_fit(widths: list[int], keys: int) -> list[list[int]]:
    """The columns of each piece, besides the first `keys`, which all pieces repeat."""
    pieces: list[list[int]] = [[]]
    for column in range(keys, len(widths)):
        used = sum(widths[:keys]) + sum(widths[i] for i in pieces[-1])
        if pieces[-1] and used + widths[column] > PAGE_CHARACTERS:
            pieces.append([])
        pieces[-1].append(column)
    return pieces


def part_of(table: Any, head: Grid, body: Grid, columns: list[int], first: bool) -> Any:
    part = copy.copy(table)
    part.attrs = {} if first else {"data-continued": ""}
    if part.caption and not first:
        part.caption.extract()
    for section, grid in ((part.thead, head), (part.tbody, body)):
        blank_row = copy.copy(section.tr)
        blank_row.clear()
        blank_row.attrs = {}
        section.clear()
        for cells in grid:
            section.append(joined(copy.copy(blank_row), [cells[i] for i in columns]))
    return part


def joined(row: Any, cells: list[Any]) -> Any:
    """Fill the row, with neighbours that were one cell as one cell again."""
    previous = None
    for cell in map(copy.copy, cells):
        group = cell.attrs.pop("data-group")
        cell.attrs.pop("id", None)
        if group == previous:
            last = row.contents[-1]
            last["colspan"], last["align"] = int(last.get("colspan", 1)) + 1, "center"
        else:
            row.append(cell)
        previous = group
    return row
