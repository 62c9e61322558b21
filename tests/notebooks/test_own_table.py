"""Chapter 8 on tables that could mislead it."""

import re

import numpy as np
import pandas as pd
import pytest
from own_table import run_chapter


@pytest.fixture
def run(tmp_path):
    def run(table, new=None, **choices):
        table.to_csv(tmp_path / "table.csv", index=False)
        files = {"TABLE": tmp_path / "table.csv", "PREDICTIONS": tmp_path / "out.csv"}
        if new is not None:
            (tmp_path / "new.csv").write_text(new, encoding="utf-8")
            files["TO_PREDICT"] = tmp_path / "new.csv"
        chapter = run_chapter(TARGET="t", **files, **choices)
        assert not re.search(r"\bnan\b", chapter.text)
        chapter.own = chapter.result.board.loc[chapter.chosen]
        if new is not None:
            chapter.written = files["PREDICTIONS"].read_text(encoding="utf-8")
        return chapter

    return run


@pytest.fixture
def random():
    return np.random.default_rng(0)


def noise(random, rows, columns="abc"):
    return pd.DataFrame({name: random.normal(size=rows).round(4) for name in columns})


def test_codes_labels_ids_and_empty_rows_come_back_as_typed(run, random):
    table = noise(random, 200, "a").assign(region=["01", "02", "03", "X1"] * 50)
    table["t"] = table["region"].map({"01": "010", "02": "1.10", "03": "1.1", "X1": "1.1"})
    chapter = run(table, "no,region,a\n007,01,0\n,,\nNA,02,0\n\n1.50,03,0\n", ID="no")
    assert chapter.written == "no,t\n007,010\n,\nNA,1.10\n,\n1.50,1.1\n"


@pytest.mark.parametrize("kind", ["measurements", "categories", "with ids"])
def test_copies_of_noise_teach_nothing(run, random, kind):
    table = noise(random, 60, "abcd").assign(t=random.choice(["x", "y"], 60))
    if kind == "categories":
        table[list("abcd")] = random.choice(["p", "q", "r"], (60, 4))
    table = pd.concat([table] * 10)
    chapter = run(table.assign(id=range(600)) if kind == "with ids" else table)
    assert chapter.train.X.merge(chapter.test.X).empty
    assert "not clearly more than" in chapter.text
    assert "Copies are kept together" in chapter.text


def test_a_column_that_nearly_gives_the_answer_is_named_in_the_answer(run, random):
    table = noise(random, 400).assign(t=random.integers(2, size=400))
    table["refund"] = np.where(np.arange(400) % 50, table["t"], 1 - table["t"]) * 30.5
    chapter = run(table)
    assert re.findall("`(.*)` alone all but gives", chapter.text) == ["refund"]
    assert run(table, DROP=["Refund"]).own["accuracy"] < 0.65


def test_timestamps_are_time(run, random):
    when = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(3e7, size=800), "s")
    is_quiet = (when.day_of_week > 4) | (when > "2023-10-01")
    table = noise(random, 800).assign(when=when.strftime("%d/%m/%Y %H:%M"), t=is_quiet)
    chapter = run(table, "a,b,c,when\n0,0,0,01/11/2023 10:00\n0,0,0,11/01/2023 10:00\n")
    assert chapter.own["accuracy"] > 0.97
    assert chapter.written == "t\nTrue\nFalse\n"


def test_a_rare_class_is_found(run, random):
    table = noise(random, 4000)
    is_fraud = random.random(4000) < np.where(table["a"] > 1.5, 0.33, 0.002)
    chapter = run(table.assign(t=np.where(is_fraud, "fraud", "fine")))
    assert chapter.own["balanced accuracy"] > 0.85
    assert chapter.losses.index[0] == "a"
    assert "relies most on a." in chapter.text
    assert "were chosen by balanced accuracy" in chapter.text
    assert "Precision against recall" in chapter.text
    threshold, shares = chapter.candidates[chapter.chosen].threshold, chapter.result.shares
    called = chapter.result.guesses[chapter.chosen] == "fraud"
    assert (called == (shares[chapter.chosen]["fraud"] > threshold)).all()


def test_one_persons_rows_stay_together(run, random):
    people = noise(random, 60).assign(patient_id=range(60), t=random.integers(2, size=60))
    table = pd.concat([people] * 8, ignore_index=True)
    table[list("abc")] += noise(random, 480) / 100
    assert "belongs in GROUP_BY" in run(table).text
    chapter = run(table, GROUP_BY="patient_id")
    assert "patient_id" not in chapter.X
    assert "not clearly more than" in chapter.text


@pytest.mark.parametrize("order", ["day", "row order"])
def test_the_test_can_be_the_latest_rows(run, random, order):
    table = noise(random, 400).assign(day=pd.date_range("2020-01-01", periods=400))
    table["t"] = (table["a"] > 0) == (table.index < 300)  # The rule turns over at the end.
    chapter = run(table.sample(frac=1, random_state=0) if order == "day" else table, ORDER_BY=order)
    assert sorted(chapter.test.X["day"]) == list(table["day"][300:])
    assert chapter.own["accuracy"] < 0.2


def test_thousands_of_categories_are_not_learned_by_heart(run, random):
    table = noise(random, 3000, "a").assign(shop=[f"s{n}" for n in random.integers(900, size=3000)])
    table["t"] = np.digitize(table["a"] + random.normal(size=3000) / 4, [-0.5, 0.5])
    assert run(table).own["accuracy"] > 0.83


AWKWARD = {
    "199 and 1": lambda r: noise(r, 200).assign(t=["a"] * 199 + ["b"]),
    "1 or a gap": lambda r: pd.DataFrame({"a": [1, None] * 30, "t": r.choice(["x", "y"], 60)}),
    "20 rows in 10 classes": lambda r: noise(r, 20).assign(t=list("abcdefghij") * 2),
    "a column that is empty in a fold": lambda r: noise(r, 20).assign(
        d=[1.5, 2.5] + [None] * 18, t=["x", "y"] * 10
    ),
    "one class and many single rows": lambda r: noise(r, 60).assign(
        t=["a"] * 52 + list("bcdefghi")
    ),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_a_table_that_is_accepted_runs_to_the_end(run, random, name):
    table = AWKWARD[name](random)
    assert re.search("which is (not clearly more|less) than", run(table, KEEP=list(table)).text)


def test_guessing_means_the_commonest_class_of_the_test(run, random):
    share_of_b = np.where(np.arange(800) < 600, 0.35, 0.9)
    table = noise(random, 800).assign(t=np.where(random.random(800) < share_of_b, "b", "a"))
    chapter = run(table, ORDER_BY="row order")
    assert f"less than the {(chapter.test.y == 'b').mean():.1%}" in chapter.text
