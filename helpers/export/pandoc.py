"""pandoc, which turns the assembled HTML into each format."""

import subprocess
from pathlib import Path
from typing import Any

import pypandoc
from bs4 import BeautifulSoup

from helpers.export import BuildError


def parsed(html: str) -> Any:
    return BeautifulSoup(html, "html.parser")


def require_pandoc() -> None:
    """The one that comes with the package is an Intel program, even on Apple Silicon."""
    try:
        subprocess.run([pypandoc.get_pandoc_path(), "--version"], check=True, capture_output=True)
    except OSError, subprocess.CalledProcessError:
        raise BuildError(
            "pandoc, which typesets the report, cannot run here. Install it from pandoc.org. On a "
            "Mac, either of these also works: brew install pandoc; softwareupdate --install-rosetta"
        ) from None


def pandoc(body: str, to: str, *options: str, file: Path | None = None) -> str:
    # Without raw HTML in its input, nothing that a notebook holds can run in the page.
    arguments = ["--wrap=none", "--eol=lf", "--quiet", *options]
    return pypandoc.convert_text(
        body, to, "html-auto_identifiers", arguments, outputfile=file, verify_format=False
    )


def mathml_option() -> str:
    version = tuple(map(int, pypandoc.get_pandoc_version().split(".")[:2]))
    return "--math-method=mathml" if version >= (3, 12) else "--mathml"
