"""Two faults that only an xlsx file's XML shows: a far-off cell, and a formula with no result."""

import re
from io import BytesIO
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from helpers.files.reading.options import LIMITS, TableError, require_at_most

CELL_START = rb'<(?:\w+:)?c\s(?=[^>]*?\br="([A-Z]+)(\d+)")'
FILLED_CELL = re.compile(CELL_START + rb"[^>]*(?<!/)>(?!\s*</)")
FORMULA_CELL = re.compile(
    CELL_START
    + rb"([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</[^>]*>)\s*"  # The formula.
    + rb"(<(?:\w+:)?v\b[^>]*>([^<]*))?"  # Its stored result.
)
SPARE_CELLS, CELLS_PER_FILLED = 200_000, 100


class SheetFiles:
    """The XML of each sheet. Other kinds of workbook have none, and pass both checks."""

    def __init__(self, data: bytes) -> None:
        self.parts: dict[str, str] = {}
        self.asks_for_calculation = False
        if not data.startswith(b"PK"):
            return
        self.archive = ZipFile(BytesIO(data))
        require_at_most(sum(part.file_size for part in self.archive.infolist()), "bytes")
        if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(self.archive.namelist()):
            return
        book = self.archive.read("xl/workbook.xml")
        self.asks_for_calculation = b'fullCalcOnLoad="1"' in book
        links = ElementTree.fromstring(self.archive.read("xl/_rels/workbook.xml.rels"))
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        for sheet in ElementTree.fromstring(book).iterfind(".//{*}sheet"):
            link = next(value for key, value in sheet.items() if key.endswith("}id"))
            self.parts[sheet.get("name", "")] = str(PurePosixPath("/xl", targets[link]))[1:]

    def xml(self, sheet: str) -> bytes:
        return self.archive.read(self.parts[sheet]) if sheet in self.parts else b""

    def require_compact(self, sheet: str) -> None:
        """Loading a sheet takes memory for every cell between its corners, however empty."""
        cells = FILLED_CELL.findall(self.xml(sheet))
        if not cells:
            return
        rows = {int(row) for row in {row for _, row in cells}}
        columns = {column_number(letters) for letters in {letters for letters, _ in cells}}
        height, width = max(rows) - min(rows) + 1, max(columns) - min(columns) + 1
        too_wide = width > LIMITS["columns"] >= len(columns)
        if not too_wide and height * width <= SPARE_CELLS + CELLS_PER_FILLED * len(cells):
            return
        if height / len(rows) > width / len(columns):
            letters, row = max(cells, key=lambda cell: int(cell[1]))
        else:
            letters, row = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
        raise TableError(
            f"cell {(letters + row).decode()} of sheet {sheet!r} lies far outside the table. "
            "Delete it."
        )

    def require_calculated(self, sheet: str) -> None:
        """A program that writes formulas stores no results for them, or 0 for every one."""
        xml = self.xml(sheet)
        formulas = FORMULA_CELL.findall(xml) if re.search(rb"[<:]f[ >]", xml) else []
        all_zero = self.asks_for_calculation and all(value == b"0" for *_, value in formulas)
        for letters, row, attributes, stored, value in formulas:
            is_empty_text = stored and b't="str"' in attributes
            if all_zero or not (value or is_empty_text):
                raise TableError(
                    f"the formula in cell {(letters + row).decode()} was never calculated. Open "
                    "the file in a spreadsheet program, recalculate it and save it."
                )


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number
