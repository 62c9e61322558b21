import pandas as pd
import pytest

from helpers import read_table, write_predictions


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
        ("print(1)\n", False),
        ("Dear all\nsee you soon\n", False),
        ("truth\n1\n0\n", False),
        ("income\n1\n0\n", False),
        ("Income tax\n1\n", False),
        ("\nIncome\n1\n", False),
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


def test_ids_stand_in_front_and_such_a_file_replaces_only_its_like(tmp_path):
    path, ids = tmp_path / "p.csv", pd.Series(["007", None, "=A1"], name="no")
    for _ in range(2):
        write_predictions(["a", "b", "c;d"], path, "kind", ids)
    assert path.read_text() == '"no","kind"\n"007","a"\n"","b"\n"\'=A1","c;d"\n'
    with pytest.raises(ValueError, match="left alone"):
        write_predictions(["a"], path, "kind")
    with pytest.raises(ValueError, match="ids has 3 rows"):
        write_predictions(["a"], path, "kind", ids)
