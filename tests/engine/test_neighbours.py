"""Both shortlists, from boxes and from float32 products, hold every true neighbour."""

from unittest.mock import patch

import numpy as np
import pytest
from awkward import KINDS
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers.engine import neighbours
from helpers.textbook import knn


def assert_finds_the_nearest(X, queries, k, by_boxes):
    y = np.arange(len(X)) % 2
    with patch.object(neighbours, "boxes_would_help", return_value=by_boxes):
        model = h.KNNClassifier(k, "euclidean").fit(X, y)
    expected = [np.sort(knn.euclidean(X, query))[:k] for query in queries]
    assert np.allclose(model.kneighbors(queries)[0], expected, rtol=1e-12, atol=0)
    assert np.array_equal(model.predict(queries), knn.predict(X, y, queries, k, knn.euclidean))


@pytest.mark.parametrize("by_boxes", [True, False])
@pytest.mark.parametrize("kind", KINDS)
@given(seed=st.integers(0, 10**6), rows=st.integers(2, 600), columns=st.integers(1, 70))
def test_awkward_rows(kind, by_boxes, seed, rows, columns):
    random = np.random.default_rng(seed)
    table = KINDS[kind](random, (rows + 9, columns))
    k = int(random.integers(1, min(rows, 200) + 1))
    assert_finds_the_nearest(table[:rows], table[rows - 2 :], k, by_boxes)


@pytest.mark.parametrize("by_boxes", [True, False])
@pytest.mark.parametrize("distance", [1e3, 1e7, 1e30])
def test_queries_far_outside_the_rows(distance, by_boxes):
    random = np.random.default_rng(0)
    X, queries = random.normal(size=(900, 30)), random.normal(size=(40, 30)) * distance
    assert_finds_the_nearest(X, queries, 3, by_boxes)


@pytest.mark.parametrize("by_boxes", [True, False])
def test_more_ties_than_the_shortlist_has_room_for(by_boxes):
    corners = np.unpackbits(np.arange(4096, dtype=">u2").view(np.uint8)).reshape(-1, 16)[:, 4:]
    assert_finds_the_nearest(corners.astype(float), np.full((70, 12), 0.5), 1, by_boxes)


@pytest.mark.parametrize("distance", [knn.manhattan, knn.euclidean])
@pytest.mark.parametrize("odd_value", [1, 0.3, -2])
def test_many_flags_and_queries_that_are_neither_0_nor_1(distance, odd_value):
    random = np.random.default_rng(0)
    X = (random.random((2050, 150)) < np.geomspace(0.001, 0.5, 150)).astype(float)
    X[-5:, 140] = odd_value
    model = h.KNNClassifier(7, distance.__name__).fit(X[:2000], np.arange(2000) % 2)
    distances, positions = model.kneighbors(X[2000:])
    for query, near, rows in zip(X[2000:], distances, positions, strict=True):
        assert np.allclose(near, np.sort(distance(X[:2000], query))[:7])
        assert np.allclose(near, distance(X[rows], query))
