"""Each way to search finds every true neighbour."""

from unittest.mock import patch

import numpy as np
import pytest
from awkward import KINDS
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers.engine import merging, neighbours, products, searches
from helpers.textbook import knn

WAYS = ["boxes", "leaves", "products"]


def fitted(way, X, y, k, **settings):
    with (
        patch.object(neighbours, "boxes_would_help", return_value=way != "products"),
        patch.object(products, "is_too_coarse", return_value=False),
    ):
        model = h.KNNClassifier(k, **settings).fit(X, y)
    model._search.search.scans = way != "boxes"
    return model


def assert_finds_the_nearest(X, queries, k, way):
    y = np.arange(len(X)) % 2
    model = fitted(way, X, y, k, metric="euclidean")
    expected = [np.sort(knn.euclidean(X, query))[:k] for query in queries]
    assert np.allclose(model.kneighbors(queries)[0], expected, rtol=1e-12, atol=0)
    assert np.array_equal(model.predict(queries), knn.predict(X, y, queries, k, knn.euclidean))


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("kind", KINDS)
@given(seed=st.integers(0, 10**6), rows=st.integers(2, 600), columns=st.integers(1, 70))
def test_awkward_rows(kind, way, seed, rows, columns):
    random = np.random.default_rng(seed)
    table = KINDS[kind](random, (rows + 9, columns))
    k = int(random.integers(1, min(rows, 200) + 1))
    assert_finds_the_nearest(table[:rows], table[rows - 2 :], k, way)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("distance", [1e3, 1e7, 1e30])
def test_queries_far_outside_the_rows(distance, way):
    random = np.random.default_rng(0)
    X, queries = random.normal(size=(900, 30)), random.normal(size=(40, 30)) * distance
    assert_finds_the_nearest(X, queries, 3, way)


@pytest.mark.parametrize("way", WAYS)
def test_more_ties_than_the_shortlist_has_room_for(way):
    corners = np.unpackbits(np.arange(4096, dtype=">u2").view(np.uint8)).reshape(-1, 16)[:, 4:]
    assert_finds_the_nearest(corners.astype(float), np.full((70, 12), 0.5), 1, way)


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


@pytest.mark.parametrize("way", ["boxes", "leaves"])
@pytest.mark.parametrize("weight", [knn.uniform, knn.inverse_distance])
@given(
    seed=st.integers(0, 10**6),
    p=st.sampled_from([1, 1.5, 2, 2.7, 3, 4.5]),
    levels=st.integers(2, 9),
)
def test_shares_for_many_k_in_any_order_with_copies_and_ties(way, weight, seed, p, levels):
    random = np.random.default_rng(seed)
    X, y = random.integers(levels, size=(400, 3)) / 10, np.arange(400) % 3
    queries, ks = random.integers(levels + 1, size=(4, 3)) / 10, random.integers(1, 401, size=40)
    weights = "uniform" if weight is knn.uniform else "distance"
    model = fitted(way, X, y, 1, metric="minkowski", p=p, weights=weights)
    for query, found in zip(queries, model._vote(queries, ks.tolist(), np.asarray), strict=True):
        distances = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
        for k, shares in zip(ks, found, strict=True):
            rows, votes = knn.nearest(distances, k)
            assert np.allclose(shares, knn.class_shares(y, rows, votes * weight(distances[rows])))


@pytest.mark.parametrize("way", ["boxes", "leaves"])
@given(seed=st.integers(0, 10**6), k=st.integers(1, 10), levels=st.integers(2, 12))
def test_shares_for_a_small_k_with_ties_that_rounding_hides(way, seed, k, levels):
    random = np.random.default_rng(seed)
    X, y = random.integers(levels, size=(100, 2)) / 10, np.arange(100) % 3
    queries = random.integers(2 * levels, size=(20, 2)) / 20
    model = fitted(way, X, y, k, metric="manhattan")
    for query, shares in zip(queries, model.predict_proba(queries), strict=True):
        rows, votes = knn.nearest(knn.manhattan(X, query), k)
        assert np.allclose(shares, knn.class_shares(y, rows, votes))


@pytest.mark.parametrize("kind", KINDS)
def test_a_tree_of_several_levels_that_was_built_in_parts(kind):
    table = KINDS[kind](
        np.random.default_rng(0), (70_020, {"ties": 18, "one-hot": 48}.get(kind, 5))
    )
    assert_finds_the_nearest(table[20:], table[:22], 12, "boxes")


@pytest.mark.parametrize("way", WAYS)
def test_distances_that_halve_from_row_to_row_or_differ_in_the_last_bit(way):
    halving, adjacent = 2.0 ** -np.arange(400), 1 + np.arange(400) * 2.0**-52
    for values in (halving, adjacent):
        assert_finds_the_nearest(values[:, None], np.zeros((1, 1)), 7, way)


@pytest.mark.parametrize(
    ("kind", "columns", "metric", "search", "scans"),
    [
        ("plain", 3, "euclidean", searches.LeafSearch, False),
        ("plain", 40, "euclidean", searches.ProductScan, True),
        ("outlier", 40, "euclidean", searches.ProductScan, True),
        ("plain", 40, "manhattan", searches.LeafSearch, True),
        ("mixed scales", 40, "manhattan", searches.LeafSearch, False),
        ("distant groups", 40, "euclidean", searches.LeafSearch, False),
    ],
)
def test_the_way_suits_the_rows(kind, columns, metric, search, scans):
    X = KINDS[kind](np.random.default_rng(0), (5000, columns))
    chosen = h.KNNClassifier(5, metric).fit(X, np.arange(5000) % 2)._search.search
    assert (type(chosen), chosen.scans) == (search, scans)


@pytest.mark.parametrize("way", WAYS)
def test_exact_matches_that_fill_many_boxes_all_vote(way):
    model = fitted(way, np.ones((3000, 2)), np.arange(3000), 1, metric="euclidean")
    assert np.allclose(model.predict_proba([[1, 1]]), 1 / 3000)


def test_rows_whose_hashes_collide_stay_apart(monkeypatch):
    monkeypatch.setattr(merging, "add_hashes", lambda bits, keys: keys.fill(0))
    X, labels = np.array([[1.0], [1.0], [1.0], [2.0]]), np.array([0, 0, 1, 1])
    assert merging.merge_equal(X, labels)[1].tolist() == [0, 2, 3, 4]


@given(seed=st.integers(0, 10**6), k=st.integers(1, 40))
def test_one_hot_rows_and_queries_with_more_or_fewer_flags(seed, k):
    random = np.random.default_rng(seed)
    X = np.eye(14)[random.geometric(0.5, (2000, 6)) % 14].reshape(2000, -1)
    flipped = random.random((12, 84)) < 0.02
    queries = np.abs(X[:12] - flipped) * (random.random((12, 84)) < 0.9)
    assert_finds_the_nearest(X, queries, k, "boxes")
