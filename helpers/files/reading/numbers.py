"""Numbers as spreadsheets save them: 5,200.50, 5.200,50 €, ($7), 12%, −3 and １２."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

PLAIN_FORMS = str.maketrans(
    "０１２３４５６７８９．，＋－−–％＄￥￡’\xa0\u202f\u2009", "0123456789.,+---%$¥£'   "
)
SYMBOL = r"(?:[A-Z]{0,2}[$¥]|[£₠-₿฿元円%])"  # ₠ to ₿ is Unicode's block of currency signs.
CODE = r"(?:USD|EUR|GBP|CHF|RM|zł|Kč|(?:kr|Rs|руб)\.?)"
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
ZERO = re.compile(rf"({SYMBOL}) *-")
HAS_MARK = re.compile("[.,．，]")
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
    if zero := ZERO.fullmatch(cell):  # And an accountant's zero.
        return Number("0", zero[1])
    if not (parts := NUMBER[decimal].fullmatch(cell)):
        return None
    sign, before, late_sign, digits, after = parts.groups("")
    if sign and late_sign:
        return None
    thousands = "," if decimal == "." else "."
    digits = digits.replace(thousands, "").replace(" ", "").replace("'", "").replace(decimal, ".")
    return Number(sign + late_sign + digits, (before + after).strip())


def is_mostly_numeric(cells: Collection[str]) -> bool:
    return bool(cells) and 2 * sum(map(looks_numeric, cells)) >= len(cells)


def certain_decimal(columns: Iterable[Collection[str]]) -> str | None:
    """The decimal mark of most numbers that only one mark can read, such as 5,1 but not 5,100."""
    votes = []
    for column in filter(is_mostly_numeric, columns):
        for cell in filter(HAS_MARK.search, column):
            marks = [mark for mark in ".," if read_number(cell, mark)]
            if len(marks) == 1 and not IP_ADDRESS.fullmatch(cell):
                votes += marks
    return max(".,", key=votes.count) if votes else None


class DoubtfulNumber(Exception):
    """Holds a cell such as 1,200, which nothing in its file explains."""


def settle_decimal(columns: Collection[Collection[str]], separator: str) -> str | None:
    """The decimal mark of a whole file, from each column's different cells. None if it has none."""
    numeric = [column for column in columns if is_mostly_numeric(column)]
    if mark := certain_decimal(numeric):
        return mark
    unexplained = []
    for column in numeric:
        doubtful = [cell for cell in column if is_doubtful(cell, separator)]
        if doubtful and are_thousands(doubtful, column, separator):
            return "." if "," in plain_forms(doubtful[0]) else ","
        unexplained += doubtful
    if unexplained:
        raise DoubtfulNumber(unexplained[0])
    return None


def is_doubtful(cell: str, separator: str) -> bool:
    """1,200 always is. 1.200 is where points group thousands: with semicolons, or with euros."""
    by_point, by_comma = read_number(cell, "."), read_number(cell, ",")
    if not by_point or not by_comma or by_point == by_comma:
        return False
    return "," in plain_forms(cell) or separator == ";" or by_point.unit not in ("", "%", "$", "£")


def are_thousands(doubtful: list[str], column: Collection[str], separator: str) -> bool:
    """No price has three decimals, as in $1,200. And 1,200 stands beside 950 only as thousands."""
    if any(re.search("[$£¥].*,", plain_forms(cell)) for cell in doubtful):
        return True
    numbers = [number.plain for cell in column if (number := read_number(cell, "."))]
    has_hundreds = any(re.fullmatch(r"-?[1-9]\d\d", number) for number in numbers)
    # A format that writes 950 without decimals would write no last 0 as a decimal either.
    ends_in_zero = any(re.search(r"0\D*$", plain_forms(cell)) for cell in doubtful)
    return has_hundreds and (ends_in_zero or separator == ",")
