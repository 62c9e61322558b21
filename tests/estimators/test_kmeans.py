import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import cluster, metrics

from helpers import KMeans, adjusted_rand, match_clusters, silhouette
from helpers.engine.lloyd import plus_plus_start


def squared_distances(X, centres):
    return ((X[:, None] - centres) ** 2).sum(axis=2)


@given(
    st.integers(0, 10**6),
    st.integers(1, 900),
    st.integers(1, 12),
    st.sampled_from([3, 1000]),
    st.sampled_from(["random", "k-means++"]),
)
def test_every_step_is_lloyds(seed, rows, k, levels, init):
    X = np.random.default_rng(seed).integers(levels, size=(rows, 3)).astype(float)
    k = min(k, len(np.unique(X, axis=0)))
    steps = KMeans(k, init, random_state=seed).steps(X)
    for centres, labels, inertia in steps:
        assert np.array_equal(labels, squared_distances(X, centres).argmin(axis=1))
        assert inertia == pytest.approx(squared_distances(X, centres).min(axis=1).sum())
    assert np.all(np.diff([inertia for *_, inertia in steps]) <= 1e-6)
    assert np.allclose(centres, [X[labels == i].mean(axis=0) for i in range(k)])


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


def test_plus_plus_draws_by_squared_distance():
    X, random = np.array([[0.0], [1], [3]]), np.random.RandomState(0)
    starts = np.array([plus_plus_start(X, 2, random).ravel() for _ in range(3000)])
    assert np.mean(starts[starts[:, 0] == 0, 1] == 3) == pytest.approx(0.9, abs=0.03)


def test_impossible_requests():
    with pytest.raises(ValueError, match="only 2 distinct rows"):
        KMeans(3).fit([[0], [0], [1], [1]])
    with pytest.raises(ValueError, match="2 centres of 1 columns"):
        KMeans(2, [[0, 0], [1, 1]]).fit([[0], [1]])
    with pytest.raises(ValueError, match="one to one"):
        match_clusters(list("aab"), [0, 1, 2])


def test_matching_is_optimal_where_greed_is_not():
    y, clusters = list("aaaaabbbbaaaa"), [0] * 9 + [1] * 4
    assert match_clusters(y, clusters) == {0: "b", 1: "a"}


@given(st.integers(0, 10**6), st.integers(8, 400), st.integers(1, 12))
def test_cluster_scores_agree_with_scikit_learn(seed, rows, columns):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(rows, columns)), random.integers(3, size=rows)
    clusters = np.append(random.integers(3, size=rows - 1), 9)  # The last row is alone.
    assert silhouette(X, clusters) == pytest.approx(metrics.silhouette_score(X, clusters), abs=1e-6)
    assert adjusted_rand(y, clusters) == pytest.approx(metrics.adjusted_rand_score(y, clusters))
