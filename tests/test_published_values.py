"""Figures that were computed independently of this package."""

import hashlib
import re

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

import helpers as h
from helpers import studies
from helpers.files.datasets import BUNDLE

GAPPY = ["workclass", "occupation", "native-country"]


def test_data_files_match_their_checksums():
    listed = re.findall(r"`([\w.]+)` \| `(\w{64})`", (BUNDLE / "data/README.md").read_text("utf-8"))
    assert len(listed) == 3
    for name, checksum in listed:
        assert hashlib.sha256((BUNDLE / "data" / name).read_bytes()).hexdigest() == checksum


def test_adult(adult):
    assert (len(adult.X_train), len(adult.X_test)) == (32_561, 16_281)
    assert round((pd.concat([adult.y_train, adult.y_test]) == ">50K").mean(), 4) == 0.2393
    assert adult.X_train[GAPPY].isna().sum().tolist() == [1836, 1843, 583]
    assert adult.X_test[GAPPY].isna().sum().tolist() == [963, 966, 274]
    modes = h.Imputer().fit(adult.X_train[GAPPY]).fill_values_
    assert list(modes.values()) == ["Private", "Prof-specialty", "United-States"]
    levels = adult.X_train["education"].value_counts()
    assert (len(levels), levels["HS-grad"]) == (16, 10_501)
    by_gap = (adult.y_train == ">50K").groupby(adult.X_train["workclass"].isna()).mean()
    assert by_gap.round(3).tolist() == [0.249, 0.104]


@pytest.mark.parametrize(
    ("k", "right"), [(1, 12895), (5, 13250), (11, 13354), (21, 13412), (29, 13411)]
)
def test_baseline_knn(adult, k, right):
    columns, model = studies.knn_ladder()["baseline"]
    model.set_params(model__n_neighbors=k).fit(adult.X_train[columns], adult.y_train)
    assert (model.predict(adult.X_test[columns]) == adult.y_test).sum() == right


def test_iris_is_fishers(iris):
    assert np.array_equal(iris.table.iloc[:, :4], datasets.load_iris().data)


def test_iris_split_and_tree(iris):
    assert iris.X_test.index.tolist() == np.random.RandomState(1).permutation(150)[:30].tolist()
    assert iris.X_test.index[:5].tolist() == [14, 98, 75, 16, 131]
    tree = h.DecisionTreeClassifier(max_depth=3).fit(iris.X_train, iris.y_train)
    assert round(tree.score(iris.X_train, iris.y_train), 4) == 0.9833
    assert round(tree.score(iris.X_test, iris.y_test), 4) == 0.9667


@pytest.mark.parametrize(
    ("scaled", "inertia", "matched"), [(False, 78.8514, 134), (True, 139.8205, 125)]
)
def test_best_kmeans(iris, scaled, inertia, matched):
    X, y = iris.table.iloc[:, :4], iris.table["class"]
    model = h.KMeans(n_init=100).fit(h.ZScore().fit_transform(X) if scaled else X)
    assert round(model.inertia_, 4) == inertia
    assert (pd.Series(model.labels_).map(h.match_clusters(y, model.labels_)) == y).sum() == matched
