"""A fingerprint of each setting, which a notebook stores with its outputs."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from helpers.files.settings import OUTPUTS, Settings

STAMP = "course-report"  # The key in an output's metadata.


def fingerprints(settings: Settings) -> dict[str, str]:
    """For each setting that can change a result. A file has one for its name and its content."""
    values = asdict(settings)
    return {
        key: fingerprint(value)
        for key, value in values.items()
        if key not in (*OUTPUTS, "word_template")
    }


def fingerprint(value: Any) -> str:
    if not isinstance(value, Path):
        return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
    try:
        with value.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()[:12]
    except OSError:  # The chapter that reads it will say so.
        content = ""
    return fingerprint(value.name) + content
