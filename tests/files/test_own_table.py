import numpy as np
import pandas as pd
import pytest

from helpers.files.own_table.task import classification_task

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "size": RANDOM.normal(size=40),
        "colour": ["red", "blue", "red", "green"] * 10,
        "kind": ["cat", "dog"] * 20,
    }
)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("n", RANDOM.permutation(40) + 100, "id-like"),
        ("用户ID", RANDOM.integers(10**6, size=40), "id-like"),
        ("column 0", RANDOM.integers(10**6, 10**7, size=40), "id-like"),
        ("ticket", [f"T-{i}" for i in range(40)], "id-like"),
        ("remark", [f"seen on day {i}" for i in range(40)], "free text"),
        ("serial", np.cumsum(RANDOM.integers(1, 4, 40)), "id-like"),
        ("row", [np.nan, *range(39)], "id-like"),
        ("body mass index", RANDOM.normal(size=40), None),
        ("year", 2024, "constant"),
        ("blank", np.nan, "empty"),
        ("kind_code", [0, 1] * 20, "a copy of the target"),
        ("salary", RANDOM.integers(10**5, 10**6, size=40), None),
        ("store_id", [1, 2, 3, 4, 5] * 8, None),
    ],
)
def test_columns_set_aside(name, values, reason):
    table = TABLE.copy()
    table[name] = values
    task = classification_task(table, "kind")
    assert list(task.set_aside) == ([name] if reason else [])
    assert task.set_aside.get(name, "").startswith(reason or "")
    assert name in classification_task(table, "kind", keep=[name]).X


def test_spellings_merge_and_unlabelled_rows_go():
    task = classification_task(
        TABLE.assign(kind=["Cat", "d og", None, *TABLE["kind"][3:]]), " KIND"
    )
    assert task.y.value_counts().to_dict() == {"dog": 20, "cat": 19}
    assert len(task.notes) == 2


def test_integer_labels_survive_gaps():
    assert (
        classification_task(TABLE.assign(kind=[np.nan, -1, 1, 1] * 10), "kind").y.dtype == "int64"
    )


@pytest.mark.parametrize(
    ("table", "target", "message"),
    [
        (TABLE, "knid", "Did you mean 'kind'"),
        (TABLE, "size", "continuous"),
        (TABLE.assign(kind=RANDOM.integers(1000, size=40)), "kind", "continuous"),
        (TABLE.assign(kind="cat"), "kind", "single class 'cat'"),
        (TABLE[:10], "kind", "Only 10 rows"),
        (TABLE[["kind"]].assign(same=1), "kind", "No column is left"),
    ],
)
def test_refusals(table, target, message):
    with pytest.raises(ValueError, match=message):
        classification_task(table, target)


def test_a_second_table_is_aligned_by_name():
    task = classification_task(TABLE, "kind")
    new = pd.DataFrame({"Colour": ["RED", "pink"], "extra": 1, "size": [1.0, 2.0]})
    assert task.align(new).to_dict("list") == {"size": [1, 2], "colour": ["red", "pink"]}
    with pytest.raises(ValueError, match="lacks the column 'size'"):
        task.align(new.drop(columns="size"))


def test_headerless_tables_are_aligned_without_their_label():
    task = classification_task(TABLE.iloc[:, ::-1].set_axis(range(3), axis=1), 0)
    assert task.align(pd.DataFrame([["red", 1.5]])).to_dict("list") == {
        "column 1": ["red"],
        "column 2": [1.5],
    }


def test_new_rows_need_no_column_but_the_features():
    table = pd.DataFrame({"code": ["01", "02"] * 15, "t": ["1", "1", "2"] * 10})
    options = classification_task(table, "t").for_new_rows({"text": ["t", "code"], "skip": 1})
    assert options == {"text": ["code"], "skip": 1}


def test_the_commonest_spelling_wins():
    table = pd.DataFrame({"x": [1.5, 2.5, 4.0] * 10, "t": ["YES"] + ["yes"] * 14 + ["no"] * 15})
    assert set(classification_task(table, "t").y) == {"yes", "no"}
