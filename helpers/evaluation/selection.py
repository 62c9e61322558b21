"""Cross-validation, and the choice of settings by it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import Setting, clone
from helpers.core.checks import Array, InputError, Labels, Table, require_same_rows
from helpers.core.chunks import in_parallel
from helpers.core.labels import as_labels, encode_labels
from helpers.core.tables import as_rows
from helpers.evaluation.splitting import Folds, as_folds, take

SCORE_TOLERANCE = 1e-12
# Whether a larger value makes a model more complex (1) or simpler (-1), most telling first.
COMPLEXITY = {
    "n_neighbors": -1,
    "max_depth": 1,
    "ccp_alpha": -1,
    "min_samples_leaf": -1,
    "min_samples_split": -1,
    "min_impurity_decrease": -1,
}


def combinations(grid: Mapping[str, Sequence[Any]]) -> list[Setting]:
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def sharing_a_fit(grid: Mapping[str, Sequence[Any]], shared: set[str]) -> list[list[int]]:
    """The positions in `combinations(grid)`, in groups that differ only in shared parameters."""
    groups: dict[tuple[int, ...], list[int]] = {}
    choices = combinations({name: range(len(values)) for name, values in grid.items()})
    for position, choice in enumerate(choices):
        own = tuple(number for name, number in choice.items() if name not in shared)
        groups.setdefault(own, []).append(position)
    return list(groups.values())


def fold_scores(
    model: Any, grid: Mapping[str, Sequence[Any]], X: Table, y: Labels, cv: Folds
) -> Array:
    """Scores of shape (combinations, folds). Settings that one fit can answer share that fit."""
    X, y = as_rows(X), as_labels(y)
    require_same_rows(X=X, y=y)
    labels = np.asarray(y)
    folds, settings = as_folds(cv, X, labels), combinations(grid)
    shared = model.shared_parameters() if hasattr(model, "shared_parameters") else set()
    groups = sharing_a_fit(grid, shared)
    if len(groups) < len(settings):
        _, labels = encode_labels(
            X, labels
        )  # Many predictions are compared, and numbers are quick.
    scores = np.empty((len(settings), len(folds)))

    def score(job: tuple[list[int], int]) -> None:
        members, fold = job
        train, held = folds[fold]
        candidate = clone(model).set_params(**settings[members[0]])
        if len(members) == 1:
            candidate.fit(take(X, train), labels[train])
            scores[members, fold] = candidate.score(take(X, held), labels[held])
            return
        varied = [{n: v for n, v in settings[i].items() if n in shared} for i in members]
        predicted = candidate.predict_each(take(X, train), labels[train], take(X, held), varied)
        scores[members, fold] = (predicted == labels[held]).mean(axis=1)

    in_parallel(score, list(product(groups, range(len(folds)))), "Cross-validation")
    return scores


def cross_validate(model: Any, X: Table, y: Labels, cv: Folds = 5) -> Array:
    """The model's score on each fold, after fitting a fresh copy on the other rows.

    model: an estimator, which is left as it is.
    X, y: the rows and their labels.
    cv: a number of stratified, shuffled folds; a list of (training, validation) positions; or
        one of scikit-learn's splitters.
    """
    return fold_scores(model, {}, X, y, cv)[0]


def complexity(setting: Setting) -> list[float]:
    values = {name.split("__")[-1]: value for name, value in setting.items()}
    return [
        np.inf if values[name] is None else sign * values[name]
        for name, sign in COMPLEXITY.items()
        if name in values
    ]


def summarise(settings: Sequence[Setting], scores: Array) -> pd.DataFrame:
    """For each setting: mean score, spread over folds, and whether it ties for best and won."""
    table = pd.DataFrame(settings, dtype=object).infer_objects()
    table["accuracy"], table["spread"] = scores.mean(axis=1), scores.std(axis=1)
    table["tied"] = table["accuracy"] >= table["accuracy"].max() - SCORE_TOLERANCE
    winner = min(table.index[table["tied"]], key=lambda i: complexity(settings[i]))
    return table.assign(chosen=table.index == winner)


@dataclass
class Search:
    """What `grid_search` found. `best_estimator_` is refitted on all the rows."""

    best_params_: Setting
    best_score_: float
    best_estimator_: Any = field(repr=False)
    results_: pd.DataFrame = field(repr=False)


def grid_search(
    model: Any, grid: Mapping[str, Iterable[Any]], X: Table, y: Labels, cv: Folds = 5
) -> Search:
    """Cross-validate every combination in `grid`. Equal scores go to the simpler model.

    model, X, y, cv: as in `cross_validate`.
    grid: for each parameter's name, the values to try.
    """
    if any(isinstance(values, str) or not isinstance(values, Iterable) for values in grid.values()):
        raise InputError('Give each parameter in the grid a list, as in {"criterion": ["gini"]}.')
    lists = {name: list(values) for name, values in grid.items()}
    settings = combinations(lists)
    if not settings:
        raise InputError("A parameter in the grid has no values. Give each at least one.")
    results = summarise(settings, fold_scores(model, lists, X, y, cv))
    best = int(results["chosen"].argmax())
    fitted = clone(model).set_params(**settings[best]).fit(X, y)
    return Search(settings[best], float(results["accuracy"][best]), fitted, results)


def sweep_k(
    model: Any, X: Table, y: Labels, ks: Iterable[int], cv: Folds = 5, training: bool = False
) -> pd.DataFrame:
    """Cross-validated accuracy for each K, from one neighbour search a fold.

    Indexed by K, with the columns of `Search.results_`.

    model: a KNNClassifier, or a Chain that ends in one.
    X, y, cv: as in `cross_validate`.
    ks: the values of K.
    training: whether to add the accuracy of a model that is fitted and scored on all of X.
    """
    names = [name for name in model.get_params() if name in ("n_neighbors", "model__n_neighbors")]
    ks = list(ks)
    if not names or not ks:
        raise InputError("sweep_k needs a KNNClassifier, or a Chain ending in one, and some ks.")
    grid = {names[0]: ks}
    table = summarise(combinations(grid), fold_scores(model, grid, X, y, cv))
    if training:
        everything = np.arange(len(X))
        table["training"] = fold_scores(model, grid, X, y, [(everything, everything)])[:, 0]
    return table.set_index(names[0]).rename_axis("K")
