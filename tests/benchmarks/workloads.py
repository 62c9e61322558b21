"""What is timed: each workload through the public API, its peers, and a check of their answers."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.spatial import cKDTree
from sklearn import cluster, neighbors, tree

import helpers as h


@dataclass
class Workload:
    name: str
    ours: Callable
    peers: dict[str, Callable]
    agree: Callable = np.allclose  # (our answer, a peer's answer) -> bool
    fits_a_model: bool = False


def mostly(share):
    """Tied neighbours and tied splits are broken differently, so a few rows may differ."""
    return lambda ours, theirs: np.mean(ours == theirs) >= share


def knn(name, X, y, queries, k, metric, share=0.99):
    p, jobs = {"manhattan": 1, "euclidean": 2}[metric], -1 if len(X) > 1000 else 1
    counts = np.bincount(y)

    def vote(rows):
        """With our rule for a tied vote."""
        cells = np.arange(len(rows))[:, None] * len(counts) + y[rows.reshape(len(rows), k)]
        votes = np.bincount(cells.ravel(), minlength=len(rows) * len(counts))
        return (votes.reshape(len(rows), -1) * (len(y) + 1) + counts).argmax(axis=1)

    def scikit(algorithm):
        index = neighbors.NearestNeighbors(n_neighbors=k, p=p, algorithm=algorithm, n_jobs=jobs)
        return vote(index.fit(X).kneighbors(queries, return_distance=False))

    def scipy(leaf):
        index = cKDTree(X, leaf, balanced_tree=False)
        return vote(index.query(queries, k, p=p, workers=jobs)[1])

    def with_faiss():
        import faiss

        rows = (np.ascontiguousarray(table, np.float32) for table in (queries, X))
        return vote(faiss.knn(*rows, k)[1])

    peers = {"scikit-learn brute": partial(scikit, "brute")}
    if X.shape[1] <= 16:  # With more columns a k-d tree is many times slower than brute force.
        peers |= {f"cKDTree, leaf {leaf}": partial(scipy, leaf) for leaf in (16, 48)}
        if X.shape[1] <= 6 and len(X) > 40_000:  # And with so few it is the other way round.
            del peers["scikit-learn brute"]
    elif metric == "euclidean" and find_spec("faiss"):
        peers["faiss, float32"] = with_faiss
    model = h.KNNClassifier(k, metric)
    return Workload(name, lambda: model.fit(X, y).predict(queries), peers, mostly(share), True)


def kmeans_from(name, X, starts):
    """From given centres until no row changes, so that both make the same moves."""

    def scikit(algorithm):
        model = cluster.KMeans(len(starts), init=starts, max_iter=3000, tol=0, algorithm=algorithm)
        return model.fit(X).inertia_

    ours = h.KMeans(len(starts), starts, max_iter=3000)
    peers = {f"scikit-learn {kind}": partial(scikit, kind) for kind in ("lloyd", "elkan")}
    return Workload(name, lambda: ours.fit(X).inertia_, peers, partial(np.isclose, rtol=0.02), True)


def kmeans_restarts(name, X, k):
    """Each library with its own ten k-means++ starts."""

    def scikit(algorithm):
        return (
            cluster.KMeans(k, n_init=10, tol=0, algorithm=algorithm, random_state=0).fit(X).inertia_
        )

    peers = {f"scikit-learn {kind}": partial(scikit, kind) for kind in ("lloyd", "elkan")}
    agree = partial(np.isclose, rtol=0.15)
    return Workload(name, lambda: h.KMeans(k).fit(X).inertia_, peers, agree, True)


def kmeans_predict(name, X, starts):
    ours, theirs = h.KMeans(len(starts), starts).fit(X), cluster.KMeans(len(starts), init=starts)
    theirs.fit(X).cluster_centers_ = ours.cluster_centers_
    peers = {"scikit-learn": lambda: theirs.predict(X)}
    return Workload(name, lambda: ours.predict(X), peers, np.array_equal)


def tree_fit(name, X, y, **rules):
    ours, theirs = h.DecisionTreeClassifier(**rules), tree.DecisionTreeClassifier(**rules)
    peers = {"scikit-learn": lambda: theirs.fit(X, y).get_n_leaves()}
    agree = partial(np.isclose, rtol=0.05, atol=2)
    return Workload(name, lambda: ours.fit(X, y).get_n_leaves(), peers, agree, True)


def tree_predict(name, X, y):
    ours, theirs = h.DecisionTreeClassifier().fit(X, y), tree.DecisionTreeClassifier().fit(X, y)
    peers = {"scikit-learn": lambda: theirs.predict(X)}
    return Workload(name, lambda: ours.predict(X), peers, mostly(0.99))
