"""Dates and durations are ordered quantities in every estimator."""

import numpy as np
import pandas as pd
import pytest

import helpers as h

DAYS = np.random.default_rng(0).permutation(200)
DATES = pd.Series(pd.Timestamp("2020-01-01") + pd.to_timedelta(DAYS, "D"))
FORMS = {
    "dates": DATES,
    "in nanoseconds": DATES.dt.as_unit("ns"),
    "with a zone": DATES.dt.tz_localize("Asia/Tokyo"),
    "Python dates": DATES.dt.date,
    "periods": DATES.dt.to_period("D"),
    "durations": DATES - DATES.min(),
    "Python durations": pd.Series(
        [span.to_pytimedelta() for span in DATES - DATES.min()], dtype=object
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "model",
    [
        h.DecisionTreeClassifier(),
        h.Chain([h.Imputer(), h.OrdinalEncoder()], h.KNNClassifier()),
        h.Chain([h.Imputer("neighbours"), h.ZScore(), h.OneHotEncoder()], h.KNNClassifier()),
        h.Chain([h.ValueDifferenceEncoder()], h.KNNClassifier()),
    ],
    ids=repr,
)
def test_times_give_the_answers_that_numbers_do(model, form):
    y, known = DAYS // 50 % 2, DAYS % 17 > 0
    numbers = pd.DataFrame({"t": pd.Series(DAYS * 86400).where(known), "w": list("ab") * 100})
    times = numbers.assign(t=FORMS[form].where(known))
    expected = h.clone(model).fit(numbers[:150], y[:150]).predict(numbers[150:])
    assert np.array_equal(h.clone(model).fit(times[:150], y[:150]).predict(times[150:]), expected)


def test_a_threshold_is_printed_as_a_date():
    X = pd.DataFrame({"day": pd.to_datetime(["2021-03-01", "2021-03-05"])})
    tree = h.DecisionTreeClassifier().fit(X, ["early", "late"])
    assert tree.to_text().splitlines()[0] == "day <= 2021-03-03: early (1 of 1)"
    assert tree.explain(X.iloc[1]).startswith(
        "Its day is 2021-03-05, so it takes: day > 2021-03-03"
    )
    assert tree.predict(X.astype("M8[s]").to_numpy()).tolist() == ["early", "late"]
    spans = pd.DataFrame({"wait": pd.to_timedelta(["1h", "2h"])})
    assert "wait <= 0 days 01:30:00" in h.DecisionTreeClassifier().fit(spans, [0, 1]).to_text()


def test_fills_and_inverses_are_dates_again():
    X = pd.DataFrame({"day": pd.to_datetime(["2021-03-01", None, "2021-03-05"], utc=True)})
    assert h.Imputer().fit_transform(X)["day"][1] == pd.Timestamp("2021-03-03", tz="UTC")
    scaler = h.ZScore().fit(X)
    assert scaler.inverse_transform(scaler.transform(X))["day"].tolist() == X["day"].tolist()


@pytest.mark.parametrize("later", [[1, 2], ["2020-01-01"] * 2, pd.to_timedelta([1, 2], "D")])
def test_dates_cannot_turn_into_something_else(later):
    tree = h.DecisionTreeClassifier().fit(pd.DataFrame({"t": DATES}), DAYS > 99)
    with pytest.raises(ValueError, match="'t' held dates at fit"):
        tree.predict(pd.DataFrame({"t": later}))


def test_dates_as_labels():
    labels = DATES.dt.as_unit("ns")
    assert h.accuracy(labels, labels.to_numpy()) == 1
