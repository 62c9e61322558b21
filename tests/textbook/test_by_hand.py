"""The textbook is the other tests' oracle, so it answers to cases by hand and to scikit-learn."""

from itertools import permutations

import numpy as np
import pytest
from sklearn import cluster, datasets, neighbors, preprocessing
from sklearn.tree import DecisionTreeClassifier

from helpers.textbook import kmeans, knn, preparing, tree


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.fixture(scope="module")
def blobs():
    X, y = datasets.make_classification(400, 5, n_informative=3, n_classes=3, random_state=0)
    return X.astype(np.float32).astype(float), y


def test_distances():
    X, query = np.array([[3.0, 4], [0, -1]]), np.zeros(2)
    assert knn.manhattan(X, query).tolist() == [7, 1]
    assert knn.euclidean(X, query).tolist() == [5, 1]


def test_shared_votes_are_the_average_over_row_orders():
    distances, y = np.array([0.0, 1, 1, 1, 2]), np.array([0, 1, 0, 1, 1])
    orders = [sorted(order, key=distances.__getitem__)[:3] for order in permutations(range(5))]
    shares = knn.class_shares(y, *knn.nearest(distances, 3))
    assert shares[1] == pytest.approx(y[orders].mean())


def test_rounding_errors_break_no_tie():
    assert knn.nearest(np.array([0.1 + 0.2, 0.3, 1]), 1)[1].tolist() == [0.5, 0.5]
    assert knn.winner(np.array([0.1 + 0.2, 0.3]), np.array([0, 1, 1])) == 1
    assert knn.winner(np.array([0.5, 0.5]), np.array([1, 0])) == 0


def test_exact_matches_alone_vote():
    assert knn.inverse_distance(np.array([0, 2, 0])).tolist() == [1, 0, 1]


@pytest.mark.parametrize(
    ("weights", "weight"), [("uniform", knn.uniform), ("distance", knn.inverse_distance)]
)
def test_knn_agrees_with_scikit_learn(blobs, weights, weight):
    X, y = blobs[0], blobs[1] % 2  # Two classes and an odd K leave no tied vote.
    theirs = neighbors.KNeighborsClassifier(7, weights=weights).fit(X[:300], y[:300])
    ours = knn.predict(X[:300], y[:300], X[300:], 7, knn.euclidean, weight)
    assert np.array_equal(ours, theirs.predict(X[300:]))


def test_kmeans_by_hand():
    X = column(0, 1, 10, 11)
    assert kmeans.cluster(X, column(0, 1), max_moves=1)[0] == pytest.approx(column(0, 22 / 3))
    centres, labels = kmeans.cluster(X, column(0, 1))
    assert (centres.ravel().tolist(), labels.tolist()) == ([0.5, 10.5], [0, 0, 1, 1])
    assert kmeans.inertia(X, centres, labels) == 1
    assert kmeans.cluster(X, column(0, 1, 100), max_moves=1)[0].ravel().tolist() == [0, 5.5, 11]


def test_a_lone_row_is_not_taken_from_its_cluster():
    labels = kmeans.fill_empty(column(0, 1, 50), column(0, 30, 99), np.array([0, 0, 1]))
    assert labels.tolist() == [0, 2, 1]


def test_kmeans_agrees_with_scikit_learn(blobs):
    X = blobs[0]
    centres, labels = kmeans.cluster(X, X[:4])
    theirs = cluster.KMeans(4, init=X[:4], tol=0).fit(X)
    assert np.array_equal(labels, theirs.labels_)
    assert np.allclose(centres, theirs.cluster_centers_)


def test_plus_plus_draws_by_squared_distance_to_the_nearest_centre():
    X, random = column(0, 1, 3, 10), np.random.RandomState(0)
    starts = np.array([kmeans.plus_plus_start(X, 3, random).ravel() for _ in range(3000)])
    after_both_ends = starts[np.isin(starts[:, :2], [0, 10]).all(axis=1), 2]
    assert np.mean(after_both_ends == 3) == pytest.approx(9 / 10, abs=0.03)


def test_restarts_keep_the_lowest_inertia():
    X, starts = (
        column(0, 1, 10, 11, 20, 21),
        [column(0, 1, 15), column(0, 10, 20), column(5, 20, 21)],
    )
    centres, _ = kmeans.best_of(X, 3, start=lambda *_: starts.pop(), restarts=3)
    assert centres.ravel().tolist() == [0.5, 10.5, 20.5]


def test_impurities():
    y = np.array([0, 0, 2, 3])
    assert (tree.gini(y), tree.entropy(y)) == (0.625, 1.5)
    assert tree.weighted_impurity(y, y == 3, tree.gini) == pytest.approx(3 / 4 * 4 / 9)


def test_a_tree_by_hand():
    root = tree.grow(column(1, 2, 3, 3), np.array([1, 1, 0, 1]))
    assert tree.outline(root, ["x"]).splitlines() == [
        "x <= 2.5?",
        "    yes: leaf with 2 of class 1",
        "    no:  leaf with 1 of class 0 and 1 of class 1",
    ]
    assert tree.classify(root, [3]) == 1


@pytest.mark.parametrize(
    "rule", [{"max_depth": 3}, {"min_samples_leaf": 25}, {"min_impurity_decrease": 0.02}]
)
@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_tree_agrees_with_scikit_learn(blobs, criterion, rule):
    X, y = blobs
    root = tree.grow(X, y, getattr(tree, criterion), **rule)
    shares = (
        DecisionTreeClassifier(criterion=criterion, random_state=0, **rule)
        .fit(X, y)
        .predict_proba(X)
    )
    ours = [tree.classify(root, row) for row in X]
    assert np.array_equal(shares[range(len(X)), ours], shares.max(axis=1))


def test_preparing_by_hand():
    jobs = np.array(["cook", None, "baker", "nurse", "nurse", "cook"], dtype=object)
    gaps = np.equal(jobs, None)
    filled = preparing.fill(jobs, gaps, preparing.mode(jobs[~gaps]))
    assert (filled[1], jobs[1]) == ("cook", None)
    assert preparing.encode(["nurse", "pilot"], preparing.code_book(filled)).tolist() == [2, -1]


def test_z_scores_agree_with_scikit_learn(blobs):
    X = np.c_[blobs[0], np.full(400, 2.0)]
    ours = preparing.z_scores(X, *preparing.mean_and_deviation(X))
    assert np.allclose(ours, preprocessing.StandardScaler().fit_transform(X))
