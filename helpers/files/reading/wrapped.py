"""Lines that are quoted whole, as a spreadsheet saves a CSV file that it opened as one column."""

import re

from helpers.files.reading.numbers import looks_numeric
from helpers.files.reading.rows import Delimited, find_separator, is_comment, top_of, usual_width

WRAPPED_LINE = re.compile(r'(?m)^"((?:[^"\n]|"")*+)"[;,]*$')


def unwrap_lines(text: str, skip: int) -> str:
    """Take the outer quotes off, if that leaves a table in which the first row fits."""
    sample = top_of(text, skip)
    insides = [line for line in WRAPPED_LINE.findall(sample) if re.search("[,;\t|]", line)]
    if all(looks_numeric(line) for line in insides):  # None at all, or one column such as "1,5".
        return text
    # A spreadsheet wraps every line, or only those with quotes. A quoted title is neither.
    most_lines = 2 * len(insides) > len(sample.split("\n")) - 1
    if not most_lines and not any(re.search('(^|[,;\t|])""', line) for line in insides):
        return text
    unwrapped = WRAPPED_LINE.sub(inside, sample)
    rows = Delimited(unwrapped, separator := find_separator(unwrapped)).first_rows()
    first = next((row for row in rows if not is_comment(row.cells[0])), None)
    if separator != " " and first and len(first.cells) == usual_width(rows) > 1:
        return WRAPPED_LINE.sub(inside, text)
    return text


def inside(line: re.Match[str]) -> str:
    return line[1].replace('""', '"')
