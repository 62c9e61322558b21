"""Weka's ARFF: the attributes name the columns, and the rows follow the line @data."""

import re
from dataclasses import replace

from helpers.files.reading.options import GAPS, Options, TableError
from helpers.files.reading.quotes import IN_SINGLE, in_double_quotes, unescaped, with_double_quotes
from helpers.files.reading.rows import find_separator, top_of

START = re.compile(r"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s")
DATA = re.compile(r"(?im)^[ \t]*@data\b.*")
COMMENT = re.compile(rf'(?P<quoted>{IN_SINGLE}|"[^"\n]*")|[ \t]*(?<![^\s])%.*')
ATTRIBUTE = re.compile(rf'(?im)^[ \t]*@attribute\s+(?:{IN_SINGLE}|"([^"]*)"|([^\s{{]+))\s*(.*)')


def is_arff(text: str) -> bool:
    return bool(START.match(text) and ATTRIBUTE.search(text) and DATA.search(text))


def from_arff(text: str, options: Options) -> tuple[str, Options]:
    """The same table as CSV, each row on its old line, and what the attributes say about it."""
    declarations, data = DATA.split(text, maxsplit=1)
    above = declarations.count("\n")
    names, categorical, day_first = [], set(), options.day_first
    for *spellings, kind in ATTRIBUTE.findall(declarations):
        names.append(unescaped("".join(spellings)).strip())
        if re.match(r"(?i)\{|string|date\W+yy(?!y)", kind):  # yy/MM/dd would be misread.
            categorical.add(names[-1])
        elif date_format := re.match(r"(?i)date\W+([dM])", kind):
            day_first = date_format[1] == "d"
    data = COMMENT.sub(lambda found: found["quoted"] or "", data) if "%" in data else data
    if data.lstrip().startswith("{"):
        raise TableError("is sparse ARFF, which leaves its zeros out. Save it from Weka as CSV.")
    separator = options.separator or ("," if "," in data else find_separator(top_of(data, 0)))
    header = separator.join(map(in_double_quotes, names))
    known = replace(
        options,
        separator=separator,
        decimal=".",
        header=True,
        skip=above,
        footer=options.footer or 0,
        gaps=frozenset({"", "?"}) if options.gaps == set(GAPS) else options.gaps,
        text=options.text | categorical,
        day_first=day_first,
    )
    return "\n" * above + header + with_double_quotes(data, separator, data), known
