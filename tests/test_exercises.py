"""Each check rejects a typical wrong answer. nbval shows that it accepts the solution."""

import numpy as np
import pytest

from helpers.exercises import EXERCISES, verdict
from helpers.textbook import knn, tree


def unweighted_split(X, y):
    splits = [(c, t) for c in range(X.shape[1]) for t in tree.thresholds(X[:, c])]
    return min(splits, key=lambda s: sum(tree.gini(y[(X[:, s[0]] <= s[1]) == b]) for b in (0, 1)))


def fill_from(source, test):
    known = sorted(value for value in source if value) or ["baker"]
    return [value or max(known, key=known.count) for value in test]


WRONG = [
    ("euclidean", lambda X, query: ((X - query) ** 2).sum(axis=1)),
    ("euclidean", lambda X, query: np.sqrt(((X - query) ** 2).sum())),
    ("vote", lambda y, rows: np.bincount(y[rows]).argmax()),
    ("knn_with_loops", lambda X, y, queries, k: knn.predict(X, y, queries, 1, knn.euclidean)),
    ("knn_with_numpy", lambda X, y, queries, k: knn.predict(X, y, queries, k, knn.manhattan)),
    ("fill_with_mode", lambda train, test: fill_from(test, test)),
    ("z_score", lambda train, test: (test - train.mean(axis=0)) / train.std(axis=0, ddof=1)),
    ("z_score", lambda train, test: (test - train.mean()) / train.std()),
    ("assign", lambda X, centres: [np.abs(centres - row).sum(axis=1).argmin() for row in X]),
    ("move", lambda X, labels, k: [np.median(X[labels == i], axis=0) for i in range(k)]),
    ("gini", lambda y: ((np.bincount(y) / len(y)) ** 2).sum()),
    ("gini", lambda y: None),
    ("best_split", unweighted_split),
]


def named(name, function):
    function.__name__ = name
    return function


@pytest.mark.parametrize(("name", "function"), WRONG)
def test_a_wrong_answer_is_shown_with_its_input(name, function):
    first, *inputs, expected, actual = verdict(named(name, function)).splitlines()
    assert first == f"{name} is wrong for this input:"
    values = [eval(line.split(" = ")[1]) for line in inputs]
    right = EXERCISES[name].answer(*values)
    assert np.ravel(eval(expected[10:])).tolist() == pytest.approx(
        np.ravel(right).tolist(), abs=1e-4
    )
    assert actual[10:] != expected[10:]


def test_every_exercise_has_such_a_test():
    assert {name for name, _ in WRONG} == set(EXERCISES)


def test_an_error_and_a_changed_input_are_reported():
    assert "actual:   ZeroDivisionError" in verdict(named("gini", lambda y: 1 / 0))

    def euclidean(X, query):
        X -= query
        return np.sqrt((X**2).sum(axis=1))

    assert verdict(euclidean).endswith("but it changed X")
