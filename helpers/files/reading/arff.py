"""Weka's ARFF: the attributes name the columns, and the rows follow the line @data."""

import re
from dataclasses import replace

from helpers.files.reading.options import Options, TableError
from helpers.files.reading.quotes import IN_SINGLE, in_double_quotes, unescaped, with_double_quotes
from helpers.files.reading.rows import find_separator, top_of

START = re.compile(r"(?i)(?:\s|%.*)*+@(?:relation|attribute)\s")
DATA = re.compile(r"(?im)^[ \t]*@data\b.*")
ATTRIBUTE = re.compile(rf'(?im)^[ \t]*@attribute\s+(?:{IN_SINGLE}|"([^"]*)"|([^\s{{]+))\s*(.*)')


def is_arff(text: str) -> bool:
    return bool(START.match(text) and ATTRIBUTE.search(text) and DATA.search(text))


def from_arff(text: str, options: Options) -> tuple[str, Options]:
    """The same table as CSV, each row on its old line, and what the attributes say about it."""
    declarations, data = DATA.split(text, maxsplit=1)
    above = declarations.count("\n")
    names, categorical = [], set()
    for *spellings, kind in ATTRIBUTE.findall(declarations):
        names.append(unescaped("".join(spellings)).strip())
        if kind.lower().startswith(("{", "string")):
            categorical.add(names[-1])
    data = re.sub(r"(?m)^[ \t]*%.*", "", data)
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
        text=options.text | categorical,
    )
    return "\n" * above + header + with_double_quotes(data, separator, data), known
