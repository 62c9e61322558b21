"""Whether the outputs that a notebook has stored belong to today's files and settings."""

import re
from pathlib import Path

from nbformat import NotebookNode

from helpers.export import BuildError
from helpers.export.chapters import Chapter
from helpers.files.fingerprints import STAMP, fingerprints
from helpers.files.settings import DEFAULTS, Settings


def require_current_outputs(chapters: list[Chapter], settings: Settings) -> None:
    today = fingerprints(settings)
    for chapter in chapters:
        cells = [cell for cell in chapter.notebook.cells if cell.cell_type == "code"]
        if not any(cell.outputs for cell in cells):
            continue
        source = "\n".join(cell.source for cell in cells)
        used = [key for key in today if re.search(rf"(settings|set_up\(\))\.{key}\b", source)]
        if then := stored_fingerprints(cells):
            # A file that is absent now is known by its name alone.
            changed = [key for key in used if not then.get(key, "").startswith(today[key])]
        else:
            changed = [key for key in used if not is_default_or_shown(key, settings, chapter)]
        if changed:
            raise BuildError(
                f"The stored outputs of {chapter.path.name} are from other files or settings than "
                f"report.toml has now ({', '.join(changed)}). Build without --no-run, or store "
                "new outputs with: course-report refresh"
            )


def stored_fingerprints(cells: list[NotebookNode]) -> dict[str, str] | None:
    """Those that `set_up` left, unless it has run again since a cell below it did."""
    ran = [cell for cell in cells if cell.execution_count]
    for place, cell in enumerate(ran):
        for output in cell.outputs:
            if STAMP in output.get("metadata", ()):
                is_oldest = all(c.execution_count >= cell.execution_count for c in ran[place:])
                return output.metadata[STAMP] if is_oldest else None
    return None


def is_default_or_shown(key: str, settings: Settings, chapter: Chapter) -> bool:
    """Without fingerprints, go by the names of files and columns that the outputs print."""
    outputs = [output for cell in chapter.notebook.cells for output in cell.get("outputs", ())]
    shown = "\n".join(output.get("data", {}).get("text/markdown", "") for output in outputs)
    value, default = getattr(settings, key), DEFAULTS[key]
    if not isinstance(value, Path):
        return value == default or f"`{value}`" in shown
    if default and value.name == default.name:
        return value.resolve() == (chapter.path.parent / default).resolve()
    return f"`{value.name}: " in shown
