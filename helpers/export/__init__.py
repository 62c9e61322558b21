"""Run the notebooks, and bind them into one report as HTML, PDF and Word."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
PARTS = {
    "adult": "Predicting income from the Adult census data",
    "iris": "Telling Iris species apart",
    "table": "Predicting one column of a table from the others",
}


class BuildError(Exception):
    """Something that the reader can mend. The command prints it without a traceback."""
