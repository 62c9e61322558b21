"""Write predictions as a CSV file, and never over anything else."""

import csv
import re
from io import StringIO
from pathlib import Path

import pandas as pd

from helpers.core.checks import InputError, Labels, listed, require_same_rows
from helpers.core.labels import as_labels
from helpers.files.project import folder_in_words
from helpers.files.reading import files_read
from helpers.files.replacing import replace_files
from helpers.files.staging import destination, staging_folder, waiting_place

_written: set[Path] = set()  # Reading these back does not make them inputs.


def write_predictions(
    labels: Labels, path: str | Path, column: str = "Income", ids: pd.Series | None = None
) -> Path:
    """Write one CSV column, in row order and without an index. Return the file that was written.

    labels: one prediction for each row.
    path: the file. If it exists, it must be empty or hold only columns with the same header.
    column: the header.
    ids: a named Series, which is written as a column in front.
    """
    path = destination(Path(path).expanduser())
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise InputError(f"Predictions are written as CSV. Name the file {path.stem}.csv instead.")
    if path in files_read - _written:
        raise InputError(
            f"{path.name} was read as an input, so it was left alone. "
            "Choose another name for the predictions."
        )
    content = as_csv(labels, column, ids)
    require_replaceable(path, content)
    if staging := staging_folder():
        path = waiting_place(staging, path)
    replace_files({path: content})
    _written.add(path)
    return path


def as_csv(labels: Labels, column: str, ids: pd.Series | None) -> bytes:
    """With a byte-order mark only for non-ASCII text, which Excel would garble without one."""
    labels = as_labels(labels, "labels")
    values = pd.Series(labels, name=column)
    columns = [values.astype(int) if values.dtype.kind == "b" else values]
    if ids is not None:
        if not isinstance(ids, pd.Series) or ids.name is None:
            raise InputError("ids needs a name for its header. Pass a column, as table['id'].")
        require_same_rows(labels=labels, ids=ids)
        columns.insert(0, ids.astype(object).fillna(""))
    header = [as_inert(values.name) for values in columns]
    cells = [c.map({value: as_inert(value) for value in c.unique()}).tolist() for c in columns]
    # Excel splits at semicolons in many countries, which could leave a formula in the next cell.
    risky = any(re.search("[;\t\r]", "".join(texts)) for texts in (header, *cells))
    file = StringIO()
    writer = csv.writer(
        file, lineterminator="\n", quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
    )
    writer.writerows([header, *zip(*cells, strict=True)])
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_inert(label: object) -> str:
    """A label that no spreadsheet runs as a formula. Numbers and bare signs stay as they are."""
    text = str(label)
    harmless = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+/]+|[=@]", text)
    return f"'{text}" if re.match(r"\s*[-+=@]|[\t\r]", text) and not harmless else text


def require_replaceable(path: Path, content: bytes) -> None:
    """Refuse to put the predictions in `content` in place of anything but earlier ones."""
    header = next(csv.reader(StringIO(content.decode("utf-8-sig"))))
    if path.is_file() and not holds_predictions(path, header):
        raise InputError(
            f"{path.name} in {folder_in_words(path.parent)} holds something other than "
            f"predictions headed {listed(header)}, so it was left alone. Move it away, or choose "
            "another name for the predictions."
        )


def holds_predictions(path: Path, header: list[str]) -> bool:
    """Whether a file is empty, or has this header and no more columns by any usual separator."""
    try:
        for separator in ",;\t" if len(header) == 1 else ",":
            with path.open(encoding="utf-8-sig", newline="") as file:
                rows = csv.reader(file, delimiter=separator)
                if separator == "," and next(rows, header) != header:
                    return False
                if any(len(row) > len(header) for row in rows):
                    return False
    except UnicodeError, csv.Error:
        return False
    return True
