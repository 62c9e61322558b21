"""What is timed: each workload through the public API, its peers, and a check of their answers."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial import cKDTree
from sklearn import cluster, impute, metrics, model_selection, neighbors, tree

import helpers as h
from helpers.files.datasets import BUNDLE
from helpers.studies import BASELINE_COLUMNS


@dataclass
class Workload:
    ours: Callable
    peers: dict[str, Callable]
    agree: Callable  # (our answer, a peer's answer) -> bool


def mostly(share):
    """Tied neighbours and tied splits are broken differently, so a few rows may differ."""
    return lambda ours, theirs: np.mean(ours == theirs) >= share


def adult(steps, columns, scale):
    """Encoded training rows, their labels and test rows. Extra copies get new ages and hours."""
    random, tables = np.random.default_rng(0), []
    for source in ("train", "test"):
        table = h.load_adult(source)
        copies = pd.concat([table] * scale, ignore_index=True)
        for name in ("age", "hours-per-week", "fnlwgt"):
            copies.loc[len(table) :, name] += random.integers(-5, 6, len(copies) - len(table))
        tables.append(copies)
    y = (tables[0]["income"] == ">50K").to_numpy(int)
    X, queries = (table.drop(columns="income")[columns or slice(None)] for table in tables)
    for step in (h.Imputer(), *steps):
        X, queries = step.fit_transform(X), step.transform(queries)
    return np.ascontiguousarray(X, float), y, np.ascontiguousarray(queries, float)


def gaussian(rows, columns, scale):
    """Noisy labels from a curved boundary, and a fifth as many queries as training rows."""
    random = np.random.default_rng(1)
    X = random.normal(size=(rows * scale, columns))
    y = X[:, 0] * X[:, 1] + X[:, 2:6].sum(axis=1) + random.normal(size=len(X)) > 0
    return X, y.astype(int), random.normal(size=(len(X) // 5, columns))


def iris():
    table = h.load_iris()
    X = table.drop(columns="class").to_numpy()
    X_train, X_test, y, _ = h.train_test_split(X, pd.factorize(table["class"])[0], 0.2, 1)
    return X_train, y, X_test


def knn(X, y, queries, k, metric, share):
    p, jobs = {"manhattan": 1, "euclidean": 2}[metric], -1 if len(X) > 1000 else 1

    def scikit(algorithm):
        model = neighbors.KNeighborsClassifier(k, p=p, algorithm=algorithm, n_jobs=jobs)
        return model.fit(X, y).predict(queries)

    def scipy(leaf):
        index = cKDTree(X, leaf, balanced_tree=False)
        return (y[index.query(queries, k, p=p, workers=jobs)[1]].mean(axis=1) > 0.5).astype(int)

    peers = {"scikit-learn brute": partial(scikit, "brute")}
    if X.shape[1] <= 20:  # With more columns a k-d tree is many times slower than brute force.
        peers["scikit-learn k-d tree"] = partial(scikit, "kd_tree")
        if len(X) > 1000:
            peers |= {f"cKDTree, leaf {leaf}": partial(scipy, leaf) for leaf in (16, 32, 64)}
    return Workload(
        lambda: h.KNNClassifier(k, metric).fit(X, y).predict(queries), peers, mostly(share)
    )


def grid(ours, peer, settings, X, y, tolerance):
    folds = h.stratified_folds(y, 5)
    search = model_selection.GridSearchCV(peer, settings, cv=folds, n_jobs=-1)
    return Workload(
        lambda: h.grid_search(ours, settings, X, y, folds).results_["accuracy"].to_numpy(),
        {"GridSearchCV": lambda: search.fit(X, y).cv_results_["mean_test_score"]},
        partial(np.allclose, atol=tolerance),
    )


def k_sweep(scale):
    X, y, _ = adult([h.OrdinalEncoder()], BASELINE_COLUMNS, scale)
    settings, peer = {"n_neighbors": range(1, 30, 2)}, neighbors.KNeighborsClassifier(p=1)
    workload = grid(h.KNNClassifier(), peer, settings, X, y, 0.02)  # Ties matter most at K=1.
    model = h.KNNClassifier()

    def sweep():
        table = h.sweep_k(model, X, y, settings["n_neighbors"])
        h.KNNClassifier(table["chosen"].idxmax()).fit(X, y)  # GridSearchCV refits too.
        return table["accuracy"].to_numpy()

    return Workload(sweep, workload.peers, workload.agree)


def tree_grid(settings, scale):
    X, y, _ = adult([h.OrdinalEncoder()], None, scale)
    peer = tree.DecisionTreeClassifier(random_state=0)
    return grid(h.DecisionTreeClassifier(), peer, settings, X, y, 0.004)


def full_tree(X, y, queries):
    return Workload(
        lambda: h.DecisionTreeClassifier().fit(X, y).predict(queries),
        {
            "scikit-learn": lambda: (
                tree.DecisionTreeClassifier(random_state=0).fit(X, y).predict(queries)
            )
        },
        mostly(0.9),
    )


def kmeans(X, starts):
    def scikit(algorithm):
        model = cluster.KMeans(len(starts), init=starts, max_iter=3000, tol=0, algorithm=algorithm)
        return model.fit(X).predict(X)

    return Workload(
        lambda: h.KMeans(len(starts), starts, max_iter=3000).fit(X).predict(X),
        {f"scikit-learn {name}": partial(scikit, name) for name in ("lloyd", "elkan")},
        mostly(1),
    )


def blobs(rows, scale):
    """Eight overlapping clusters in ten columns, and each row's cluster."""
    random = np.random.default_rng(2)
    labels = random.integers(8, size=rows * scale)
    return random.normal(size=(8, 10))[labels] + random.normal(size=(len(labels), 10)), labels


def kmeans_from_first_rows(X):
    return kmeans(X, X[:8].copy())


def imputation(scale):
    """Gaps in one standardised column: the case in which both libraries define the same answer."""
    X = h.ZScore().fit_transform(blobs(20_000, scale)[0])
    X[::10, 0] = np.nan
    return Workload(
        lambda: h.Imputer("neighbours", n_neighbors=5).fit_transform(X),
        {"KNNImputer": lambda: impute.KNNImputer().fit_transform(X)},
        np.allclose,
    )


def silhouette(scale):
    X, labels = blobs(20_000, scale)
    peers = {
        f"scikit-learn, n_jobs={n}": partial(metrics.silhouette_score, X, labels, n_jobs=n)
        for n in (1, 2)
    }
    return Workload(lambda: h.silhouette(X, labels), peers, np.isclose)


def reading(copies):
    folder = tempfile.TemporaryDirectory()
    Path(folder.name, "adult.data").write_bytes((BUNDLE / "data/adult.data").read_bytes() * copies)
    dialect = {"header": None, "skipinitialspace": True, "na_values": "?"}
    return Workload(
        lambda: h.read_table(Path(folder.name, "adult.data")),
        {"pandas.read_csv": lambda: pd.read_csv(Path(folder.name, "adult.data"), **dialect)},
        pd.DataFrame.equals,
    )


# name: (target ratio, a function from the scale to the workload)
WORKLOADS = {
    "KNN, Adult baseline, Manhattan, K=21": (
        2,
        lambda s: knn(*adult([h.OrdinalEncoder()], BASELINE_COLUMNS, s), 21, "manhattan", 0.96),
    ),
    "KNN, Adult z-scored and one-hot, Euclidean, K=21": (
        2,
        lambda s: knn(*adult([h.ZScore(), h.OneHotEncoder()], None, s), 21, "euclidean", 0.99),
    ),
    "KNN, Gaussian 100,000 × 8, K=5": (
        2,
        lambda s: knn(*gaussian(100_000, 8, s), 5, "euclidean", 1),
    ),
    "KNN, Gaussian 20,000 × 50, K=5": (
        1,
        lambda s: knn(*gaussian(20_000, 50, s), 5, "euclidean", 1),
    ),
    "K sweep, Adult, 15 values, 5 folds": (30, k_sweep),
    "Full tree, Adult": (2, lambda s: full_tree(*adult([h.OrdinalEncoder()], None, s))),
    "Full tree, Gaussian 200,000 × 10": (4, lambda s: full_tree(*gaussian(200_000, 10, s))),
    "Depth grid, Adult, 2 criteria × depths 2–20": (
        10,
        partial(tree_grid, {"criterion": ["gini", "entropy"], "max_depth": range(2, 21)}),
    ),
    "Pruning search, Adult, 21 alphas": (
        10,
        partial(tree_grid, {"ccp_alpha": np.geomspace(2e-5, 2e-3, 21)}),
    ),
    "K-means, blobs 200,000 × 10, K=8": (2, lambda s: kmeans_from_first_rows(blobs(200_000, s)[0])),
    "K-means, Gaussian 200,000 × 10, K=8": (
        2,
        lambda s: kmeans_from_first_rows(gaussian(200_000, 10, s)[0]),
    ),
    "KNN, Iris": (2, lambda s: knn(*iris(), 5, "euclidean", 1)),
    "Tree, Iris": (2, lambda s: full_tree(*iris())),
    "K-means, Iris": (2, lambda s: kmeans(iris()[0], iris()[0][:3])),
    "Neighbour imputation, 20,000 × 10": (2, imputation),
    "Silhouette, 20,000 × 10": (2, silhouette),
    "read_table, Adult": (1 / 3, reading),
    "read_table, 30 × Adult": (1 / 3, lambda s: reading(30)),
}
