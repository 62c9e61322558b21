import numpy as np
import pandas as pd
import pytest

from helpers.files.own_table import read_new_rows, read_task

RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "size": RANDOM.normal(size=40).round(3),
        "colour": ["red", "blue", "red", "green"] * 10,
        "kind": ["cat", "dog"] * 20,
    }
)
BY_CLASS = TABLE.sort_values("kind")


@pytest.fixture
def task_of(tmp_path):
    def task_of(table, target="kind", header=True, **choices):
        table.to_csv(tmp_path / "table.csv", index=False, header=header)
        return read_task(tmp_path / "table.csv", target, **choices)

    return task_of


@pytest.fixture
def new_rows(tmp_path):
    def new_rows(text, task, id=""):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        return read_new_rows(tmp_path / "new.csv", task, id)

    return new_rows


@pytest.mark.parametrize(
    ("table", "name", "values", "reason"),
    [
        (TABLE, "n", RANDOM.permutation(40) + 100, "id-like"),
        (TABLE, "用户ID", RANDOM.integers(10**6, size=40), "id-like"),
        (TABLE, "column 0", RANDOM.integers(10**6, 10**7, size=40), "id-like"),
        (TABLE, "ticket", [f"T-{i}" for i in range(40)], "id-like"),
        (TABLE, "remark", [f"seen on day {i}" for i in range(40)], "free text"),
        (TABLE, "serial", np.cumsum(RANDOM.integers(1, 4, 40)), "id-like"),
        (TABLE, "row", [np.nan, *range(39)], "id-like"),
        (TABLE, "ref", np.arange(40) * 5000, "id-like"),
        (BY_CLASS, "ref", np.cumsum(RANDOM.integers(1, 9000, 40)), "id-like"),
        (TABLE, "year", 2024, "constant"),
        (TABLE, "blank", np.nan, "empty"),
        (TABLE, "alive", [0, 1] * 20, "a copy of the target"),
        (TABLE, "sound", [None, "woof"] + ["miaow", "woof"] * 19, "a copy of the target"),
        (TABLE, "licence", [None, "yes"] * 20, "a copy of the target"),
        (TABLE, "body mass index", RANDOM.normal(size=40), None),
        (TABLE, "price index", RANDOM.permutation(40) + 90, None),
        (TABLE, "heat index", RANDOM.integers(900, size=40), None),
        (TABLE, "age", range(20, 60), None),
        (TABLE, "x", np.sort(RANDOM.integers(20_000, 23_000, 40)), None),
        (BY_CLASS, "income", np.sort(RANDOM.integers(10**4, 10**5, 40)), None),
        (TABLE, "store_id", [1, 2, 3, 4, 5] * 8, None),
    ],
)
def test_columns_set_aside(task_of, table, name, values, reason):
    table = table.assign(**{name: values})
    task = task_of(table)
    assert list(task.set_aside) == ([name] if reason else [])
    assert task.set_aside.get(name, "").startswith(reason or "")
    assert name in task_of(table, keep=[name]).X


def test_spellings_merge_and_unlabelled_rows_go(task_of):
    task = task_of(TABLE.assign(kind=["Cat", "d og", None, *TABLE["kind"][3:]]), " KIND")
    assert task.y.value_counts().to_dict() == {"dog": 20, "cat": 19}
    assert len(task.notes) == 3


@pytest.mark.parametrize(
    ("typed", "classes"),
    [
        (["", "-1", "1", "1"], {"-1", "1"}),
        (["010", "10", "1.10", "1.1"], {"010", "10", "1.10", "1.1"}),
        (["1", "1.0", "2.0", "1"], {"1", "2.0"}),
        (["YES", "yes", "yes", "no"], {"yes", "no"}),
    ],
)
def test_labels_stay_as_typed(task_of, typed, classes):
    assert set(task_of(TABLE.assign(kind=typed * 10)).y) == classes


@pytest.mark.parametrize(
    ("table", "choices", "message"),
    [
        (TABLE, {"target": "knid"}, "Did you mean 'kind'"),
        (TABLE, {"target": "size"}, "continuous"),
        (TABLE.assign(kind=RANDOM.integers(1000, size=40)), {}, "continuous"),
        (TABLE.assign(kind="cat"), {}, "single class 'cat'"),
        (TABLE[:10], {}, "Only 10 rows"),
        (TABLE[["kind"]].assign(same=1), {}, "No column is left"),
        (TABLE, {"keep": ["color"]}, "KEEP 'color' is not a column. Did you mean 'colour'"),
        (TABLE, {"drop": "sise"}, "DROP 'sise' is not a column"),
        (TABLE, {"drop": ["kind"]}, "is the TARGET"),
        (TABLE, {"order_by": "colour"}, "holds text.*'row order'"),
        (TABLE, {"group_by": "colour"}, "only 3 groups"),
        (TABLE, {"options": {"seperator": ";"}}, "Did you mean 'separator'"),
        (TABLE.assign(when=["01/02/2024", "03/04/2024"] * 20), {}, "which part is the day"),
    ],
)
def test_refusals(task_of, table, choices, message):
    with pytest.raises(ValueError, match=message):
        task_of(table, **choices)


def test_a_dropped_column_need_not_be_readable(task_of):
    table = TABLE.assign(when=["01/02/2024", "03/04/2024"] * 20)
    assert list(task_of(table, drop=["when"]).X) == ["size", "colour"]


def test_equal_rows_in_a_few_categories_are_separate_cases(task_of):
    table = pd.DataFrame(RANDOM.choice(list("pqrstu"), (900, 3)), columns=["a", "b", "kind"])
    task = task_of(table)
    assert len(set(task.groups)) == 900
    assert "separate cases" in task.cautions[0].sentence


def test_a_copy_in_another_group_joins_the_two(task_of):
    table = TABLE.assign(person=np.arange(40) // 4)
    table.loc[39, ["size", "colour"]] = table.loc[0, ["size", "colour"]]
    groups = task_of(table, group_by="person").groups
    assert groups.tolist() == [*np.arange(36) // 4, 0, 0, 0, 0]


def test_a_second_table_is_aligned_by_name(task_of, new_rows):
    task = task_of(TABLE, options={"text": ["kind"]})
    new = new_rows("Colour,extra,size\nRED,01/02/2024,1\npink,x,2\n", task)
    assert new.X.to_dict("list") == {"size": [1, 2], "colour": ["red", "pink"]}
    assert "'colour' is unseen in 1 of the new rows: 'pink'" in new.notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("colour\nred\n", "lacks the column 'size'"),
        ("size,colour\n1,R\n2,B\n3,red\n", "Most values of 'colour'"),
        ("size,colour\nbig,red\nsmall,red\n", "holds numbers in TABLE, but text"),
        ("1,2,3,4\n5,6,7,8\n", "needs 2 columns"),
    ],
)
def test_new_rows_that_do_not_fit(task_of, new_rows, text, message):
    with pytest.raises(ValueError, match=message):
        new_rows(text, task_of(TABLE))


@pytest.mark.parametrize("header", [True, False])
def test_new_rows_without_a_header_or_a_label(task_of, new_rows, header):
    task = task_of(TABLE.iloc[:, ::-1], "kind" if header else 0, header)
    assert new_rows("red,1.5\n", task).X.to_numpy().tolist() == [["red", 1.5]]
    assert new_rows("cat,red,1.5\n", task).X.to_numpy().tolist() == [["red", 1.5]]


def test_the_first_table_settles_what_the_second_leaves_open(task_of, new_rows):
    task = task_of(TABLE.assign(when=["01/02/2024", "13/04/2024", "02/02/2024", "01/01/2024"] * 10))
    new = new_rows('size,colour,when\n"1,200",red,03/04/2024\n', task)
    assert new.X.iloc[0].tolist() == [1200, "red", pd.Timestamp("2024-04-03")]


@pytest.mark.parametrize(
    ("body", "placed"),
    [
        ("1,red\n,\n2,red\n\n\n3,red\n\n", "a-b--c"),
        (',\n1,"re\nd"\n2,red\n3,red\n', "-abc"),
        (
            "\n1,red\n\n2,red\n\n3,red\n\n4,red\n",
            "abcd",
        ),  # Double spacing is a form, and holds no rows.
    ],
)
def test_an_empty_row_keeps_its_line(task_of, new_rows, body, placed):
    new = new_rows(f"size,colour\n{body}", task_of(TABLE))
    assert (
        "".join(answer or "-" for answer in new.in_place(list(placed.replace("-", "")))) == placed
    )


def test_an_empty_row_of_a_workbook_or_of_one_column_keeps_its_line(task_of, new_rows, tmp_path):
    task = task_of(TABLE, drop=["colour"])
    pd.DataFrame({"size": [1, None, 2], "b": [1, None, 2]}).to_excel(
        tmp_path / "a.xlsx", index=False
    )
    assert read_new_rows(tmp_path / "a.xlsx", task).lines.tolist() == [0, 2]
    assert new_rows('size\n1\n""\n2\n\n3\n', task).lines.tolist() == [0, 2, 4]


def test_equal_passengers_are_separate_cases_despite_a_few_babies(task_of):
    age = np.where(RANDOM.random(900) < 0.2, np.nan, RANDOM.integers(1, 60, 900))
    age[:8] = 0.5
    kind = RANDOM.choice(["p", "q"], 900)
    nearly_kind = np.where(RANDOM.random(900) < 0.02, "r", np.char.add(kind, "s"))
    table = pd.DataFrame({"age": age, "deck": RANDOM.choice(list("abc"), 900), "kind": kind})
    assert len(set(task_of(table.assign(told=nearly_kind)).groups)) == 900


@pytest.mark.parametrize(("labels", "groups"), [(["p", "q"], 300), (["p"], 201)])
def test_a_hundred_equal_rows_are_copies_only_if_their_labels_agree(task_of, labels, groups):
    table = pd.DataFrame(RANDOM.random((300, 2)), columns=["a", "b"])
    table["kind"] = RANDOM.choice(["p", "q"], 300)
    table.loc[:99, ["a", "b"]], table.loc[:99, "kind"] = 0, RANDOM.choice(labels, 100)
    assert len(set(task_of(table).groups)) == groups


def test_a_footer_of_the_first_table_costs_the_second_no_row(task_of, new_rows):
    task = task_of(TABLE, options={"footer": 1})
    assert len(task.X) == len(TABLE) - 1
    assert len(new_rows("size,colour\n1.5,red\n2.5,red\n3.5,red\n", task).X) == 3


def test_a_request_for_a_keyword_says_where_it_goes(task_of):
    with pytest.raises(ValueError, match=r"day_first=.*READ_OPTIONS"):
        task_of(TABLE.assign(day=["01/02/2024", "03/04/2024"] * 20))
