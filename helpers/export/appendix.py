"""The appendix: the textbook files of the algorithms that a report uses."""

import re

from helpers.export.cell_html import box, listing
from helpers.export.chapters import Chapter
from helpers.files.source import PACKAGE

# For each file, the names in a cell that show that its algorithm is used.
SIGNS = {
    "preparing": r"Imputer|OrdinalEncoder|ValueDifferenceEncoder|ZScore|preparing\.\w+",
    "knn": r"KNNClassifier|knn_ladder|knn\.\w+",
    "kmeans": r"KMeans|classify_by_clusters|kmeans\.\w+",
    "tree": r"DecisionTreeClassifier|Forest|pruned_tree|tree\.grow",
}


def source_appendix(chapters: list[Chapter], title: str) -> str:
    cells = [cell for chapter in chapters for cell in chapter.notebook.cells]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    used = [name for name, signs in SIGNS.items() if re.search(rf"\b({signs})[(\[]", code)]
    html = f'<h1 id="appendix" class="unnumbered">{title}</h1>'
    for name in used or SIGNS:
        source = (PACKAGE / "textbook" / f"{name}.py").read_text(encoding="utf-8")
        html += f'<h2 id="source-{name}" class="unnumbered">helpers/textbook/{name}.py</h2>'
        html += box("source", listing(source, "python"))
    return html
