import numpy as np
import pandas as pd
import pytest

from helpers.engine.pruning import smoothed_shares
from helpers.estimators.features import Features
from helpers.estimators.forest import Forest


def test_smoothing_by_hand():
    shares = smoothed_shares(np.array([1, 0, 0]), np.array([[6, 2], [4, 0], [2, 2]]), 4.0)
    assert shares.tolist() == [[6 / 8, 2 / 8], [7 / 8, 1 / 8], [5 / 8, 3 / 8]]


def test_trees_on_some_columns_ask_about_the_right_ones():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(600, 12))).assign(c=list("pqr") * 200)
    y = np.where((X[7] > 0) & (X["c"] != "q"), "yes", "no")
    model = Forest(30, smoothing=1).fit(X[:400], y[:400])
    assert model.score(X[400:], y[400:]) > 0.97
    each = Forest(30).predict_each(X[:400], y[:400], X[400:], [{"smoothing": 1}], shares=True)
    assert (each[0] == model.predict_proba(X[400:])).all()


def test_a_rows_own_label_never_reaches_its_features():
    X, y = pd.DataFrame({"shop": [f"s{i // 10}" for i in range(600)]}), np.arange(600) // 10 % 2
    swapped = y.copy()
    swapped[[0, 10]] = 1, 0  # The overall shares stay the same.
    before, after = (Features().fit_transform(X, labels) for labels in (y, swapped))
    assert before.loc[[0, 10]].equals(after.loc[[0, 10]])
    assert not before.equals(after)
    new = Features().fit(X, y).transform(pd.DataFrame({"shop": ["s1", "new", None]}))
    assert new["shop: share of 1"].tolist() == pytest.approx([12.5 / 15, 0.5, 0.5])
