import numpy as np
import pandas as pd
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


def test_the_best_start_is_kept():
    X = np.random.default_rng(0).normal(size=(60, 2))
    lowest = [KMeans(6, "random", n_init=n).fit(X).inertia_ for n in (1, 3, 30)]
    assert lowest[0] >= lowest[1] > lowest[2]


def test_plus_plus_finds_every_outlier_and_a_random_start_does_not():
    X = np.c_[[*np.linspace(0, 1, 98), 1e4, -1e4]]
    for init, expected in (("k-means++", 2), ("random", 0)):
        starts = [KMeans(3, init, random_state=seed).steps(X)[0][0] for seed in range(15)]
        assert np.median([(np.abs(start) == 1e4).sum() for start in starts]) == expected
        assert all(len(np.unique(start)) == 3 for start in starts)
    spread = [KMeans(3, random_state=seed).steps(X)[0][0] for seed in range(15)]
    assert all((np.abs(start) == 1e4).sum() == 2 for start in spread)


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
def test_new_rows_whose_chunks_differ_in_size(form):
    random = np.random.default_rng(0)
    model = KMeans(5).fit(random.normal(size=(50, 3)))
    X = random.normal(size=(210_000, 3)) * np.repeat([1e-200, 1, 1e4], 70_000)[:, None]
    squares = ((X[:, None] - model.cluster_centers_) ** 2).sum(axis=2)
    assert np.array_equal(model.predict(form(X)), squares.argmin(axis=1))
    assert model.score(form(X)) == pytest.approx(-squares.min(axis=1).sum(), rel=1e-12)
    X[-1] = 1e200
    with pytest.raises(ValueError, match="range of float64"):
        model.predict(form(X))
