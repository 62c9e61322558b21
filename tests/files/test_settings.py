import pytest

from helpers.files.settings import load_settings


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
        ("predictions = '../data/iris.csv'", "own file"),
    ],
)
def test_bad_settings(tmp_path, line, message):
    (tmp_path / "report.toml").write_text(line, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        load_settings(tmp_path)
