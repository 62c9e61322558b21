"""The set-up that several chapters share, so that each can run alone and all agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import clone
from helpers.core.checks import Array, InputError, listed
from helpers.core.chunks import in_parallel
from helpers.estimators.chain import Chain
from helpers.estimators.encoding import OneHotEncoder, OrdinalEncoder
from helpers.estimators.imputing import Imputer
from helpers.estimators.kmeans import KMeans
from helpers.estimators.knn import KNNClassifier
from helpers.estimators.scaling import ZScore
from helpers.estimators.tree import DecisionTreeClassifier
from helpers.estimators.value_difference import ValueDifferenceEncoder
from helpers.evaluation.cluster_scores import adjusted_rand, match_clusters, silhouette
from helpers.evaluation.selection import Search, grid_search, sweep_k
from helpers.evaluation.splitting import train_test_split
from helpers.files.datasets import load_adult, load_iris
from helpers.files.reading import TableError
from helpers.files.settings import BASELINE_COLUMNS, BASELINE_KS
from helpers.files.spelling import respell

CAPITAL = ["capital-gain", "capital-loss"]
LADDER_KS = [1, 3, 5, 9, 15, 21, 29, 41, 55, 75, 101]
IRIS_GRID: dict[str, Any] = {"criterion": ["gini", "entropy"], "max_depth": range(2, 10)}
IRIS_FOLDS = 3
FEWEST_ADULT_ROWS, FEWEST_PER_CLASS = 200, 10
type Ladder = dict[str, tuple[list[Any], Chain]]  # For each rung's name, its columns and its model.


@dataclass
class Study:
    """Rows to learn from, rows to score on, and sentences that say where they came from."""

    table: pd.DataFrame  # Every usable row of the training file, with its label.
    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series
    scored_on: str
    notes: list[str]
    to_predict: pd.DataFrame  # Every row of the test file.


def usable_rows(
    table: pd.DataFrame, label: str, n_classes: int, needed: list[str], name: str
) -> tuple[pd.DataFrame, list[str]]:
    if label not in table:
        raise TableError(
            f"{name}: lacks the column {label!r}, which the chapters learn from. Add it."
        )
    usable = table.dropna(subset=needed).reset_index(drop=True)
    counts = usable[label].value_counts()
    if len(counts) < n_classes or counts.min() < FEWEST_PER_CLASS:
        raise TableError(
            f"{name}: has {counts.to_dict()} usable rows, and the chapters need at least "
            f"{FEWEST_PER_CLASS} of every class. Use the whole file."
        )
    notes = [table.attrs["read"]]
    if left_out := len(table) - len(usable):
        gappy = [column for column in needed if table[column].hasnans]
        notes.append(f"{name}: {left_out:,} rows with a gap in {listed(gappy)} are left out")
    return usable, notes


def adult_study(
    train: str | Path = "train",
    test: str | Path = "test",
    encoding: str = "",
    columns: Sequence[str] = (),
) -> Study:
    """Score on the test file. Without its labels, score on a quarter of the training file.

    train, test, encoding: the two files, as `load_adult` takes them.
    columns: those that both files must have.
    """
    whole, to_predict = load_adult(train, encoding=encoding), load_adult(test, encoding=encoding)
    if len(whole) < FEWEST_ADULT_ROWS:
        raise TableError(
            f"{Path(train).name}: has {len(whole)} rows, and the chapters need at least "
            f"{FEWEST_ADULT_ROWS}. Use the whole file."
        )
    for path, rows in ((train, whole), (test, to_predict)):
        if absent := [name for name in columns if name not in rows]:
            raise TableError(f"{Path(path).name}: lacks {listed(absent)}. Choose other columns.")
    table, notes = usable_rows(whole, "income", 2, ["income"], Path(train).name)
    notes.append(to_predict.attrs["read"])
    X, y = table.drop(columns="income"), table["income"]
    for name in X.select_dtypes("str"):
        to_predict[name] = in_training_spelling(to_predict[name], X[name], Path(test).name)
    if "income" in to_predict and to_predict["income"].nunique() == 2:
        scored = to_predict.dropna(subset="income")
        split = X, scored.drop(columns="income"), y, scored["income"]
        scored_on = f"the {len(scored):,} labelled rows of the test file"
    else:
        # The same quarter that chapter 3 validates on, so that it still fits on three quarters.
        split = train_test_split(X, y, test_size=0.25, random_state=1, stratify=y)
        scored_on = f"{len(split[1]):,} held-out training rows"
        notes.append(
            "The test file lacks labels of both classes and cannot be scored, "
            f"so “test rows” means {scored_on}"
        )
    return Study(table, *split, scored_on, notes, to_predict)


def in_training_spelling(column: pd.Series, training: pd.Series, file: str) -> pd.Series:
    respelt = respell(column, training)
    values = respelt.dropna()
    strange = values[~values.isin(training)]
    if len(strange) > len(values) / 2:
        raise TableError(
            f"{file}: spells {column.name!r} unlike the training file "
            f"({listed(strange.unique(), 3)}). Use two files from the same source."
        )
    return respelt


def iris_study(
    source: str | Path | None = None, encoding: str = "", test_share: float = 0.2, seed: int = 1
) -> Study:
    """The complete flowers, split at random.

    source, encoding: the file, as `load_iris` takes it.
    test_share, seed: the size and the random_state of the split.
    """
    whole = load_iris(source, encoding=encoding)
    table, notes = usable_rows(whole, "class", 3, list(whole), Path(source or "iris.csv").name)
    X, y = table.drop(columns="class"), table["class"]
    split = train_test_split(X, y, test_size=test_share, random_state=seed)
    if split[2].value_counts().reindex(y.unique(), fill_value=0).min() < 3:
        raise InputError(
            f"A test share of {test_share} leaves a species under 3 training flowers. Lower it."
        )
    return Study(table, *split, f"{len(split[1])} test flowers", notes, split[1])


def with_capital(columns: Sequence[str]) -> list[str]:
    """These `columns` and the two capital ones."""
    return [*columns, *(name for name in CAPITAL if name not in columns)]


def knn_ladder(columns: Sequence[str] = BASELINE_COLUMNS, metric: str = "manhattan") -> Ladder:
    """From the baseline's columns and metric upwards. Each rung changes one idea."""
    few, more = list(columns), with_capital(columns)
    other_metric = "euclidean" if metric == "manhattan" else "manhattan"
    voting, other = KNNClassifier(metric=metric), KNNClassifier(metric=other_metric)
    one_hot = Chain([Imputer(), ZScore(), OneHotEncoder()], voting)  # ZScore leaves text alone.
    return {
        "baseline": (few, Chain([Imputer(), OrdinalEncoder()], voting)),
        "scaled": (few, Chain([Imputer(), OrdinalEncoder(), ZScore()], voting)),
        "one-hot": (few, one_hot),
        "capital columns": (more, one_hot),
        "value differences": (more, Chain([ValueDifferenceEncoder(smoothing=1)], voting)),
        other_metric.title(): (more, Chain([ValueDifferenceEncoder(smoothing=1)], other)),
        "less smoothing": (more, Chain([ValueDifferenceEncoder(smoothing=0.1)], other)),
    }


@dataclass
class Rung:
    """One way to prepare the rows for KNN, with K chosen by cross-validation."""

    name: str
    columns: list[Any]
    model: Chain
    sweep: pd.DataFrame

    @property
    def k(self) -> int:
        return int(self.sweep["chosen"].idxmax())

    @property
    def accuracy(self) -> float:
        return float(self.sweep["accuracy"][self.k])

    def with_best_k(self) -> Chain:
        return clone(self.model).set_params(model__n_neighbors=self.k)

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Chain:
        return self.with_best_k().fit(X[self.columns], y)

    def predict(self, X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame) -> Array:
        return self.fit(X, y).predict(X_new[self.columns])


def climb(
    ladder: Ladder, X: pd.DataFrame, y: pd.Series, ks: Sequence[int] = BASELINE_KS, folds: int = 5
) -> list[Rung]:
    """Sweep K on each rung of the ladder, over the same folds of X and y. ks is the baseline's."""
    wider = [k for k in LADDER_KS if k <= len(X) // 2]
    X = X.astype(dict.fromkeys(X.select_dtypes("str"), "category"))  # Quicker to encode.

    def sweep_rung(name: str) -> Rung:
        columns, model = ladder[name]
        sweep = sweep_k(model, X[columns], y, ks if name == "baseline" else wider, folds)
        return Rung(name, columns, model, sweep)

    return in_parallel(sweep_rung, list(ladder), "Ladder")


def best_rung(rungs: list[Rung]) -> Rung:
    """Of the rungs, the most accurate in cross-validation. A tie goes to the lower, simpler one."""
    return max(rungs, key=lambda rung: round(rung.accuracy, 12))


def pruned_tree(X: pd.DataFrame, y: pd.Series, folds: int = 5) -> Search:
    """Choose the criterion and the price of a leaf, by cross-validation over folds of X and y."""
    prices = np.geomspace(0.5, 50, 21) / len(X)  # A leaf must repay the impurity of 0.5 to 50 rows.
    grid: dict[str, Any] = {"criterion": ["gini", "entropy"], "ccp_alpha": prices}
    return grid_search(DecisionTreeClassifier(), grid, X, y, folds)


def name_clusters(y: pd.Series, clusters: Array) -> pd.Series:
    """A class of y for each of the clusters: one to one, unless there are more clusters."""
    if len(set(clusters)) <= y.nunique():
        return pd.Series(match_clusters(y, clusters))
    return pd.crosstab(clusters, y.to_numpy()).idxmax(axis="columns")


def classify_by_clusters(
    X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, k: int, scaled: bool
) -> Array:
    """Put X, scaled or not, in k clusters, name them from y, and so name the rows of X_new."""
    steps = [ZScore()] if scaled else []
    model = Chain(steps, KMeans(k, n_init=100)).fit(X)
    names = name_clusters(y, model.predict(X))
    return names[model.predict(X_new)].to_numpy()


def cluster_guides(X: pd.DataFrame, y: pd.Series, steps: Sequence[Any]) -> pd.DataFrame:
    """For some values of K: how well separated the clusters of X are, and how like the classes y.

    steps: the transformers that make X numeric.
    """
    points = Chain(steps, KMeans(1, n_init=1)).fit(X, y).prepare(X)
    most = min(len(points.drop_duplicates()), len(points) - 1, 50)
    guides = pd.DataFrame(columns=["silhouette", "adjusted Rand index"], dtype=float)
    for k in sorted(k for k in {*range(2, 8), y.nunique()} if 2 <= k <= most):
        labels = KMeans(k).fit(points).labels_
        guides.loc[k] = silhouette(points, labels), adjusted_rand(y, labels)
    return guides.rename_axis("K")
