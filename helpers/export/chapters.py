"""Find the notebooks, and the cells of each that belong in a report."""

import re
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from helpers.export import BuildError
from helpers.files.project import notebooks_folder

ASSIGNMENTS = ("adult", "iris")  # The parts that share the overview, and the reader's notebooks.


@dataclass
class Chapter:
    path: Path
    notebook: NotebookNode
    places: list[int]  # Each cell's number in the file, counted from 1.
    content: bytes  # The file as it was read.

    def changed_on_disk(self) -> bool:
        return not self.path.is_file() or self.path.read_bytes() != self.content

    @property
    def part(self) -> str:
        """One that names no part belongs to both assignments, as the overview does."""
        return self.notebook.metadata.get("part", "overview")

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
    return part not in ASSIGNMENTS or not tags(cell) & ({*ASSIGNMENTS, "both-parts"} - {part})


def numbered_notebooks(folder: Path) -> list[Path]:
    found = [path for path in folder.glob("*.ipynb") if number_of(path) is not None]
    if not found:
        raise BuildError(
            "There is no numbered notebook, such as 01_intro.ipynb, beside report.toml."
        )
    return sorted(found, key=lambda path: (number_of(path), path))


def number_of(path: Path) -> int | None:
    digits = re.match(r"\d+", path.name)
    return int(digits[0]) if digits else None


def read_whole(path: Path) -> Chapter:
    content = path.read_bytes()
    try:
        notebook = nbformat.reads(content.decode("utf-8-sig"), as_version=4)
    except ValueError, AttributeError, nbformat.ValidationError:
        raise BuildError(f"{path.name} is not a valid notebook. Mend it or move it away.") from None
    return Chapter(path, notebook, list(range(1, len(notebook.cells) + 1)), content)


def only_its_part(chapter: Chapter, part: str | None) -> Chapter:
    """Drop the cells that do not belong in the report, or in this part of it."""
    cells = chapter.notebook.cells
    chapter.places = [i for i in chapter.places if belongs(cells[i - 1], part)]
    chapter.notebook.cells = [cells[i - 1] for i in chapter.places]
    return chapter


def read_chapters(folder: Path, part: str | None) -> list[Chapter]:
    """The numbered notebooks of this part, in order."""
    chapters = []
    for chapter in map(read_whole, numbered_notebooks(folder)):
        if part in (None, chapter.part) or (part in ASSIGNMENTS and chapter.part == "overview"):
            chapters.append(only_its_part(chapter, part))
    if not chapters:
        raise BuildError(f"No numbered notebook belongs to the part {part}.")
    return chapters


def named_notebooks(folder: Path, wanted: list[str]) -> list[Path]:
    """Each is named by its number, as in 3 or 03, or by the start of its file's name."""
    paths, chosen = sorted(folder.glob("*.ipynb")), []
    for name in wanted:
        if name.isdecimal():
            matches = [path for path in paths if number_of(path) == int(name)]
        else:
            matches = [path for path in paths if path.name.startswith(Path(name).name)]
        if not matches:
            names = ", ".join(path.stem.split("_")[0] for path in paths)
            raise BuildError(f"There is no notebook {name}. Choose from {names}.")
        chosen += matches
    return sorted(set(chosen))


def for_storage(notebook: NotebookNode) -> NotebookNode:
    """Without what changes from run to run, and without sliders, which are dead until they run."""
    notebook.metadata.pop("widgets", None)
    notebook.metadata["language_info"] = {"name": "python"}
    for cell in notebook.cells:
        if "slider" in tags(cell):
            cell.outputs = []
    return notebook
