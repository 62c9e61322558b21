import numpy as np
import pytest
from sklearn import cluster

from helpers import KMeans, match_clusters


def test_agrees_with_scikit_learn_over_several_chunks():
    random = np.random.default_rng(0)
    X = random.normal(size=(210_000, 3)) + 3 * random.integers(2, size=(210_000, 3))
    ours, theirs = KMeans(8, X[:8]).fit(X), cluster.KMeans(8, init=X[:8], tol=0).fit(X)
    assert np.array_equal(ours.labels_, theirs.labels_)
    assert np.allclose(ours.cluster_centers_, theirs.cluster_centers_)


def test_large_offsets():
    X = 1.7e9 + np.array([[0], [1], [4], [5]])
    model = KMeans(2).fit(X)
    assert np.array_equal(model.predict(X), model.labels_)
    assert model.inertia_ == 1
    assert model.score(X) == -1
    assert np.array_equal(KMeans(2).fit_predict(X), model.labels_)


def test_an_empty_cluster_takes_the_farthest_row():
    model = KMeans(3, [[0], [1], [100]])
    assert model.steps([[0], [1], [10], [11]])[1][0].ravel().tolist() == [0, 5.5, 11]
    assert model.fit([[0], [1], [10], [11]]).inertia_ == 0.5
    assert np.isfinite(model.cluster_centers_).all()


def test_labels_match_the_centres_when_stopped_early():
    X = np.random.default_rng(0).normal(size=(300, 2))
    model = KMeans(5, max_iter=1).fit(X)
    assert model.n_iter_ == 1
    assert np.array_equal(model.labels_, model.predict(X))


def test_impossible_requests():
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        KMeans(3).fit([[0], [0], [1], [1]])
    with pytest.raises(ValueError, match="2 centres of 1 columns"):
        KMeans(2, [[0, 0], [1, 1]]).fit([[0], [1]])
    with pytest.raises(ValueError, match="one to one"):
        match_clusters(list("aab"), [0, 1, 2])
