"""Replace files whole and together, or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from helpers.core.checks import InputError
from helpers.files.project import folder_in_words

REFUSED = (errno.EACCES, errno.EPERM, errno.EROFS)


class WriteError(InputError, OSError):
    """A file cannot be written where the caller asked."""


def replace_files(contents: Mapping[Path, bytes]) -> None:
    """Give each path its new content, or, after any error or Ctrl-C, none of them.

    A link stays a link, and a file keeps its permissions.
    """
    with ExitStack() as clean_up, ExitStack() as undo:
        for link, content in contents.items():
            path = link.resolve()
            new, old = prepare(path, content, clean_up)
            undo.callback(restore, path, old, new)
            try:
                os.replace(new, path)
            except OSError as error:
                advice = "If another program has it open, close that and try again."
                raise cannot_write(path, error.strerror, advice) from None
        undo.pop_all()


def prepare(path: Path, content: bytes, clean_up: ExitStack) -> tuple[Path, Path]:
    """The new file and a copy of the old one, both under hidden names beside `path`."""
    if path.is_dir():
        raise cannot_write(path, "a folder has that name", "Rename the folder.")
    if path.exists() and not os.access(path, os.W_OK):
        raise cannot_write(path, "it is read-only", "Make it writable, or write somewhere else.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True)
        folder = Path(clean_up.enter_context(scratch))
        # A file made in that private folder would inherit its permissions on Windows.
        new, old = path.with_name(f".{folder.name}"), folder / "old"
        clean_up.callback(new.unlink, missing_ok=True)
        new.write_bytes(content)
        if path.exists():
            shutil.copy2(path, old)
            shutil.copymode(path, new)
    except OSError as error:
        if error.errno not in REFUSED:
            raise cannot_write(path, error.strerror, "Write to another folder.") from None
        nearest = next(parent for parent in path.parents if os.path.exists(parent))
        cause = f"{folder_in_words(nearest)} is read-only"
        raise cannot_write(path, cause, "Make it writable, or write to another folder.") from None
    return new, old


def restore(path: Path, old: Path, new: Path) -> None:
    if new.exists():  # It never took the old file's place.
        return
    if old.exists():
        os.replace(old, path)
    else:
        path.unlink()


def cannot_write(path: Path, cause: str | None, advice: str) -> WriteError:
    return WriteError(f"{path.name} cannot be written ({cause}). {advice}")
