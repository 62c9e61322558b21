"""The report's own work, on the Adult data."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import model_selection, neighbors, tree
from workloads import Workload, knn, tree_fit

import helpers as h
from helpers.files.datasets import BUNDLE
from helpers.studies import BASELINE_COLUMNS
from helpers.textbook import knn as plain_knn
from helpers.textbook import tree as plain_tree


def adult(steps, columns=None):
    """Encoded training rows, their labels and test rows."""
    train, test = h.load_adult("train"), h.load_adult("test")
    y = (train.pop("income") == ">50K").to_numpy(int)
    X, queries = (table[columns or list(train)] for table in (train, test))
    for step in (h.Imputer(), *steps):
        X, queries = step.fit_transform(X), step.transform(queries)
    return np.ascontiguousarray(X, float), y, np.ascontiguousarray(queries, float)


def grid(name, ours, peer, settings, X, y, tolerance):
    folds = h.stratified_folds(y, 5)
    search = model_selection.GridSearchCV(peer, settings, cv=folds, n_jobs=-1)
    return Workload(
        name,
        lambda: h.grid_search(ours, settings, X, y, folds).results_["accuracy"].to_numpy(),
        {"GridSearchCV": lambda: search.fit(X, y).cv_results_["mean_test_score"]},
        partial(np.allclose, atol=tolerance),
        fits_a_model=True,
    )


def adult_workloads():
    baseline = adult([h.OrdinalEncoder()], BASELINE_COLUMNS)
    one_hot, (X, y, _) = adult([h.ZScore(), h.OneHotEncoder()]), adult([h.OrdinalEncoder()])
    yield knn("KNN, Adult baseline, Manhattan, K=21", *baseline, 21, "manhattan", 0.96)
    yield knn("KNN, Adult z-scored and one-hot, Euclidean, K=21", *one_hot, 21, "euclidean")
    voting, ks = (h.KNNClassifier(), neighbors.KNeighborsClassifier(p=1)), range(1, 30, 2)
    # Ties matter most at K=1.
    yield grid("K sweep, Adult, 15 values", *voting, {"n_neighbors": ks}, *baseline[:2], 0.02)
    yield tree_fit("Tree, Adult", X, y)
    trees = h.DecisionTreeClassifier(), tree.DecisionTreeClassifier(random_state=0)
    depths = {"criterion": ["gini", "entropy"], "max_depth": range(2, 21)}
    yield grid("Depth grid, Adult, 2 criteria × 19 depths", *trees, depths, X, y, 0.004)
    prices = {"ccp_alpha": np.geomspace(2e-5, 2e-3, 21)}
    yield grid("Pruning search, Adult, 21 alphas", *trees, prices, X, y, 0.004)
    path, dialect = BUNDLE / "data/adult.data", {"skipinitialspace": True, "na_values": "?"}
    peers = {"pandas.read_csv": lambda: pd.read_csv(path, header=None, **dialect)}
    yield Workload("read_table, Adult", lambda: h.read_table(path), peers, pd.DataFrame.equals)


def textbook_workloads():
    """The engine, with the textbook as its peer."""
    X, y, queries = adult([h.OrdinalEncoder()], BASELINE_COLUMNS)

    def plain_tree_answers():
        root = plain_tree.grow(X, y)
        return [plain_tree.classify(root, row) for row in queries]

    yield Workload(
        "KNN, Adult baseline, K=21",
        lambda: h.KNNClassifier(21).fit(X, y).predict(queries),
        {"textbook": lambda: plain_knn.predict(X, y, queries, 21)},
        np.array_equal,
    )
    yield Workload(
        "Tree, the same columns",
        lambda: h.DecisionTreeClassifier().fit(X, y).predict(queries),
        {"textbook": plain_tree_answers},
        np.array_equal,
    )
