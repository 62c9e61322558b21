"""Numbers as spreadsheets save them: 5,200.50, 5.200,50 €, ($7), 12%, −3 and １２."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

PLAIN_FORMS = str.maketrans(
    "０１２３４５６７８９．，＋－−–％＄￥￡’\xa0\u202f\u2009", "0123456789.,+---%$¥£'   "
)
SYMBOL, CODE = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿元円%])", r"(?:USD|EUR|GBP|CHF|zł|Kč|kr\.?)"
BEFORE, AFTER = rf"{SYMBOL} *|{CODE} +", rf" *{SYMBOL}| +{CODE}"
EXPONENT = r"(?:[eE][-+]?\d+)?"
LAKHS = r"[1-9]\d?(?:,\d\d)+,\d{3}"  # India's 12,34,567.
# The digits, for each decimal mark. The other mark, a space or an apostrophe groups thousands.
DIGITS = {
    ".": rf"(?:\d+|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+|{LAKHS})(?:\.\d*)?|\.\d+",
    ",": r"(?:\d+|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d*)?|,\d+",
}
NUMBER = {
    mark: re.compile(rf"([-+]?)({BEFORE})?(-?)((?:{digits}){EXPONENT})({AFTER})?", re.ASCII)
    for mark, digits in DIGITS.items()
}
NUMBER_LIKE = re.compile(
    rf"['(]?[-+]?({BEFORE})?[-(]?((\d+([.,' ]\d{{3}})*|{LAKHS})([.,]\d*)?|[.,]\d+){EXPONENT}"
    rf"({AFTER}| ?[cmk][mg])?\)?"
)
IP_ADDRESS = re.compile(r"[12]\d\d(\.[12]\d\d){3}")


class Number(NamedTuple):
    plain: str  # As Python would write it.
    unit: str  # A currency sign, % or nothing.


def plain_forms(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(PLAIN_FORMS)


def looks_numeric(cell: str) -> bool:
    """Whether its writer meant a number, even one that cannot be read, such as 5.1 cm."""
    return bool(NUMBER_LIKE.fullmatch(plain_forms(cell)))


def read_number(cell: str, decimal: str) -> Number | None:
    cell = plain_forms(cell)
    if cell.endswith(")") and "(" in cell:  # An accountant's minus.
        cell = cell[:-1].replace("(", "-")
    if not (parts := NUMBER[decimal].fullmatch(cell)):
        return None
    sign, before, late_sign, digits, after = parts.groups("")
    if sign and late_sign:
        return None
    thousands = "," if decimal == "." else "."
    digits = digits.replace(thousands, "").replace(" ", "").replace("'", "").replace(decimal, ".")
    return Number(sign + late_sign + digits, (before + after).strip())


def certain_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark of most cells that only one mark can read, such as 5,1 but not 5,100."""
    votes = []
    for cell in set(cells):
        marks = [mark for mark in ".," if read_number(cell, mark)]
        if len(marks) == 1 and not IP_ADDRESS.fullmatch(cell):
            votes += marks
    return max(".,", key=votes.count) if votes else None


class DoubtfulNumber(Exception):
    """Holds a cell such as 1,200, which nothing in its file explains."""


def settle_decimal(columns: Collection[Collection[str]], points_may_group: bool) -> str:
    """The decimal mark of a whole file, from each column's different cells."""
    numeric = [[cell for cell in column if looks_numeric(cell)] for column in columns]
    if mark := certain_decimal(cell for column in numeric for cell in column):
        return mark
    unexplained = []
    for column in numeric:
        doubtful = [plain_forms(cell) for cell in column if reads_two_ways(cell)]
        with_comma = [cell for cell in doubtful if "," in cell]
        if not with_comma and not (doubtful and points_may_group):
            continue
        if are_thousands(doubtful, column):
            return "." if with_comma else ","
        unexplained += [cell for cell in column if reads_two_ways(cell)]
    if unexplained:
        raise DoubtfulNumber(unexplained[0])
    return "."


def reads_two_ways(cell: str) -> bool:
    by_point, by_comma = read_number(cell, "."), read_number(cell, ",")
    return bool(by_point and by_comma and by_point != by_comma)


def are_thousands(doubtful: list[str], column: list[str]) -> bool:
    """1,200 is over a thousand beside 950, and so is $1,200: no price has three decimals there."""
    if any(re.search("[$£¥].*,", cell) for cell in doubtful):
        return True
    whole = [read_number(cell, ".") for cell in column]
    return any(number and re.fullmatch(r"-?[1-9]\d\d", number.plain) for number in whole)
