"""Write files whole or not at all."""

import csv
import hashlib
import os
import re
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

import pandas as pd

from helpers.core.checks import Labels
from helpers.core.labels import as_labels
from helpers.files.reading import files_read, find_separator, split_rows

# Builds and tests name a folder here. Predictions wait in it until every notebook has run.
STAGING_VARIABLE = "COURSE_REPORT_STAGING"
_written: set[Path] = set()  # Reading these back does not make them inputs.


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Replace all of the files, or, after any error or Ctrl-C, none."""
    with ExitStack() as folders, ExitStack() as undo:
        try:
            for path, content in contents.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                scratch = tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True)
                folder = Path(folders.enter_context(scratch))
                # A file made in that private folder would inherit its permissions on Windows.
                new, old = path.with_name(f".{folder.name}"), folder / "old"
                folders.callback(new.unlink, missing_ok=True)
                new.write_bytes(content)
                if path.exists():
                    old.write_bytes(path.read_bytes())
                undo.callback(_restore, path, old, new)
                os.replace(new, path)
        except OSError as error:
            raise OSError(
                f"{path.name} cannot be written ({error.strerror}). "
                "If another program has it open, close that and try again."
            ) from None
        undo.pop_all()


def _restore(path: Path, old: Path, new: Path) -> None:
    if new.exists():  # It never took the old file's place.
        return
    if old.exists():
        os.replace(old, path)
    else:
        path.unlink()


def staged_files(folder: Path) -> dict[Path, bytes]:
    """The predictions that wait in a staging folder, by their real destination."""
    return {
        Path(note.read_text(encoding="utf-8")): note.with_suffix(".csv").read_bytes()
        for note in folder.glob("*.destination")
    }


def as_inert(label: object) -> str:
    """A label that no spreadsheet runs as a formula. Numbers and bare signs stay as they are."""
    text = str(label)
    harmless = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+/]+|[=@]", text)
    return f"'{text}" if re.match(r"\s*[-+=@]|[\t\r]", text) and not harmless else text


def holds_predictions(path: Path, column: str) -> bool:
    """Whether a file begins like one that `write_predictions` wrote: UTF-8 text in one column."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        head = file.read(50_000)
    separator = find_separator(head, 0)
    if separator == " " and head.startswith(f"{column}\n"):
        separator = ","  # The spaces are inside the labels.
    readable = not re.search("[\0\ufffd]", head)
    return readable and all(len(cells) == 1 for _, cells in split_rows(head, separator))


def write_predictions(labels: Labels, path: str | Path, column: str = "Income") -> Path:
    """Write one CSV column, in row order and without an index. Return the file that was written.

    It has a byte-order mark only if it has non-ASCII text, which Excel would garble without one.
    """
    values = as_labels(labels, "labels")
    values = values.astype(int) if values.dtype.kind == "b" else values
    cells = values.map({value: as_inert(value) for value in values.unique()})
    # Excel splits at semicolons in many countries, which could leave a formula in the next cell.
    risky = re.search("[;\t\r]", "".join([column, *cells.unique()]))
    text = pd.DataFrame({as_inert(column): cells.to_numpy()}).to_csv(
        index=False, lineterminator="\n", quoting=csv.QUOTE_ALL if risky else csv.QUOTE_MINIMAL
    )
    path = Path(path).expanduser().resolve()
    if path.suffix.lower() in (".xlsx", ".xls"):
        raise ValueError(f"Predictions are written as CSV. Name the file {path.stem}.csv instead.")
    is_input = path in files_read - _written
    if path.is_file() and (is_input or not holds_predictions(path, as_inert(column))):
        raise ValueError(
            f"{path.name} was read as an input or holds other data than predictions, so it was "
            "left alone. Choose another name for the predictions."
        )
    if staging := os.environ.get(STAGING_VARIABLE):
        note = Path(staging, hashlib.sha256(bytes(path)).hexdigest()[:16] + ".destination")
        note.write_text(str(path), encoding="utf-8")
        path = note.with_suffix(".csv")
    replace_files({path: text.encode("utf-8" if text.isascii() else "utf-8-sig")})
    _written.add(path)
    return path
