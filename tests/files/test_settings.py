import pytest

from helpers.files.datasets import BUNDLE
from helpers.files.settings import Settings, load_settings


def test_settings_start_at_their_file(tmp_path):
    (tmp_path / "report.toml").write_text(
        "iris = '花 1.csv'\nstudent_id = 42", encoding="utf-8-sig"
    )
    settings = load_settings(tmp_path)
    assert (settings.iris, settings.student_id, settings.to_predict) == (
        tmp_path / "花 1.csv",
        "42",
        None,
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("autor = 'x'", "no setting 'autor'"),
        (r'iris = "C:\data"', "single quotes"),
        (r'iris = "C:\new"', "single quotes"),
        ("ks = 5", "ks must be a list"),
        ("ks = [1, 0]", "at least 1, not 0"),
        ("ks = [3, 3]", "twice"),
        ("folds = 1", "folds must be a whole number of at least 2"),
        ("metric = 'Euclidian'", "Did you mean 'euclidean'"),
        ("columns = ['age', 'ocupation']", "Did you mean 'occupation'"),
        ("columns = ['income']", "not 'income'"),
        ("submit = 'tree'", "'best', 'baseline'"),
        ("predictions = '../data/iris.csv'", "own file"),
    ],
)
def test_bad_settings(tmp_path, line, message):
    (tmp_path / "report.toml").write_text(line, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("'O'Brien'", "O'Brien"),
        ("'O'Brien'  # me", "O'Brien"),
        ("two words", "two words"),
        ("“curly”", "curly"),
        (r'"C:\data"', r"C:\data"),
        (r"'C:\Users\O'Brien'", r"C:\Users\O'Brien"),
    ],
)
def test_the_advice_on_quotes_works(tmp_path, typed, meant):
    path = tmp_path / "report.toml"
    path.write_text(f"title = 'T'\nauthor = {typed}\n", encoding="utf-8")
    with pytest.raises(ValueError, match="line 2") as refusal:
        load_settings(tmp_path)
    path.write_text(str(refusal.value).split("as: ")[1], encoding="utf-8")
    assert load_settings(tmp_path).author == meant


def test_the_bundled_file_spells_out_the_defaults(monkeypatch):
    monkeypatch.chdir(BUNDLE / "notebooks")
    assert load_settings() == Settings()
