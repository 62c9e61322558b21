"""Bounds, running sums and threads never change what K-means finds."""

from unittest.mock import patch

import numpy as np
import pytest
from awkward import KINDS
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers.engine import lloyd
from helpers.textbook import kmeans


@pytest.mark.parametrize("kind", KINDS)
@given(seed=st.integers(0, 10**6), rows=st.integers(10, 900), columns=st.integers(5, 40))
def test_awkward_rows(kind, seed, rows, columns):
    random = np.random.default_rng(seed)
    X = KINDS[kind](random, (rows, columns))
    distinct = random.permutation(np.unique(X, axis=0))
    start = distinct[: random.integers(1, 30)]
    with patch.multiple(lloyd, FEW_CELLS=0, LEAST_WORK=1000):
        model = h.KMeans(len(start), start).fit(X)
    distances = kmeans.squared_distances(X, model.cluster_centers_)
    assert (distances[range(rows), model.labels_] <= distances.min(axis=1) * (1 + 1e-14)).all()
    assert np.array_equal(model.cluster_centers_, kmeans.move(X, model.labels_, len(start)))
    if kind != "ties":  # There, the order in which squares are added decides between equals.
        assert np.array_equal(model.labels_, kmeans.cluster(X, start)[1])


def test_starts_that_run_side_by_side():
    X = np.random.default_rng(0).normal(size=(3000, 9))
    model = h.KMeans(7, n_init=5).fit(X)
    centres, labels = kmeans.best_of(X, 7, restarts=5)
    assert np.array_equal(model.labels_, labels)
    assert np.array_equal(model.cluster_centers_, centres)


def test_centres_far_outside_the_rows():
    centres = np.array([[2.0**70, 0], [2.0**50, 2.0**50]])
    assert h.KMeans(2, centres).fit(centres).predict([[0, 1], [1, 0]]).tolist() == [1, 1]
