"""Where the reader's project is, and how a message names a folder."""

from pathlib import Path


def notebooks_folder() -> Path | None:
    """The folder with report.toml, seen from the project's folder or from a notebook."""
    for folder in (Path("notebooks"), Path()):
        if (folder / "report.toml").is_file():
            return folder
    return None


def folder_in_words(folder: Path) -> str:
    """A folder as the reader sees it: from the project, although a notebook runs in notebooks/."""
    notebooks = notebooks_folder()
    in_project = notebooks is not None and notebooks.resolve().name == "notebooks"
    start = notebooks.resolve().parent if notebooks and in_project else Path.cwd()
    folder = folder.resolve()
    if folder == start:
        return "the project's folder" if notebooks else "the current folder"
    if folder.is_relative_to(start):
        folder = folder.relative_to(start)
    return f"the folder {folder.as_posix()}"
