"""From a path to bytes, and from bytes to text."""

import re
from io import BytesIO, TextIOWrapper
from itertools import islice
from pathlib import Path

import chardet

from helpers.files.project import folder_in_words
from helpers.files.reading.options import TableError, require_at_most
from helpers.files.spelling import did_you_mean

ENCODINGS = [
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1250", "cp1251", "cp1252", "cp1254", "gb18030", "cp932", "big5", "cp949"),
]
# A sign that stands alone, such as the pound's in £5, tells nothing about the language.
LETTER = re.compile(rb"[\xc0-\xff]|[\x80-\xbf][@-\xff]|[A-Za-z][\x80-\xbf]")
UNREADABLE = 'is not a workbook or readable text. Save it as "CSV UTF-8", or pass encoding=.'


def read_bytes(path: Path) -> bytes:
    try:
        require_at_most(path.stat().st_size, "bytes")
        return path.read_bytes()
    except FileNotFoundError:
        hint = did_you_mean(path.name, [other.name for other in path.parent.glob("*")])
        problem = f"is not in {folder_in_words(path.parent)}.{hint} Check its name and folder."
        raise TableError(f"cannot be opened, because it {problem}") from None
    except OSError as error:
        problem = f"cannot be opened ({error.strerror}). Check its name and folder."
        raise TableError(problem) from None


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    """The text with plain line ends, and its encoding in words."""
    name = encoding or detect(data)
    try:
        text = TextIOWrapper(BytesIO(data), name).read().lstrip("\ufeff")
    except LookupError:
        raise TableError(f"the encoding {name!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    except UnicodeError:
        problem = f"is not in the encoding {name!r}. Name another, or none."
        raise TableError(problem if encoding else UNREADABLE) from None
    if "\0" in text or re.search("[\x01-\x08\x0e-\x19]", text[:10_000]):
        raise TableError(UNREADABLE)
    words = name.lower().replace("_", "-")
    if not encoding and not words.startswith("utf"):  # A guess, which the reader can check by eye.
        sample = re.search("[^\0-\x7f]{1,6}", text)
        words += f" as in {sample[0]!r}" if sample else ""
    return text, words


def detect(data: bytes) -> str:
    is_ascii = data.isascii()
    words = b"" if is_ascii else words_beyond_ascii(data)
    guess = chardet.detect(
        words,
        max_bytes=len(words) + 1,
        include_encodings=ENCODINGS,
        empty_input_encoding="utf-8" if is_ascii else "cp1252",
        compat_names=False,
    )
    if guess["encoding"] is None:
        raise TableError(UNREADABLE)
    return guess["encoding"]


def words_beyond_ascii(data: bytes) -> bytes:
    """Each such cell once. chardet expects prose, and a table's digits would drown the letters."""
    lines = islice((line for line in BytesIO(data) if not line.isascii()), 2000)
    cells = dict.fromkeys(re.split(rb"[\r\n,;\t]", b"".join(lines)))
    return b" ".join(cell for cell in cells if LETTER.search(cell))
