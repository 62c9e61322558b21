"""Find the notebooks, and the cells of each that belong in a report."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.export import PARTS, BuildError
from helpers.files.project import notebooks_folder


@dataclass
class Chapter:
    path: Path
    notebook: NotebookNode
    places: list[int]  # Each cell's number in the file, counted from 1.
    content: bytes  # The file as it was read.

    @property
    def number(self) -> int:
        return int(re.split(r"\D", self.path.name)[0])

    def changed_on_disk(self) -> bool:
        return not self.path.is_file() or self.path.read_bytes() != self.content

    @property
    def is_overview(self) -> bool:
        return self.notebook.metadata.get("part") == "overview"


def tags(cell: NotebookNode) -> set[str]:
    return set(cell.metadata.get("tags", ()))


def find_folder() -> Path:
    if folder := notebooks_folder():
        return folder
    raise BuildError(
        "There is no notebooks/report.toml here. Go to the project's folder, "
        "or make one with: course-report new DIR"
    )


def belongs(cell: NotebookNode, part: str | None) -> bool:
    if "notebook-only" in tags(cell):
        return False
    return part is None or not tags(cell) & ({*PARTS, "both-parts"} - {part})


def read_chapters(folder: Path, part: str | None, whole: bool = False) -> list[Chapter]:
    """The numbered notebooks in order. One whose metadata names no part belongs to every part."""
    numbered = {path: re.match(r"\d+", path.name) for path in folder.glob("*.ipynb")}
    chapters = []
    for _, path in sorted((int(match[0]), path) for path, match in numbered.items() if match):
        content = path.read_bytes()
        try:
            notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
        except (ValueError, AttributeError, nbformat.ValidationError):
            raise BuildError(
                f"{path.name} is not a valid notebook. Mend it or move it away."
            ) from None
        if part is None or notebook.metadata.get("part", part) in (part, "overview"):
            kept = {
                i: cell for i, cell in enumerate(notebook.cells, 1) if whole or belongs(cell, part)
            }
            notebook.cells = list(kept.values())
            chapters.append(Chapter(path, notebook, list(kept), content))
    if not chapters:
        raise BuildError(
            "There is no numbered notebook, such as 01_intro.ipynb, beside report.toml."
        )
    return chapters


def choose(chapters: list[Chapter], wanted: list[str]) -> list[Chapter]:
    """The chapters named by a number, as in 3 or 03, or by the start of their file's name."""

    def matches(chapter: Chapter, name: str) -> bool:
        if name.isdecimal():
            return chapter.number == int(name)
        return chapter.path.name.startswith(Path(name).name)

    for name in wanted:
        if not any(matches(chapter, name) for chapter in chapters):
            numbers = ", ".join(f"{chapter.number:02}" for chapter in chapters)
            raise BuildError(f"There is no notebook {name}. Choose from {numbers}.")
    return [chapter for chapter in chapters if any(matches(chapter, name) for name in wanted)]


def for_storage(notebook: NotebookNode) -> NotebookNode:
    """Without what changes from run to run, and without sliders, which are dead until they run."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if "slider" in tags(cell):
            cell.outputs = []
    return notebook
