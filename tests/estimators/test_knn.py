from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier

from helpers import KNNClassifier


def brute_force(X, y, queries, k, p, weights):
    shares = []
    for query in queries:
        distances = (np.abs(X - query) ** p).sum(axis=1) ** (1 / p)
        kth = np.sort(distances)[k - 1]
        tied = np.abs(distances - kth) <= 1e-9 * kth
        nearer = (distances < kth) & ~tied
        votes = nearer + tied * (k - nearer.sum()) / tied.sum()
        if weights == "distance":
            votes = votes * (distances == 0) if (distances == 0).any() else votes / distances
        shares.append([votes[y == label].sum() / votes.sum() for label in np.unique(y)])
    return np.array(shares)


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(1, 700),
    columns=st.integers(1, 20),
    levels=st.sampled_from([1, 2, 4, 1000]),
    p=st.sampled_from([1, 2, 3.5]),
    weights=st.sampled_from(["uniform", "distance"]),
)
def test_agrees_with_brute_force_in_any_row_order(seed, rows, columns, levels, p, weights):
    random = np.random.default_rng(seed)
    X, queries = (0.1 * random.integers(levels, size=(n, columns)) for n in (rows, 40))
    y, k = random.integers(3, size=rows), int(random.integers(1, min(rows, 150) + 1))
    model = KNNClassifier(k, "minkowski", weights, p)
    shares = model.fit(X, y).predict_proba(queries)
    assert shares == pytest.approx(brute_force(X, y, queries, k, p, weights), abs=1e-8)
    distances, positions = model.kneighbors(queries)
    everything = (np.abs(queries[:, None] - X) ** p).sum(axis=2) ** (1 / p)
    assert np.allclose(distances, np.sort(everything)[:, :k])
    assert np.allclose(np.take_along_axis(everything, positions, axis=1), distances)
    assert all(len(set(row)) == k for row in positions)
    order = random.permutation(rows)
    assert np.array_equal(model.fit(X[order], y[order]).predict_proba(queries), shares)


def test_shared_votes_are_the_average_over_row_orders():
    X, y = np.array([0, 1, -1, 1, 2]), np.array([0, 1, 0, 1, 1])
    orders = [sorted(order, key=lambda row: abs(X[row]))[:3] for order in permutations(range(5))]
    assert KNNClassifier(3).fit(X[:, None], y).predict_proba([[0]])[0, 1] == pytest.approx(
        y[orders].mean()
    )


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_agrees_with_scikit_learn_without_ties(metric, weights):
    random = np.random.default_rng(0)
    X, y, queries = (
        random.normal(size=(5000, 6)),
        random.integers(4, size=5000),
        random.normal(size=(3000, 6)),
    )
    theirs = KNeighborsClassifier(7, metric=metric, weights=weights).fit(X, y)
    assert np.allclose(
        KNNClassifier(7, metric, weights).fit(X, y).predict_proba(queries),
        theirs.predict_proba(queries),
    )


@pytest.mark.parametrize("metric", ["manhattan", "euclidean"])
def test_large_offsets(metric):
    model = KNNClassifier(1, metric).fit([[1.7e9], [1.7e9 + 3]], ["first", "second"])
    assert model.predict([[1.7e9 + 2]])[0] == "second"


def test_pruning_respects_the_tie_margin():
    X = np.concatenate([-1 - np.arange(96.0), 1 + 5e-10 + np.arange(96.0)])[:, None]
    assert KNNClassifier(1).fit(X, X[:, 0] > 0).predict_proba([[0]]).tolist() == [[0.5, 0.5]]


def test_exact_matches_alone_vote():
    model = KNNClassifier(3, weights="distance").fit([[0], [1e-9], [1e-9]], list("abb"))
    assert model.predict_proba([[0]]).tolist() == [[1, 0]]


def test_tied_vote_goes_to_the_commoner_class_then_the_first():
    assert KNNClassifier(2).fit([[-1], [1], [9]], list("abb")).predict([[0]])[0] == "b"
    assert KNNClassifier(2).fit([[-1], [1]], list("ba")).predict([[0]])[0] == "a"


def test_too_many_neighbours_are_refused_at_fit_and_later():
    with pytest.raises(ValueError, match="only 2 training rows"):
        KNNClassifier(3).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match="only 2 training rows"):
        KNNClassifier(1).fit([[0], [1]], [0, 1]).set_params(n_neighbors=9).predict([[0]])


@pytest.mark.parametrize("size", [1e200, 1e-200])
def test_values_whose_squares_do_not_fit_are_refused(size):
    with pytest.raises(ValueError, match="ZScore"):
        KNNClassifier(1, "euclidean").fit([[size], [3 * size]], [0, 1])


@pytest.mark.parametrize(("metric", "own"), [("manhattan", 1), ("euclidean", 2)])
def test_a_p_that_the_metric_would_ignore_is_refused(metric, own):
    KNNClassifier(1, metric, p=own).fit([[0], [1]], [0, 1])
    with pytest.raises(ValueError, match=f"would ignore p={3 - own}"):
        KNNClassifier(1, metric, p=3 - own).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize(("p", "distance"), [(None, 5), (1, 7), (3, 91 ** (1 / 3))])
def test_minkowski_by_hand(p, distance):
    model = KNNClassifier(1, "minkowski", p=p).fit([[3, 4]], [0])
    assert model.kneighbors([[0, 0]])[0].item() == pytest.approx(distance)
