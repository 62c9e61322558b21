"""The chapters on other readers' files."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers import load_adult, load_iris
from helpers.export.command import main


def test_a_courses_own_files(project, report_text):
    load_adult().drop(columns="fnlwgt").dropna()[:260].to_csv("训练 1.csv", index=False, sep=";")
    load_adult("test").drop(columns="income")[:90].to_csv("test.txt", index=False, header=False)
    load_iris().sample(110, random_state=0).to_excel("iris.xlsx")
    Path("notebooks/report.toml").write_text(
        "adult_train = '../训练 1.csv'\nadult_test = '../test.txt'\niris = '../iris.xlsx'\n"
        "predictions = '../report/1234.csv'",
        encoding="utf-8",
    )
    assert main(["build", "--format", "html", "--no-code"]) == 0
    assert pd.read_csv("report/1234.csv")["Income"].isin([0, 1]).sum() == 90
    assert "65 held-out training rows" in report_text()
    assert "fitted on 195 rows and validated on 65" in report_text()
    assert "Of 260 training rows" in report_text()
    assert "22 test flowers" in report_text()
    assert not re.search(r"\bnan\b|16,281", report_text())


RANDOM = np.random.default_rng(0)
TABLES = {
    "30 rows of text": pd.DataFrame(
        {"a": list("xyz") * 10, "b": ["p", None] * 15, "t": ["是", "no", "No"] * 10}
    ),
    "dates and durations": pd.DataFrame(
        {
            "day": pd.date_range("2021-01-01", periods=60),
            "wait": pd.to_timedelta(np.arange(60) % 7, "h"),
            "t": ["early"] * 30 + ["late"] * 30,
        }
    ),
    "many and rare classes": pd.DataFrame(
        {
            "a": np.append(np.arange(150) % 25, 99) + RANDOM.random(151) / 9,
            "t": np.append(np.arange(150) % 25, 25),
        }
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_own_tables(project, report_text, name):
    for path in Path("notebooks").glob("0[0-7]*.ipynb"):
        path.unlink()
    table = TABLES[name]
    table.to_csv("table.csv", index=False, encoding="euc-jp")
    table.drop(columns="t").iloc[:6, ::-1].to_csv("new.csv", index=False)
    settings = (
        "table = '../table.csv'\ntarget = 't'\nto_predict = '../new.csv'\nencoding = 'euc-jp'"
    )
    Path("notebooks/report.toml").write_text(settings, encoding="utf-8")
    assert main(["build", "--format", "html", "--no-code"]) == 0
    predicted = pd.read_csv("report/table_predictions.csv")["t"]
    assert predicted.astype(str).str.lower().equals(table["t"][:6].astype(str).str.lower())
    assert not re.search(r"\bnan\b", report_text())
