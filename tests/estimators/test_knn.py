import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from helpers import Chain, KNNClassifier, ZScore, sweep_k
from helpers.textbook import knn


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


@pytest.mark.parametrize("tied", range(2, 15))
def test_a_vote_that_is_tied_but_for_rounding(tied):
    # One row of a has a whole vote, and the rows of the commoner b share the other.
    X, y = np.vstack([np.zeros(tied), np.eye(tied)]), ["a"] + ["b"] * tied
    assert KNNClassifier(2).fit(X, y).predict(X[:1])[0] == "b"


@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_a_function_as_the_metric(iris, weights):
    X, y = iris.X_train.round(), iris.y_train
    named, own = (KNNClassifier(7, metric, weights) for metric in ("manhattan", knn.manhattan))
    assert np.allclose(own.fit(X, y).predict_proba(X + 1), named.fit(X, y).predict_proba(X + 1))
    assert np.array_equal(own.kneighbors(X), named.kneighbors(X))
    sweeps = [sweep_k(Chain([ZScore()], model), X, y, [1, 2, 9]) for model in (named, own)]
    assert sweeps[0].equals(sweeps[1])


def test_a_metric_that_scikit_learn_also_has():
    random = np.random.default_rng(0)
    X, y, queries = (
        random.normal(size=(200, 3)),
        random.integers(2, size=200),
        random.normal(size=(90, 3)),
    )
    ours = KNNClassifier(metric=lambda X, query: np.abs(X - query).max(axis=1)).fit(X, y)
    theirs = KNeighborsClassifier(metric="chebyshev").fit(X, y)
    assert np.array_equal(ours.predict(queries), theirs.predict(queries))


@pytest.mark.parametrize(
    "metric",
    [
        lambda X, query: np.abs(X - query).sum(),
        lambda X, query: np.abs(X - query),
        lambda X, query: np.abs(X - query).sum(axis=0),
        lambda X, query: None,
        lambda X, query: ["far"] * len(X),
        lambda X, query: (query - X).sum(axis=1),
        lambda X, query: np.full(len(X), np.nan),
    ],
)
def test_a_metric_must_give_a_number_for_each_row(metric):
    with pytest.raises(ValueError, match="one number for each of the 3 rows"):
        KNNClassifier(1, metric).fit([[0, 0], [1, 1], [2, 2]], [0, 1, 1])
