import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection

import helpers as h

class_sizes = st.lists(st.integers(1, 40), min_size=1, max_size=5).map(lambda sizes: [20, *sizes])


@given(st.integers(4, 300), st.floats(0.05, 0.7), st.integers(0, 1000))
def test_split_is_scikit_learns(rows, size, seed):
    X = list(range(rows))
    theirs = model_selection.train_test_split(X, X, test_size=size, random_state=seed)
    assert list(h.train_test_split(X, X, size, seed)) == theirs


@given(class_sizes)
def test_stratified_split_and_folds_keep_class_shares(sizes):
    y = np.repeat(range(len(sizes)), sizes)
    train, test, _, _ = h.train_test_split(np.arange(len(y)), y, 0.25, stratify=y)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    assert np.abs(np.bincount(y[test], minlength=len(sizes)) - np.array(sizes) / 4).max() <= 2.5
    folds = h.stratified_folds(y, 5)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(len(y)))
    for fit, held in folds:
        assert sorted([*fit, *held]) == list(range(len(y)))
        assert np.abs(np.bincount(y[held], minlength=len(sizes)) - np.array(sizes) / 5).max() < 1


@pytest.mark.parametrize(
    ("model", "grid"),
    [
        (
            h.Chain([h.ValueDifferenceEncoder()], h.KNNClassifier()),
            {
                "model__n_neighbors": [1, 4, 9],
                "model__weights": ["distance", "uniform"],
                "valuedifferenceencoder__smoothing": [1, 50],
            },
        ),
        (
            h.DecisionTreeClassifier(),
            {
                "ccp_alpha": [0, 0.003, 0.02],
                "criterion": ["gini", "entropy"],
                "max_depth": [2, 5, None],
            },
        ),
        (h.DecisionTreeClassifier(max_depth=4), {"ccp_alpha": [0, 0.003]}),
        (h.DecisionTreeClassifier(ccp_alpha=0.004), {"max_depth": [2, 9]}),
    ],
)
def test_shared_fits_score_as_separate_ones_do(adult, model, grid):
    X, y = adult.X_train[:600], adult.y_train[:600]
    folds = h.stratified_folds(y, 3)
    theirs = model_selection.GridSearchCV(model, grid, cv=folds).fit(X, y).cv_results_
    assert np.allclose(
        h.grid_search(model, grid, X, y, folds).results_["accuracy"], theirs["mean_test_score"]
    )


def test_sweep(iris):
    X, y, model = iris.X_train, iris.y_train, h.KNNClassifier()
    table = h.sweep_k(model, X, y, [1, 8, 15], training=True)
    for k in table.index:
        assert table["accuracy"][k] == pytest.approx(
            h.cross_validate(h.KNNClassifier(k), X, y).mean()
        )
        assert table["training"][k] == h.KNNClassifier(k).fit(X, y).score(X, y)
    assert not hasattr(model, "classes_")


def test_equal_scores_go_to_the_simpler_model():
    X, y = [[0]] * 20 + [[9]] * 20, [0] * 20 + [1] * 20
    grid = {"max_depth": [None, 5, 2], "ccp_alpha": [0, 0.1]}
    assert h.grid_search(h.DecisionTreeClassifier(), grid, X, y).best_params_ == {
        "max_depth": 2,
        "ccp_alpha": 0.1,
    }
    assert h.sweep_k(h.KNNClassifier(), X, y, [1, 5, 3])["chosen"].idxmax() == 5


def test_no_label_leaks_into_a_validation_fold():
    ids, y = [[f"id{i}"] for i in range(100)], [0, 1] * 50
    assert (
        h.cross_validate(h.Chain([h.ValueDifferenceEncoder()], h.KNNClassifier(1)), ids, y).mean()
        == 0.5
    )


@pytest.mark.parametrize("cv", [[([0, 1], [4])], [([-1, 1], [2])], [([0, 1], [])], [], 1, 9])
def test_bad_folds_are_refused(cv):
    with pytest.raises(ValueError, match=r"cv must|folds"):
        h.cross_validate(h.KNNClassifier(1), [[0], [1], [2], [3]], [0, 1, 0, 1], cv)


def test_stratify_takes_labels():
    with pytest.raises(ValueError, match="Pass stratify=y"):
        h.train_test_split([[0]] * 8, [0, 1] * 4, stratify=True)


@pytest.mark.parametrize(
    ("model", "setting"),
    [
        (h.KNNClassifier(), {"n_neighbors": 3}),
        (h.DecisionTreeClassifier(), {"max_depth": 2}),
        (h.Chain([h.ZScore()], h.KNNClassifier()), {"model__n_neighbors": 3}),
    ],
)
def test_predict_each_leaves_its_estimator_alone(iris, model, setting):
    before = pickle.dumps(model)
    (predicted,) = model.predict_each(iris.X_train, iris.y_train, iris.X_test, [setting])
    assert pickle.dumps(model) == before
    alone = h.clone(model).set_params(**setting).fit(iris.X_train, iris.y_train)
    assert np.array_equal(predicted, alone.predict(iris.X_test))


def test_folds_are_shuffled_anew_for_each_repeat_and_seed():
    y = [0] * 50 + [1] * 50
    first, second = (held for _, held in h.stratified_folds(y, 2, repeats=2)[::2])
    other_seed = h.stratified_folds(y, 2, random_state=1)[0][1]
    assert len({tuple(first), tuple(second), tuple(other_seed), tuple(range(0, 100, 2))}) == 4


def test_spread_is_the_standard_deviation_over_folds():
    X, y = [[0], [9], [1], [8], [2], [3]], [0, 1, 0, 1, 0, 1]
    folds = [([0, 1], [2, 3]), ([0, 1], [4, 5])]  # Both right, then one of two.
    row = h.sweep_k(h.KNNClassifier(), X, y, [1], folds).loc[1]
    assert (row["accuracy"], row["spread"]) == (0.75, 0.25)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("min_samples_leaf", [1, 3, 2]),
        ("min_samples_split", [2, 9, 4]),
        ("min_impurity_decrease", [0, 0.2, 0.1]),
    ],
)
def test_the_strictest_rule_wins_a_tie_and_is_refitted(name, values):
    X, y = [[0]] * 20 + [[9]] * 20, [0] * 20 + [1] * 20
    search = h.grid_search(h.DecisionTreeClassifier(), {name: values}, X, y)
    assert search.best_params_[name] == getattr(search.best_estimator_, name) == max(values)
