"""Check a student's function against the textbook's, on inputs small enough to work by hand."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np

from helpers.core.checks import Array, require_choice
from helpers.textbook import kmeans, knn, preparing, tree

TRIALS = 60
Random = np.random.RandomState
type Inputs = dict[str, Any]


class Exercise(NamedTuple):
    make_inputs: Callable[[Random, int], Inputs]  # For a given number of rows.
    answer: Callable[..., Any]


def check(function: Callable[..., Any]) -> None:
    """Print whether the `function`, which has its exercise's name, gives the textbook's answers."""
    print(verdict(function))


def verdict(function: Callable[..., Any]) -> str:
    name, random = function.__name__, Random(0)
    require_choice("The function's name", name, EXERCISES)
    make_inputs, answer = EXERCISES[name]
    for trial in range(TRIALS):
        inputs = make_inputs(random, 3 + trial // 10)  # The smallest come first.
        given, expected = deepcopy(inputs), answer(*inputs.values())
        try:
            actual = function(*given.values())
        except NotImplementedError:
            return f"{name} is not filled in yet."
        except Exception as error:
            return failure(name, inputs, expected, f"{type(error).__name__}: {error}")
        if not is_same(actual, expected):
            return failure(name, inputs, expected, written(actual))
        if changed := [key for key in inputs if not is_same(given[key], inputs[key])]:
            return failure(name, inputs, expected, f"the same, but it changed {changed[0]}")
    return f"{name} is right: it agrees with the textbook on all {TRIALS} inputs."


def failure(name: str, inputs: Inputs, expected: Any, actual: str) -> str:
    lines = [f"    {key} = {written(value)}" for key, value in inputs.items()]
    results = [f"expected: {written(expected)}", f"actual:   {actual}"]
    return "\n".join([f"{name} is wrong for this input:", *lines, *results])


def written(value: Any) -> str:
    """On one line, in a form that can be pasted into a cell."""
    if isinstance(value, np.ndarray):
        shown = value.round(4) if value.dtype.kind == "f" else value
        return f"np.array({shown.tolist()})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(written, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def is_same(actual: Any, expected: Any) -> bool:
    """Lists and arrays are alike, and so are numbers that differ by a rounding error."""
    found, wanted = np.array(actual, dtype=object), np.array(expected, dtype=object)
    if found.shape != wanted.shape:
        return False
    try:
        return bool(np.allclose(found.astype(float), wanted.astype(float)))
    except TypeError, ValueError:
        return found.tolist() == wanted.tolist()


def points(random: Random, rows: int) -> Array:
    return random.randint(-3, 10, size=(rows, 2)).astype(float)


def labels(random: Random, rows: int, classes: int) -> Array:
    """Every class occurs."""
    return random.permutation(
        np.append(range(classes), random.randint(classes, size=rows - classes))
    )


def distance_inputs(random: Random, rows: int) -> Inputs:
    return {"X": points(random, rows), "query": points(random, 1)[0]}


def vote_inputs(random: Random, rows: int) -> Inputs:
    return {"y": labels(random, rows + 2, 3), "rows": random.permutation(rows + 2)[: rows - 1]}


def vote(y: Array, rows: Array) -> int:
    return knn.winner(knn.class_shares(y, rows, np.ones(len(rows))), y)


def knn_inputs(random: Random, rows: int) -> Inputs:
    """With two classes, an odd k and no equal distances, so that no tie needs a rule."""
    X, queries = points(random, rows), points(random, 2)
    while any(len(set(knn.euclidean(X, query))) < rows for query in queries):
        X, queries = points(random, rows), points(random, 2)
    return {"X": X, "y": labels(random, rows, 2), "queries": queries, "k": random.choice([1, 3])}


def euclidean_knn(X: Array, y: Array, queries: Array, k: int) -> Array:
    return knn.predict(X, y, queries, k, knn.euclidean)


def gap_inputs(random: Random, rows: int) -> Inputs:
    jobs = ["baker", "clerk", "nurse", None]
    train, test = ([jobs[i] for i in random.randint(4, size=rows)] for _ in range(2))
    return {"train": [*train, "clerk"], "test": [None, *test]}


def fill_with_mode(train: list[Any], test: list[Any]) -> list[Any]:
    filler = preparing.mode(np.array([value for value in train if value is not None], object))
    gaps = np.array([value is None for value in test])
    return preparing.fill(np.array(test, object), gaps, filler).tolist()


def scaling_inputs(random: Random, rows: int) -> Inputs:
    train = np.column_stack([random.choice(12, rows, replace=False) for _ in range(2)])
    return {"train": train.astype(float), "test": points(random, 2)}


def z_score(train: Array, test: Array) -> Array:
    return preparing.z_scores(test, *preparing.mean_and_deviation(train))


def assign_inputs(random: Random, rows: int) -> Inputs:
    return {"X": points(random, rows), "centres": points(random, 2 + rows // 6)}


def move_inputs(random: Random, rows: int) -> Inputs:
    k = 2 + rows // 6
    return {"X": points(random, rows), "labels": labels(random, rows, k), "k": k}


def gini_inputs(random: Random, rows: int) -> Inputs:
    return {"y": random.randint(3, size=rows)}


def split_inputs(random: Random, rows: int) -> Inputs:
    X = points(random, rows)
    X[:2, 0] = -4, 10  # So that there is always a threshold.
    return {"X": X, "y": labels(random, rows, 2)}


EXERCISES = {
    "euclidean": Exercise(distance_inputs, knn.euclidean),
    "vote": Exercise(vote_inputs, vote),
    "knn_with_loops": Exercise(knn_inputs, euclidean_knn),
    "knn_with_numpy": Exercise(knn_inputs, euclidean_knn),
    "fill_with_mode": Exercise(gap_inputs, fill_with_mode),
    "z_score": Exercise(scaling_inputs, z_score),
    "assign": Exercise(assign_inputs, kmeans.assign),
    "move": Exercise(move_inputs, kmeans.move),
    "gini": Exercise(gini_inputs, tree.gini),
    "best_split": Exercise(split_inputs, tree.best_split),
}
