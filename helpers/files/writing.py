"""Write predictions as a CSV file, and never over anything else."""

import csv
import re
from io import StringIO
from pathlib import Path

import pandas as pd

from helpers.core.checks import InputError, Labels
from helpers.core.labels import as_labels
from helpers.files.project import folder_in_words
from helpers.files.reading import files_read
from helpers.files.replacing import replace_files
from helpers.files.staging import destination, staging_folder, waiting_place

_written: set[Path] = set()  # Reading these back does not make them inputs.


def write_predictions(labels: Labels, path: str | Path, column: str = "Income") -> Path:
    """Write one CSV column, in row order and without an index. Return the file that was written.

    labels: one prediction for each row.
    path: the file. If it exists, it must be empty or hold one column with the same header.
    column: the header.
    """
    path = destination(Path(path).expanduser())
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError(f"Predictions are written as CSV. Name the file {path.stem}.csv instead.")
    if path in files_read - _written:
        raise InputError(
            f"{path.name} was read as an input, so it was left alone. "
            "Choose another name for the predictions."
        )
    content = as_csv(labels, column)
    require_replaceable(path, content)
    if staging := staging_folder():
        path = waiting_place(staging, path)
    replace_files({path: content})
    _written.add(path)
    return path


def as_csv(labels: Labels, column: str) -> bytes:
    """With a byte-order mark only for non-ASCII text, which Excel would garble without one."""
    values = pd.Series(as_labels(labels, "labels"))
    values = values.astype(int) if values.dtype.kind == "b" else values
    cells = values.map({value: as_inert(value) for value in values.unique()})
    # Excel splits at semicolons in many countries, which could leave a formula in the next cell.
    risky = re.search("[;\t\r]", "".join([str(column), *cells.unique()]))
    text = pd.DataFrame({as_inert(column): cells.to_numpy()}).to_csv(
        index=False, lineterminator="\n", quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
    )
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_inert(label: object) -> str:
    """A label that no spreadsheet runs as a formula. Numbers and bare signs stay as they are."""
    text = str(label)
    harmless = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+/]+|[=@]", text)
    return f"'{text}" if re.match(r"\s*[-+=@]|[\t\r]", text) and not harmless else text


def require_replaceable(path: Path, content: bytes) -> None:
    """Refuse to put the predictions in `content` in place of anything but earlier ones."""
    (header,) = next(csv.reader(StringIO(content.decode("utf-8-sig"))))
    if path.is_file() and not holds_predictions(path, header):
        raise InputError(
            f"{path.name} in {folder_in_words(path.parent)} holds something other than one "
            f"column headed {header!r}, so it was left alone. Move it away, or choose another "
            "name for the predictions."
        )


def holds_predictions(path: Path, header: str) -> bool:
    """Whether a file is one column under this header, by any usual separator, or is empty."""
    try:
        for separator in ",;\t":
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = csv.reader(file, delimiter=separator)
                if next(rows, [header]) != [header] or any(len(row) > 1 for row in rows):
                    return False
    except (UnicodeError, csv.Error):
        return False
    return True
