import os

import pandas as pd
import pytest

from helpers import read_table, write_predictions
from helpers.files.settings import load_settings
from helpers.files.writing import replace_files


def test_plain_file_in_row_order(tmp_path):
    path = tmp_path / "new 文件夹" / "1234.csv"
    write_predictions([0], path)
    write_predictions(pd.Series([1, 0, 1], index=[9, 2, 5]), path)
    assert path.read_bytes() == b"Income\n1\n0\n1\n"
    assert list(path.parent.iterdir()) == [path]


def test_non_ascii_gets_the_mark_that_excel_needs(tmp_path):
    assert write_predictions(["是"], tmp_path / "p.csv", "类").read_bytes() == "类\n是\n".encode(
        "utf-8-sig"
    )


def test_csv_is_not_passed_off_as_a_workbook(tmp_path):
    with pytest.raises(ValueError, match=r"Name the file p\.csv"):
        write_predictions([1], tmp_path / "p.xlsx")


def test_no_label_becomes_a_formula(tmp_path):
    safe, risky = (
        ["-1", "+", "-", "+1.5", "<=50K", "a;=1"],
        ["=1+1", "@SUM(A1)", "-A1", "+cmd", " =1"],
    )
    path = write_predictions(safe + risky, tmp_path / "p.csv", "=name")
    assert pd.read_csv(path, dtype=str)["'=name"].tolist() == safe + [
        f"'{label}" for label in risky
    ]
    assert '"a;=1"' in path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "labels", [["very good", "so so"], ["a,b", "c;d"], ["是", "否"], [1.5, 2.5]]
)
def test_earlier_predictions_are_replaced_even_after_a_look_at_them(tmp_path, labels):
    path = write_predictions(labels, tmp_path / "p.csv", "wine quality")
    read_table(path, separator=",", header=True)
    write_predictions(labels, path, "wine quality")
    assert pd.read_csv(path)["wine quality"].tolist() == labels


@pytest.mark.parametrize(
    ("content", "was_read"),
    [
        ("a,b\n1,2\n", False),
        ("Income\na;b\n1;2\n", False),
        ("a b\n1 2\n", False),
        ("PK\x03\x04\0\0", False),
        ("a\n1\n2\n", True),
        ("Income\n1\n0\n", True),
    ],
)
def test_an_input_is_never_overwritten(tmp_path, content, was_read):
    path = tmp_path / "input.csv"
    path.write_text(content, encoding="utf-8")
    if was_read:
        read_table(path)
    with pytest.raises(ValueError, match="left alone"):
        write_predictions([1], tmp_path / "sub" / ".." / "input.csv")
    assert path.read_text(encoding="utf-8") == content


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (PermissionError(13, "Denied"), "last cannot be written"),
        (KeyboardInterrupt("stop"), "stop"),
    ],
)
def test_files_are_replaced_together_or_not_at_all(tmp_path, monkeypatch, error, message):
    first, fresh, last = (tmp_path / name for name in ("first", "fresh", "last"))
    replace_files({first: b"old", last: b"old"})
    replace = os.replace

    def locked(source, target):
        if target == last:
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises((OSError, KeyboardInterrupt), match=message):
        replace_files({first: b"new", fresh: b"new", last: b"new"})
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {
        "first": b"old",
        "last": b"old",
    }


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
