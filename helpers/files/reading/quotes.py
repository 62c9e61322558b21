"""Values in single quotes, as Weka, Python and SQL write them, become ordinary CSV."""

import re

IN_DOUBLE = r'"(?:[^"]|"")*"'
IN_SINGLE = r"'((?:[^'\\\n]|\\.|'')*)'"


def with_double_quotes(text: str, separator: str, sample: str) -> str:
    """Requote the text, if every cell of the sample that starts with a single quote ends with one.

    A name such as 't Zand shows that the apostrophes are letters.
    """
    if "'" not in sample:
        return text
    mark = re.escape(separator)
    cell_start = rf"(?:^|(?<={mark})) *"
    cell = re.compile(rf"(?m){cell_start}(?:{IN_DOUBLE}|{IN_SINGLE}(?= *(?:{mark}|$)))")
    has_quoted_cells = any(found[1] is not None for found in cell.finditer(sample))
    if not has_quoted_cells or re.search(rf"(?m){cell_start}'", cell.sub("", sample)):
        return text
    return cell.sub(requoted, text)


def requoted(cell: re.Match[str]) -> str:
    return cell[0] if cell[1] is None else in_double_quotes(unescaped(cell[1]))


def unescaped(value: str) -> str:
    """Weka and Python put a backslash before a quote inside a value, and SQL another quote."""
    return re.sub(r"""(?:\\|'(?='))(['"\\%])""", r"\1", value)


def in_double_quotes(value: str) -> str:
    return '"' + value.replace('"', '""') + '"'
