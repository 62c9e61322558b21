"""During a build or a test, predictions wait in a staging folder until every notebook has run."""

import hashlib
import json
import os
from pathlib import Path

STAGING_VARIABLE = "COURSE_REPORT_STAGING"  # Names that folder to the notebooks' kernels.


def staging_folder() -> Path | None:
    name = os.environ.get(STAGING_VARIABLE)
    return Path(name) if name else None


def redirect(staging: Path, usual: Path, out: Path) -> None:
    """Tell the notebooks that what they write under `usual` will end up under `out`."""
    folders = [str(usual.resolve()), str(out.resolve())]
    (staging / "redirect.json").write_text(json.dumps(folders), encoding="utf-8")


def destination(path: Path) -> Path:
    """The file that writing to `path` will really replace."""
    path = path.parent.resolve() / path.name
    staging = staging_folder()
    if staging and (note := staging / "redirect.json").exists():
        usual, out = json.loads(note.read_text(encoding="utf-8"))
        if path.is_relative_to(usual):
            path = out / path.relative_to(usual)
    return path.resolve()


def waiting_place(staging: Path, path: Path) -> Path:
    """Where the content for `path` waits. A note beside it names `path`."""
    note = staging / f"{hashlib.sha256(bytes(path)).hexdigest()[:16]}.destination"
    note.write_text(str(path), encoding="utf-8")
    return note.with_suffix(".csv")


def staged_files(staging: Path) -> dict[Path, bytes]:
    """The predictions that are waiting, by their destination."""
    return {
        Path(note.read_text(encoding="utf-8")): note.with_suffix(".csv").read_bytes()
        for note in staging.glob("*.destination")
    }
