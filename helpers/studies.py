"""The set-up that several chapters share, so that each can run alone and all agree."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.base import clone
from helpers.core.checks import Array, listed
from helpers.core.chunks import progress
from helpers.core.tables import is_text
from helpers.estimators.chain import Chain
from helpers.estimators.encoding import OneHotEncoder, OrdinalEncoder
from helpers.estimators.imputing import Imputer
from helpers.estimators.kmeans import KMeans
from helpers.estimators.knn import KNNClassifier
from helpers.estimators.scaling import ZScore
from helpers.estimators.tree import DecisionTreeClassifier
from helpers.estimators.value_difference import ValueDifferenceEncoder
from helpers.evaluation.cluster_scores import match_clusters
from helpers.evaluation.selection import Search, grid_search, sweep_k
from helpers.evaluation.splitting import train_test_split
from helpers.files.datasets import load_adult, load_iris
from helpers.files.reading import TableError
from helpers.files.spelling import respell

BASELINE_COLUMNS = [
    *("age", "workclass", "education-num", "marital-status", "occupation"),
    *("relationship", "race", "sex", "hours-per-week", "native-country"),
]
WITH_CAPITAL = [*BASELINE_COLUMNS, "capital-gain", "capital-loss"]
BASELINE_KS = range(1, 30, 2)
LADDER_KS = [1, 3, 5, 9, 15, 21, 29, 41, 55, 75, 101]
IRIS_GRID: dict[str, Any] = {"criterion": ["gini", "entropy"], "max_depth": range(2, 10)}
FEWEST_ADULT_ROWS, FEWEST_PER_CLASS = 200, 10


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
    train: str | Path = "train", test: str | Path = "test", encoding: str = ""
) -> Study:
    """Score on the test file. Without its labels, score on a quarter of the training file."""
    whole, to_predict = load_adult(train, encoding=encoding), load_adult(test, encoding=encoding)
    if len(whole) < FEWEST_ADULT_ROWS:
        raise TableError(
            f"{Path(train).name}: has {len(whole)} rows, and the chapters need at least "
            f"{FEWEST_ADULT_ROWS}. Use the whole file."
        )
    table, notes = usable_rows(whole, "income", 2, ["income"], Path(train).name)
    notes.append(to_predict.attrs["read"])
    for name in BASELINE_COLUMNS:
        if is_text(table[name]):
            to_predict[name] = respell(to_predict[name], table[name])
        values = to_predict[name].dropna()
        if is_text(values) and len(strange := values[~values.isin(table[name])]) > len(values) / 2:
            raise TableError(
                f"{Path(test).name}: spells {name!r} unlike the training file "
                f"({listed(strange.unique(), 3)}). Use two files from the same source."
            )
    X, y = table.drop(columns="income"), table["income"]
    if "income" in to_predict and to_predict["income"].nunique() == 2:
        scored = to_predict.dropna(subset="income")
        split = X, scored.drop(columns="income"), y, scored["income"]
        scored_on = f"the {len(scored):,} labelled rows of the test file"
    else:
        split = train_test_split(X, y, test_size=0.25, random_state=1, stratify=y)
        scored_on = f"{len(split[1]):,} held-out training rows"
        notes.append(
            "The test file lacks labels of both classes and cannot be scored, "
            f"so “test rows” means {scored_on}"
        )
    return Study(table, *split, scored_on, notes, to_predict)


def iris_study(source: str | Path | None = None, encoding: str = "") -> Study:
    """The complete rows, split 80/20 with random_state=1."""
    whole = load_iris(source, encoding=encoding)
    table, notes = usable_rows(whole, "class", 3, list(whole), Path(source or "iris.csv").name)
    X, y = table.drop(columns="class"), table["class"]
    split = train_test_split(X, y, test_size=0.2, random_state=1)
    return Study(table, *split, f"{len(split[1])} test flowers", notes, split[1])


def knn_ladder() -> dict[str, tuple[list[str], Chain]]:
    """Each rung's columns and model. A rung changes one idea in the rung before it."""
    manhattan, euclidean = KNNClassifier(), KNNClassifier(metric="euclidean")
    one_hot = Chain([Imputer(), ZScore(), OneHotEncoder()], manhattan)
    return {
        "baseline": (BASELINE_COLUMNS, Chain([Imputer(), OrdinalEncoder()], manhattan)),
        "scaled": (BASELINE_COLUMNS, Chain([Imputer(), OrdinalEncoder(), ZScore()], manhattan)),
        "one-hot": (BASELINE_COLUMNS, one_hot),
        "capital columns": (WITH_CAPITAL, one_hot),
        "value differences": (WITH_CAPITAL, Chain([ValueDifferenceEncoder(1)], manhattan)),
        "Euclidean": (WITH_CAPITAL, Chain([ValueDifferenceEncoder(1)], euclidean)),
        "less smoothing": (WITH_CAPITAL, Chain([ValueDifferenceEncoder(0.1)], euclidean)),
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

    def fit(self, X: pd.DataFrame, y: pd.Series) -> Chain:
        return clone(self.model).set_params(model__n_neighbors=self.k).fit(X[self.columns], y)

    def predict(self, X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame) -> Array:
        return self.fit(X, y).predict(X_new[self.columns])


def climb(ladder: dict[str, tuple[list[Any], Chain]], X: pd.DataFrame, y: pd.Series) -> list[Rung]:
    """Sweep K on every rung, over the same five folds."""
    ks = [k for k in LADDER_KS if k <= len(X) // 2]
    rungs = []
    with progress(len(ladder), "Ladder") as advance:
        for name, (columns, model) in ladder.items():
            sweep = sweep_k(model, X[columns], y, BASELINE_KS if name == "baseline" else ks)
            rungs.append(Rung(name, columns, model, sweep))
            advance(1)
    return rungs


def best_rung(rungs: list[Rung]) -> Rung:
    """The highest cross-validated accuracy. Equal scores go to the lower, simpler rung."""
    return max(rungs, key=lambda rung: round(rung.accuracy, 12))


def pruned_tree(X: pd.DataFrame, y: pd.Series) -> Search:
    """Choose the criterion and the price of a leaf by five-fold cross-validation."""
    alphas = np.geomspace(0.5, 50, 21) / len(X)  # A leaf must repay the impurity of 0.5 to 50 rows.
    grid: dict[str, Any] = {"criterion": ["gini", "entropy"], "ccp_alpha": alphas}
    return grid_search(DecisionTreeClassifier(), grid, X, y)


def classify_by_clusters(X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, scaled: bool) -> Array:
    """Cluster X, name each cluster after a class, and give each new row its cluster's name."""
    model = Chain([ZScore()] if scaled else [], KMeans(y.nunique(), n_init=100)).fit(X)
    names = match_clusters(y, model.model_.labels_)
    return np.array([names[cluster] for cluster in model.predict(X_new)])
