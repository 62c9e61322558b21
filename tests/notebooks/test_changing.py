"""The chapters as a reader uses them: out of order, with other choices, and with edited code."""

import copy
import re
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

import helpers as h
from helpers.export.chapters import tags
from helpers.export.command import main
from helpers.notebook import check_choices

PACKAGE = Path(h.__file__).parent
NAMES = [path.name for path in sorted((PACKAGE.parent / "notebooks").glob("*.ipynb"))]


@pytest.fixture
def small(project):
    """A tenth of Adult, which takes the same paths through the chapters in less time."""
    h.load_adult()[:3000].to_csv("data/adult.data", index=False)
    h.load_adult("test")[:1200].to_csv("data/adult.test", index=False)


def chapter(start):
    return nbformat.read(next(Path("notebooks").glob(f"{start}*")), 4)


def override(notebook, choices):
    (cell,) = (cell for cell in notebook.cells if "parameters" in tags(cell))
    cell.source += f"\n{choices}"
    return notebook


@pytest.mark.parametrize("name", NAMES)
def test_running_the_cells_again_backwards_changes_no_output(small, execute, name):
    notebook = chapter(name)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    again = [new_code_cell(cell.source) for cell in reversed(cells)]
    shown = execute(new_notebook(cells=copy.deepcopy(cells) + again))
    assert shown[len(cells) :][::-1] == shown[: len(cells)]


def test_a_changed_choice_reaches_the_sweep_and_leaves_the_first_model_described_truly(
    small, execute
):
    cells = [cell for cell in chapter("03").cells if cell.cell_type == "code"]
    starts = ('say(f"""It is fitted', "coded, is_high", "# X_train and y_train")
    places = [next(i for i, cell in enumerate(cells) if cell.source.startswith(s)) for s in starts]
    later = [
        "FIRST_K, METRIC = 15, 'euclidean'",
        *(cells[place].source for place in places),
        "print(baseline(1).model.metric)",
    ]
    shown = execute(new_notebook(cells=cells[: places[-1]] + [new_code_cell(s) for s in later]))
    assert shown[-4:-2] == [shown[place] for place in places[:2]]
    assert shown[-1] == "euclidean\n"


def test_columns_in_round_brackets_are_refused():
    with pytest.raises(ValueError, match=r"COLUMNS needs square brackets, as in \['age', 'sex'\]"):
        check_choices(COLUMNS=("age", "sex"))


def test_every_chapter_follows_every_choice(small, report_text):
    columns = ["age", "education", "occupation", "capital-gain"]
    Path("notebooks/report.toml").write_text(
        f"ks = [8, 2, 4]\nfolds = 3\nmetric = 'euclidean'\ncolumns = {columns}\n"
        "submit = 'baseline'\niris_test_share = 0.3\niris_seed = 7\ntarget = 'class'",
        encoding="utf-8",
    )
    for start, choices in {"03": "FIRST_K = 15", "05": "CLUSTERS = 4", "06": "DEPTH = 1"}.items():
        nbformat.write(override(chapter(start), choices), next(Path("notebooks").glob(f"{start}*")))
    assert main(["build", "--format", "html", "--no-code"]) == 0
    text = report_text()
    train, test = (h.load_adult(f"data/adult.{kind}") for kind in ("data", "test"))
    model = h.Chain([h.Imputer(), h.OrdinalEncoder()], h.KNNClassifier(metric="euclidean"))
    grid = {"model__n_neighbors": [2, 4, 8]}
    search = h.grid_search(model, grid, train[columns], train["income"], cv=3)
    for expected in (
        f"Cross-validation chooses K={search.best_params_['model__n_neighbors']},",
        "KNN, K=15",
        "Euclidean distance over age, education, occupation and capital-gain",
        "uses 4 attributes",
        "spread over the 3 folds",
        "in 3-fold cross-validation",
        "with the seed 7 leaves 105 training flowers",
        "With K=4, z-scores",
        "depth at most 1",
    ):
        assert expected in text
    assert set(re.findall(r"(\d+) test flowers", text)) == {"45"}
    assert not re.search(r"\bnan\b|-1 other|K=19", text)
    written = pd.read_csv("report/predictions.csv")["Income"]
    assert (written == (search.best_estimator_.predict(test[columns]) == ">50K")).all()


@pytest.mark.parametrize(
    ("start", "choices"),
    [
        ("03", "KS = range(1, 2); COLUMNS = ['occupation']"),
        ("03", "KS = [1, 3]; COLUMNS = ['workclass', 'sex']"),
        ("02", "COLUMNS = ['age']"),
        ("05", "CLUSTERS = 1"),
        ("06", "DEPTH = 30; TEST_SHARE = 0.7"),
    ],
)
def test_extreme_choices(small, execute, start, choices):
    assert not re.search(r"\bnan\b", "".join(execute(override(chapter(start), choices))))


@pytest.mark.parametrize(
    ("setting", "choices", "message"),
    [
        ("iris = '../data/irs.csv'", "", "TableError: irs.csv: .* Did you mean 'iris.csv'"),
        ("iris_test_share = 30", "", "InputError: report.toml: iris_test_share must lie between"),
        ("", "CLUSTERS = 'four'", "InputError: CLUSTERS must be a whole number"),
    ],
)
def test_a_mistake_gets_one_line(execute, setting, choices, message):
    Path("notebooks/report.toml").write_text(setting, encoding="utf-8")
    notebook = override(chapter("05"), choices)
    notebook.cells = notebook.cells[:4]
    first_error = next(text for text in execute(notebook, allow_errors=True) if text)
    assert re.fullmatch(f"{message}.*", first_error)


EDIT = """
import os, pathlib
def edit(old, new):
    path = pathlib.Path(knn.__file__)
    later = path.stat().st_mtime + 2
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, (later, later))
"""


def test_an_edited_textbook_file_is_run_and_listed_or_else_not_listed(execute):
    shutil.copytree(PACKAGE, "notebooks/helpers", ignore=shutil.ignore_patterns("__pycache__"))
    use = "print(knn.manhattan(np.array([[3, 4]]), 0), manhattan(np.array([[3, 4]]), 0))"
    sources = [
        chapter("03").cells[1].source + EDIT + "assert 'notebooks' in knn.__file__",
        use,
        "edit('query).sum(axis=1)', 'query).max(axis=1)')",
        use,
        "show_source(knn)",
        "edit('def uniform', 'oops\\ndef uniform'); edit('query).max', 'query).min')",
        "show_source(knn)",
        "edit('oops', '')",
        use,
    ]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    shown = execute(notebook, allow_errors=True)
    assert [shown[i] for i in (0, 1, 3, 8)] == ["", "[7] [7]\n", "[4] [4]\n", "[3] [3]\n"]
    assert "query).max(axis=1)" in shown[4]
    assert "its old code is still running" in shown[6]
    assert "```" not in shown[6]
