"""Workloads whose sizes and kinds are drawn from a seed, so that nothing can be tuned to them."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn import impute, metrics, model_selection, preprocessing
from workloads import (
    Workload,
    kmeans_from,
    kmeans_predict,
    kmeans_restarts,
    knn,
    tree_fit,
    tree_predict,
)

import helpers as h


class Draw:
    def __init__(self, *seed):
        self.random = np.random.default_rng(seed)

    def size(self, low, high):
        """Evenly on a log scale, to two digits."""
        return int(float(f"{np.exp(self.random.uniform(np.log(low), np.log(high))):.2g}"))

    def one_of(self, *options):
        return options[self.random.integers(len(options))]

    def blobs(self, rows, columns, classes):
        """Overlapping Gaussian classes, as an array or a DataFrame, and the words for them."""
        y = np.append(np.arange(classes), self.random.integers(classes, size=rows - classes))
        centres = self.random.normal(size=(classes, columns)) * self.random.uniform(0.3, 1.5)
        return self.in_some_form(centres[y] + self.random.normal(size=(rows, columns)), y)

    def in_some_form(self, X, y=None):
        if self.one_of(True, False):
            return pd.DataFrame(X).add_prefix("x"), y, f"{len(X):,} × {X.shape[1]:,} frame"
        return X, y, f"{len(X):,} × {X.shape[1]:,} array"


def draw_knn(draw, fewest, most):
    columns, metric = draw.size(fewest, most), draw.one_of("euclidean", "euclidean", "manhattan")
    work = 8e9 if metric == "euclidean" else 1.5e9  # Keeps brute force to about a second.
    rows = draw.size(500, 300_000 if columns <= 6 else (4 * work / (columns + 20)) ** 0.5)
    k, classes = draw.size(1, 60), draw.size(2, 30)
    X, y, shape = draw.blobs(rows, columns, classes)
    name, cut = f"KNN, {shape}, {metric.title()}, K={k}, {classes} classes", rows * 4 // 5
    return knn(name, X[:cut], y[:cut], X[cut:], k, metric)


def draw_kmeans(draw, fewest, most, restarts, predicts=False):
    columns, k = draw.size(fewest, most), draw.size(2, 100)
    most_rows = min(200_000, (2e7 if restarts else 1.5e8) / (k + 10) / (columns + 10))
    X, _, shape = draw.blobs(draw.size(300, max(600, most_rows)), columns, k)
    if restarts:
        return kmeans_restarts(f"K-means, {shape}, K={k}, 10 starts", X, k)
    starts = np.asarray(X)[-k:].copy()
    if predicts:
        return kmeans_predict(f"K-means' predict, {shape}, K={k}", X, starts)
    return kmeans_from(f"K-means, {shape}, K={k}", X, starts)


def draw_tree(draw, fewest, most, predicts=False):
    columns, classes = draw.size(fewest, most), draw.size(2, 100)
    X, y, shape = draw.blobs(draw.size(300, 600_000 / (columns + 3)), columns, classes)
    if predicts:
        return tree_predict(f"Tree's predict, {shape}, {classes} classes", X, y)
    criterion, depth = draw.one_of("gini", "entropy"), draw.one_of(None, None, 4, 10)
    name = f"Tree, {shape}, {classes} classes, {criterion}" + (f", depth {depth}" if depth else "")
    return tree_fit(name, X, y, criterion=criterion, max_depth=depth)


def transforming(name, ours, theirs, X, y=None, agree=np.allclose):
    peers = {type(theirs).__name__: lambda: theirs.fit_transform(X, y)}
    return Workload(name, lambda: ours.fit_transform(X, y), peers, agree)


def draw_numbers(draw, kind):
    columns = draw.size(2, 600)
    X = draw.random.normal(size=(draw.size(100, 4e6 / columns), columns))
    if kind == "Imputer":
        X[draw.random.random(X.shape) < 0.05] = np.nan
    X, _, shape = draw.in_some_form(X)
    if kind == "Imputer":
        strategy = draw.one_of("mean", "median")
        steps = h.Imputer(strategy), impute.SimpleImputer(strategy=strategy)
        return transforming(f"Imputer, {shape}, {strategy}", *steps, X)
    return transforming(f"ZScore, {shape}", h.ZScore(), preprocessing.StandardScaler(), X)


def draw_neighbour_imputation(draw):
    """Gaps in one standardised column: the case in which both libraries define the same answer."""
    X = h.ZScore().fit_transform(
        draw.random.normal(size=(draw.size(200, 15_000), draw.size(3, 30)))
    )
    X[::10, 0] = np.nan
    X, _, shape = draw.in_some_form(X)
    steps = h.Imputer("neighbours", n_neighbors=5), impute.KNNImputer()
    return transforming(f"Imputer, {shape}, neighbours", *steps, X)


def draw_text(draw, kind):
    columns, levels = draw.size(1, 100), draw.size(2, 30)
    words = np.array([f"level {i}" for i in range(levels)], dtype=object)
    codes = draw.random.integers(levels, size=(draw.size(100, 5e5 / columns), columns))
    cells = words[codes]
    if kind == "Imputer":
        cells[draw.random.random(cells.shape) < 0.05] = np.nan
    X, y, shape = draw.in_some_form(cells, draw.random.integers(2, size=len(codes)))
    name = f"{kind}, {shape}, {levels} categories"
    if kind == "OrdinalEncoder":
        return transforming(name, h.OrdinalEncoder(), preprocessing.OrdinalEncoder(), X)
    if kind == "Imputer":
        theirs = impute.SimpleImputer(strategy="most_frequent")
        return transforming(name, h.Imputer(), theirs, X, agree=np.array_equal)
    if kind == "OneHotEncoder":
        theirs = preprocessing.OneHotEncoder(sparse_output=False, dtype=np.int8)
        return transforming(name, h.OneHotEncoder(), theirs, X, agree=np.array_equal)
    ours, theirs = h.ValueDifferenceEncoder(output="rates"), preprocessing.TargetEncoder(smooth=1)
    peers = {"TargetEncoder": lambda: theirs.fit(X, y).transform(X)}
    return Workload(name, lambda: ours.fit_transform(X, y), peers)


def per_class(true, predicted):
    return np.transpose(metrics.precision_recall_fscore_support(true, predicted, average=None)[:3])


LABEL_SCORES = {
    "accuracy": (h.accuracy, metrics.accuracy_score),
    "balanced_accuracy": (h.balanced_accuracy, metrics.balanced_accuracy_score),
    "precision": (
        partial(h.precision, average="macro"),
        partial(metrics.precision_score, average="macro"),
    ),
    "recall": (partial(h.recall, average="macro"), partial(metrics.recall_score, average="macro")),
    "f1": (partial(h.f1, average="macro"), partial(metrics.f1_score, average="macro")),
    "class_report": (lambda *labels: h.class_report(*labels).to_numpy()[:-2], per_class),
    "confusion_matrix": (h.confusion_matrix, metrics.confusion_matrix),
    "adjusted_rand": (h.adjusted_rand, metrics.adjusted_rand_score),
}
RANKING_SCORES = {
    "roc_area": (h.roc_area, metrics.roc_auc_score),
    "roc_curve": (
        lambda *pair: h.roc_curve(*pair)["true positive rate"],
        lambda *pair: metrics.roc_curve(*pair, drop_intermediate=False)[1],
    ),
    "precision_recall_curve": (
        lambda *pair: h.precision_recall_curve(*pair)["precision"],
        lambda *pair: metrics.precision_recall_curve(*pair)[0][-2::-1],
    ),
}


def scoring(name, functions, *inputs, agree=np.allclose):
    ours, theirs = functions
    return Workload(name, partial(ours, *inputs), {"scikit-learn": partial(theirs, *inputs)}, agree)


def draw_label_score(draw, name):
    classes, kind = draw.size(2, 30), draw.one_of("numbers", "words")
    true = draw.random.integers(classes, size=draw.size(300, 1e6 if kind == "numbers" else 1e5))
    predicted = np.where(draw.random.random(len(true)) < 0.7, true, np.roll(true, 1))
    pair = [
        pd.Series(x).map("class {}".format) if kind == "words" else x for x in (true, predicted)
    ]
    return scoring(f"{name}, {len(true):,} {kind}, {classes} classes", LABEL_SCORES[name], *pair)


def draw_ranking_score(draw, name):
    confidence = draw.random.random(draw.size(100, 1e6)).round(6)
    positive = draw.random.random(len(confidence)) < confidence
    return scoring(f"{name}, {len(positive):,} rows", RANKING_SCORES[name], positive, confidence)


def draw_silhouette(draw):
    X, labels, shape = draw.blobs(draw.size(200, 8000), draw.size(2, 200), draw.size(2, 20))
    return scoring(f"silhouette, {shape}", (h.silhouette, metrics.silhouette_score), X, labels)


def draw_split(draw):
    X, y, shape = draw.blobs(draw.size(100, 200_000), draw.size(2, 30), 3)
    functions = [
        lambda X, y, split=split: split(X, y, random_state=0)[3]
        for split in (h.train_test_split, model_selection.train_test_split)
    ]
    return scoring(f"train_test_split, {shape}", functions, X, y)


def draw_folds(draw):
    y = draw.random.integers(3, size=draw.size(100, 500_000))
    splitter = model_selection.StratifiedKFold(shuffle=True, random_state=0)
    functions = h.stratified_folds, lambda y: list(splitter.split(y, y))
    name = f"stratified_folds, {len(y):,} rows"
    return scoring(name, functions, y, agree=lambda ours, theirs: len(ours) == len(theirs))


# The ranges of columns are cut into parts, so that every seed has narrow and wide tables.
KNN_COLUMNS = [(2, 3), (2, 6), (4, 10), (8, 16), (16, 40), (30, 100), (100, 300), (300, 1000)]
KMEANS_COLUMNS = [(2, 6), (6, 20), (20, 60), (60, 400)]
TREE_COLUMNS = [(1, 5), (5, 20), (5, 20), (20, 100), (100, 1000)]
RECIPES = [
    *((draw_knn, *columns) for columns in KNN_COLUMNS),
    *(
        (draw_kmeans, *columns, restarts)
        for restarts in (False, True)
        for columns in KMEANS_COLUMNS
    ),
    *((draw_kmeans, *columns, False, True) for columns in [(2, 15), (15, 300)]),
    *((draw_tree, *columns) for columns in TREE_COLUMNS),
    *((draw_tree, *columns, True) for columns in [(2, 15), (15, 300)]),
    *((draw_numbers, kind) for kind in ("ZScore", "ZScore", "Imputer", "Imputer")),
    (draw_neighbour_imputation,),
    *((draw_text, kind) for kind in ("OrdinalEncoder", "OneHotEncoder", "ValueDifferenceEncoder")),
    *((draw_label_score, name) for name in LABEL_SCORES),
    *((draw_ranking_score, name) for name in RANKING_SCORES),
    *((draw_silhouette,), (draw_split,), (draw_folds,), (draw_text, "Imputer")),
]


def drawn_workloads(seed):
    for number, (recipe, *details) in enumerate(RECIPES):
        yield recipe(Draw(seed, number), *details)
