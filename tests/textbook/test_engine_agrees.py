"""The fast estimators give the textbook's answers."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import helpers as h
from helpers import studies
from helpers.textbook import kmeans, knn, preparing, tree

seeds = st.integers(0, 10**6)
WEIGHTS = {"uniform": knn.uniform, "distance": knn.inverse_distance}
STARTS = {"random": kmeans.random_start, "k-means++": kmeans.plus_plus_start}


def class_numbers(random, rows):
    return np.unique(random.integers(3, size=rows), return_inverse=True)[1]


def minkowski(X, query):
    return (np.abs(X - query) ** 3.5).sum(axis=1) ** (1 / 3.5)


@given(
    seed=seeds,
    rows=st.integers(1, 700),
    columns=st.integers(1, 20),
    levels=st.sampled_from([1, 2, 4, 1000]),
    distance=st.sampled_from([knn.manhattan, knn.euclidean, minkowski]),
    weights=st.sampled_from(list(WEIGHTS)),
)
def test_knn_in_any_row_order(seed, rows, columns, levels, distance, weights):
    random = np.random.default_rng(seed)
    X, queries = (0.1 * random.integers(levels, size=(n, columns)) for n in (rows, 30))
    y, k = class_numbers(random, rows), int(random.integers(1, min(rows, 150) + 1))
    model = h.KNNClassifier(k, distance.__name__, weights, 3.5 if distance is minkowski else None)
    shares, weight = model.fit(X, y).predict_proba(queries), WEIGHTS[weights]
    assert np.array_equal(model.predict(queries), knn.predict(X, y, queries, k, distance, weight))
    for query, found, near, positions in zip(
        queries, shares, *model.kneighbors(queries), strict=True
    ):
        distances = distance(X, query)
        voters, votes = knn.nearest(distances, k)
        expected = knn.class_shares(y, voters, votes * weight(distances[voters]))
        assert np.allclose(found, expected, atol=1e-8)
        assert np.allclose(near, distances[positions])
        assert len(set(positions) & set(voters)) == k
    order = random.permutation(rows)
    assert np.array_equal(model.fit(X[order], y[order]).predict_proba(queries), shares)


@given(
    seeds,
    st.integers(1, 500),
    st.integers(1, 12),
    st.sampled_from([3, 1000]),
    st.sampled_from(list(STARTS)),
)
def test_kmeans_from_the_same_seed(seed, rows, k, levels, init):
    X = np.random.default_rng(seed).integers(levels, size=(rows, 3)).astype(float)
    k = min(k, len(np.unique(X, axis=0)))
    model = h.KMeans(k, init, n_init=3, random_state=seed).fit(X)
    centres, labels = kmeans.best_of(X, k, STARTS[init], restarts=3, seed=seed)
    assert np.array_equal(model.labels_, labels)
    assert np.array_equal(model.cluster_centers_, centres)
    assert model.inertia_ == pytest.approx(kmeans.inertia(X, centres, labels))


@given(seeds, st.integers(8, 300), st.integers(1, 8))
def test_each_kmeans_move_from_starts_that_leave_clusters_empty(seed, rows, k):
    random = np.random.default_rng(seed)
    X, start = (
        random.permutation(2.0 * np.arange(rows * 2)).reshape(rows, 2),
        random.normal(0, 3 * rows, (k, 2)),
    )
    steps = h.KMeans(k, start).steps(X)
    for moves, (centres, labels, _) in enumerate(steps):
        expected = kmeans.cluster(X, start, moves)
        assert np.array_equal(centres, expected[0])
        assert np.array_equal(labels, expected[1])
    assert np.array_equal(centres, kmeans.cluster(X, start)[0])


def assert_same_tree(model, root):
    waiting = [(model.node(), root)]
    for ours, plain in waiting:
        assert np.trim_zeros(ours.counts, "b").tolist() == plain["counts"].tolist()
        assert bool(ours.children) == ("column" in plain)
        if ours.children:
            assert (ours.column, ours.threshold) == (
                f"column {plain['column']}",
                plain["threshold"],
            )
            waiting += zip(map(model.node, ours.children), (plain["yes"], plain["no"]), strict=True)


@given(
    seed=seeds,
    rows=st.integers(1, 60),
    criterion=st.sampled_from(["gini", "entropy"]),
    max_depth=st.none() | st.integers(1, 4),
    min_samples_leaf=st.integers(1, 4),
    min_impurity_decrease=st.sampled_from([0, 0, 0.01, 0.05]),
)
def test_trees_including_ties(seed, rows, criterion, **rules):
    random = np.random.default_rng(seed)
    X, y = random.integers(5, size=(rows, 3)), class_numbers(random, rows)
    model = h.DecisionTreeClassifier(criterion, **rules).fit(X, y)
    root = tree.grow(X, y, getattr(tree, criterion), **rules)
    assert_same_tree(model, root)
    queries = random.integers(10, size=(40, 3)) / 2
    assert model.predict(queries).tolist() == [tree.classify(root, row) for row in queries]


@given(seeds, st.integers(2, 40), st.integers(0, 1))
def test_preparing(seed, rows, ddof):
    random = np.random.default_rng(seed)
    train, new = (random.choice(["a", "b", "c", "d", None], n) for n in (rows, 9))
    train[0] = "b"
    filler = preparing.mode(train[~pd.isna(train)])
    book = preparing.code_book(preparing.fill(train, pd.isna(train), filler))
    expected = preparing.encode(preparing.fill(new, pd.isna(new), filler), book)
    imputer = h.Imputer().fit(train[:, None])
    encoder = h.OrdinalEncoder().fit(imputer.transform(train[:, None]))
    assert np.array_equal(encoder.transform(imputer.transform(new[:, None]))[:, 0], expected)
    X = random.integers(-3, 3, size=(rows, 3)) * 4.0
    scores = preparing.z_scores(X + 1, *preparing.mean_and_deviation(X, ddof))
    assert np.allclose(h.ZScore(ddof).fit(X).transform(X + 1), scores)


def test_on_all_of_adult(adult):
    columns, y = studies.BASELINE_COLUMNS, (adult.y_train == ">50K").to_numpy(int)
    model = h.Chain([h.Imputer(), h.OrdinalEncoder()], h.KNNClassifier(19))
    model.fit(adult.X_train[columns], y)
    X, queries = (
        model.prepare(rows[columns]).to_numpy(float) for rows in (adult.X_train, adult.X_test)
    )
    assert np.array_equal(model.predict(adult.X_test[columns]), knn.predict(X, y, queries, 19))
    fast, root = h.DecisionTreeClassifier().fit(X, y), tree.grow(X, y)
    assert_same_tree(fast, root)
    assert fast.predict(queries).tolist() == [tree.classify(root, row) for row in queries]
    assert np.array_equal(h.KMeans(5, n_init=2).fit(X).labels_, kmeans.best_of(X, 5, restarts=2)[1])
