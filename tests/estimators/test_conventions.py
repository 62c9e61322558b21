"""What holds for every estimator, and for the package as a whole."""

import os
import pickle
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import helpers as h
from helpers.core import chunks

MODELS = [
    h.KNNClassifier(),
    h.KMeans(),
    h.DecisionTreeClassifier(),
    h.Chain([h.ZScore()], h.KNNClassifier()),
]
STEPS = [
    h.Imputer(),
    h.Imputer("neighbours"),
    h.OrdinalEncoder(),
    h.OneHotEncoder(),
    h.ZScore(),
    h.ValueDifferenceEncoder(),
]
every_estimator = pytest.mark.parametrize("model", MODELS + STEPS, ids=repr)


def use(model, X):
    return np.asarray(model.predict(X) if hasattr(model, "predict") else model.transform(X))


@every_estimator
def test_clones_pickles_and_matches_columns_by_name(iris, model):
    X = iris.X_train.copy()
    fitted = clone(model).fit(X, iris.y_train)
    expected = use(fitted, X)
    assert X.equals(iris.X_train)
    assert np.array_equal(use(pickle.loads(pickle.dumps(fitted)), X.iloc[:, ::-1]), expected)
    array = np.array(X, order="C")
    assert np.array_equal(use(clone(model).fit(array, list(iris.y_train)), array), expected)
    assert np.array_equal(array, X)


@every_estimator
def test_misuse_names_its_cause(iris, model):
    X, y = iris.X_train, iris.y_train
    with pytest.raises(ValueError, match="Call fit first"):
        use(clone(model), X)
    with pytest.raises(ValueError, match="no rows"):
        clone(model).fit(X[:0], y[:0])
    fitted = clone(model).fit(X, y)
    with pytest.raises(ValueError, match="absent: 'petal width'"):
        use(fitted, X.rename(columns={"petal width": "other"}))
    with pytest.raises(ValueError, match="has 3 columns, but had 4"):
        use(fitted, X.to_numpy()[:, :3])


@pytest.mark.parametrize("model", MODELS[:2], ids=repr)
@pytest.mark.parametrize(
    ("value", "message"),
    [
        (np.nan, "'x' has gaps.*Imputer"),
        (np.inf, "'x' holds infinity"),
        ("a", "'x' holds text.*Encoder"),
    ],
)
def test_cells_that_a_numeric_model_cannot_take(iris, model, value, message):
    with pytest.raises(ValueError, match=message):
        clone(model).fit(iris.X_train.assign(x=[value] + [1] * 119), iris.y_train)


@pytest.mark.parametrize("model", [MODELS[0], MODELS[2], STEPS[-1]], ids=repr)
def test_bad_labels(iris, model):
    for y, message in [
        (iris.y_train[1:], "120 rows but y has 119"),
        ([None] + ["a"] * 119, "1 gaps"),
        (np.linspace(0, 1, 120), "measurements"),
        ([np.inf] + [1] * 119, "infinity"),
        (iris.y_train.sort_index(), r"another order.*y\.loc\[X\.index\].*y\.to_numpy\(\)"),
    ]:
        with pytest.raises(ValueError, match=message):
            clone(model).fit(iris.X_train, y)


@pytest.mark.parametrize(
    "call",
    [
        lambda X, y: h.Chain([], h.KNNClassifier()).fit(X, y),
        lambda X, y: h.KNNClassifier().fit(X, y.to_numpy()).score(X, y),
        lambda X, y: h.Chain([], h.KNNClassifier()).fit(X, y.to_numpy()).score(X, y),
        lambda X, y: h.cross_validate(h.KNNClassifier(), X, y.to_frame()),
        lambda X, y: h.train_test_split(X, y),
        lambda X, y: h.train_test_split(X, y.to_numpy(), stratify=y),
        lambda X, y: h.silhouette(X, y),
        lambda X, y: h.accuracy(y.loc[X.index], y),
        lambda X, y: h.adjusted_rand(y.loc[X.index], y),
        lambda X, y: h.roc_curve(y == "setosa", X["petal width"]),
        lambda X, y: h.scoreboard(y, {"model": y.loc[X.index]}, y),
    ],
)
def test_rows_in_another_order_are_never_paired_by_position(iris, call):
    with pytest.raises(ValueError, match="in another order"):
        call(iris.X_train, iris.y_train.sort_index())


@pytest.mark.parametrize("model", [MODELS[0], MODELS[2], STEPS[-1]], ids=repr)
def test_forms_of_y_that_leave_no_doubt(iris, model):
    X, y = iris.X_train, iris.y_train
    expected = use(clone(model).fit(X, y), X)
    for same in (y.to_frame(), np.c_[y], y.reset_index(drop=True)):
        assert np.array_equal(use(clone(model).fit(X, same), X), expected)
    shuffled = iris.table.sample(frac=1, random_state=0)
    clone(model).fit(shuffled.iloc[:, :4].to_numpy(), shuffled["class"])


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_advice_on_one_row_works(iris, model):
    fitted, row = clone(model).fit(iris.X_train, iris.y_train), iris.X_test.iloc[0].tolist()
    with pytest.raises(ValueError, match=r"one row as \[row\]"):
        fitted.predict(row)
    for given in (row, iris.X_test.iloc[0, ::-1]):
        assert fitted.predict([given])[0] == fitted.predict(iris.X_test)[0]


@pytest.mark.parametrize(
    "labels", [[True, False], [-1, 7], ["乙", "甲"], pd.Categorical(["z", "a"])]
)
def test_predictions_come_back_in_the_callers_labels(labels):
    for model in (h.KNNClassifier(1), h.DecisionTreeClassifier()):
        assert model.fit([[0], [1]], labels).predict([[0], [1]]).tolist() == list(labels)


EVERY_ALGORITHM = """
import os, sys
sys.modules["sklearn"] = None
os.cpu_count = lambda: int(sys.argv[1])
import numpy as np, helpers as h
assert not {"matplotlib", "nbformat", "helpers.export"} & set(sys.modules)
table = h.load_adult().head(int(sys.argv[2]))[["age", "workclass", "hours-per-week", "income"]]
y = table.pop("income")
X, X_test, y, y_test = h.train_test_split(table, y, stratify=y)
points = h.OrdinalEncoder().fit_transform(h.Imputer("neighbours").fit_transform(X))
clusters = h.KMeans(2, n_init=2).fit(points)
print(clusters.inertia_, h.match_clusters(y, clusters.labels_))
print(round(h.silhouette(points, clusters.labels_), 9))
for steps in ([h.Imputer(), h.ZScore(), h.OneHotEncoder()], [h.ValueDifferenceEncoder()]):
    print(h.sweep_k(h.Chain(steps, h.KNNClassifier()), X, y, [1, 5], cv=2).to_csv())
wide = np.random.default_rng(0).normal(size=(len(y), 20))
for metric in ("euclidean", "manhattan"):
    print(h.KNNClassifier(3, metric).fit(wide, y).kneighbors(wide[:5])[1])
grid = {"ccp_alpha": [0, 0.01]}
tree = h.grid_search(h.DecisionTreeClassifier(), grid, X, y, cv=2).best_estimator_
print(tree.to_text(), h.class_report(y_test, tree.predict(X_test)).to_csv())
"""


def run_every_algorithm(cores, rows, **variables):
    command = [sys.executable, "-c", EVERY_ALGORITHM, str(cores), str(rows)]
    result = subprocess.run(
        command, capture_output=True, encoding="utf-8", env=os.environ | variables
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_runs_without_scikit_learn_and_alike_on_any_number_of_cores():
    assert run_every_algorithm(1, 5000) == run_every_algorithm(7, 5000)


@pytest.mark.parametrize("registers", ["+avx2", "+avx512f"])
def test_runs_alike_without_the_compiler(registers):
    plain = run_every_algorithm(2, 160, NUMBA_DISABLE_JIT="1", NUMBA_CPU_FEATURES=registers)
    assert plain == run_every_algorithm(2, 160)


def test_slow_work_draws_one_progress_bar(monkeypatch, capsys):
    monkeypatch.delenv(chunks.QUIET_VARIABLE)
    monkeypatch.setattr(chunks, "QUIET_SECONDS", -1)
    assert chunks.in_parallel(
        lambda n: chunks.in_parallel(abs, [-n, n], "inner"), [1, 2], "outer"
    ) == [[1, 1], [2, 2]]
    printed = capsys.readouterr().err
    assert "outer" in printed
    assert "inner" not in printed


A_BAR = """
import psutil
from helpers.core.progress_bar import ProgressBar
ProgressBar(2, 1, "").close()
print(len(psutil.Process().children()))
"""


def test_a_progress_bar_starts_no_process_for_a_kernel_to_wait_for():
    assert subprocess.check_output([sys.executable, "-c", A_BAR]).strip() == b"0"


def test_an_interruption_stops_the_other_workers(monkeypatch):
    started, stopped = threading.Event(), threading.Event()
    monkeypatch.setattr(chunks, "_pool", lambda _: chunks.ThreadPoolExecutor(2))

    def work(item):
        if item == 0:
            started.wait(30)
            raise KeyboardInterrupt
        started.set()
        with pytest.raises(KeyboardInterrupt), chunks.progress(3000, "") as advance:
            for _ in range(3000):
                stopped.wait(0.01)
                advance(1)
        stopped.set()

    with pytest.raises(KeyboardInterrupt):
        chunks.in_parallel(work, [0, 1], "")
    assert stopped.wait(30)


def test_setting_a_chains_step_leaves_the_callers_own_alone():
    step, model = h.ZScore(), h.KNNClassifier()
    chain = h.Chain([step], model).set_params(zscore__ddof=1, model__n_neighbors=2)
    assert (chain.transformers[0].ddof, chain.model.n_neighbors) == (1, 2)
    assert (step.ddof, model.n_neighbors) == (0, 5)
