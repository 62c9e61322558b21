import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets
from sklearn import tree as sklearn_tree

from helpers import DecisionTreeClassifier
from helpers.engine import growing
from helpers.textbook import tree


@given(st.integers(0, 10**6), st.integers(10, 80), st.integers(2, 4), st.integers(1, 30))
def test_text_split_is_the_best_of_all_subsets(seed, rows, classes, leaf):
    random = np.random.default_rng(seed)
    words = np.append(random.choice(list("abcdef"), rows), ["a", "b"])
    y = np.append(random.integers(classes, size=rows), [0, 1])
    X = pd.DataFrame({"word": words}).replace("f", None)
    leaves = DecisionTreeClassifier(max_depth=1, min_samples_leaf=leaf).fit(X, y).apply(X)
    subsets = [s for size in range(1, len(set(words))) for s in combinations(set(words), size)]
    sides = [np.isin(words, subset) for subset in subsets]
    valid = [side for side in sides if leaf <= side.sum() <= len(y) - leaf]
    assert leaves.any() == bool(valid)
    if valid:
        best = min(tree.weighted_impurity(y, side, tree.gini) for side in valid)
        assert tree.weighted_impurity(y, leaves == 1, tree.gini) == pytest.approx(best)
        assert leaf <= (leaves == 1).sum() <= (leaves == 2).sum()


def test_a_valid_subset_from_the_middle_of_the_order():
    X = pd.DataFrame({"w": list("a" * 3 + "b" * 10 + "c" * 5)})
    model = DecisionTreeClassifier(min_samples_leaf=7).fit(X, [0] * 12 + [1] * 6)
    assert model.node().conditions[0] == "w in {a, c}"


@given(st.integers(0, 10**6), st.integers(1, 120))
def test_a_full_tree_memorises_mixed_columns_with_gaps(seed, rows):
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "word": random.choice(["a", "b", "c", "d", None], rows),
            "x": random.choice([0, 1, 2, np.nan], rows),
            "z": random.choice([0, 1, np.nan], rows),
        }
    ).drop_duplicates()
    y = random.integers(4, size=len(X))
    assert np.array_equal(DecisionTreeClassifier().fit(X, y).predict(X), y)


@pytest.fixture(scope="module")
def blobs():
    X, y = datasets.make_classification(1500, 6, n_informative=4, n_classes=3, random_state=0)
    return X.astype(np.float32).astype(float), y


@pytest.mark.parametrize(
    "settings",
    [
        {"max_depth": 3},
        {"criterion": "entropy", "min_samples_leaf": 40},
        {"min_samples_split": 0.1},
        {"min_impurity_decrease": 0.005},
        {"ccp_alpha": 0.005},
    ],
)
def test_parameters_mean_what_scikit_learns_do(blobs, settings):
    ours = DecisionTreeClassifier(**settings).fit(*blobs)
    theirs = sklearn_tree.DecisionTreeClassifier(random_state=0, **settings).fit(*blobs)
    assert np.allclose(ours.predict_proba(blobs[0]), theirs.predict_proba(blobs[0]))
    assert np.allclose(ours.predict_proba(blobs[0][:3]), theirs.predict_proba(blobs[0][:3]))
    assert np.allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.01)


def test_pruning_path(blobs):
    settings = {"criterion": "entropy", "min_samples_leaf": 40}
    path = DecisionTreeClassifier(**settings).pruning_path(*blobs)
    theirs = sklearn_tree.DecisionTreeClassifier(**settings).cost_complexity_pruning_path(*blobs)
    assert np.allclose(path["alpha"], theirs.ccp_alphas)
    assert np.allclose(path["impurity"], theirs.impurities)
    for alpha, leaves in zip(path["alpha"], path["leaves"], strict=True):
        assert (
            DecisionTreeClassifier(**settings, ccp_alpha=alpha).fit(*blobs).get_n_leaves() == leaves
        )


def test_pausing_does_not_change_the_tree(adult, monkeypatch):
    X, y = adult.X_train[:2000], adult.y_train[:2000]
    whole = DecisionTreeClassifier().fit(X, y).to_text()
    monkeypatch.setattr(growing, "CELLS_PER_CALL", 100)
    assert DecisionTreeClassifier().fit(X, y).to_text() == whole


@pytest.mark.parametrize(
    "pair",
    [
        (0, 5e-8),
        (16777216, 16777217),
        (1 + 2**-52, 1 + 2**-51),
        (1e308, 1.7e308),
        (-5e-324, 5e-324),
    ],
)
def test_separates_close_and_huge_values(pair):
    X = [[value] for value in pair]
    assert DecisionTreeClassifier().fit(X, ["low", "high"]).predict(X).tolist() == ["low", "high"]


def test_xor():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert DecisionTreeClassifier().fit(X, y).predict(X).tolist() == y


def test_equal_rows_make_one_leaf():
    assert DecisionTreeClassifier().fit([[1], [1]], list("ba")).to_text() == "all rows: a (1 of 2)"


def test_a_tied_leaf_goes_to_the_commoner_class():
    assert DecisionTreeClassifier().fit([[0], [0], [1]], list("abb")).predict([[0]])[0] == "b"


def test_a_very_deep_tree():
    X, y = np.arange(1500)[:, None], np.arange(1500) % 2
    model = pickle.loads(pickle.dumps(DecisionTreeClassifier().fit(X, y)))
    assert model.get_depth() == 1499
    assert np.array_equal(model.predict(X), y)
    assert len(model.to_text().splitlines()) == 2 * 1499
    assert model.pruning_path(X, y)["leaves"].iloc[-1] == 1


def test_unseen_values_take_the_larger_branch():
    words = DecisionTreeClassifier().fit(pd.DataFrame({"w": list("aab")}), [0, 0, 1])
    assert words.predict(pd.DataFrame({"w": ["new", None, "b"]})).tolist() == [0, 0, 1]
    for y in ([0, 0, 1], [1, 0, 0]):
        assert DecisionTreeClassifier().fit([[1], [2], [3]], y).predict([[np.nan]])[0] == 0


def test_gaps_go_to_the_better_side_and_the_words_say_so():
    X = pd.DataFrame({"x": [1, np.nan, 3, 4, 5]})
    model = DecisionTreeClassifier().fit(X, list("aabbb"))
    assert model.to_text() == "x <= 2 or missing: a (2 of 2)\nx > 2: b (3 of 3)"
    assert model.explain(X.iloc[1]).startswith("Its x is missing, so it takes: x <= 2 or missing.")


@pytest.mark.parametrize("lone", [0, 1, 2])
def test_many_categories_are_ordered_by_each_class(lone):
    # Every third category is purely of one class, and the rest mix the other two.
    codes = np.repeat(np.arange(18), 4)
    y = np.where(codes % 3 == 1, lone, (lone + 1 + np.arange(72) % 2) % 3)
    y[(codes % 6 == 0) & (y != lone)] = (lone + 1) % 3
    y[(codes % 6 == 2) & (y != lone)] = np.tile([1, 2, 2, 2], 3) + lone
    X = pd.DataFrame({"w": [f"c{code:02}" for code in codes]})
    leaves = DecisionTreeClassifier(max_depth=1).fit(X, y % 3).apply(X)
    assert np.array_equal(leaves == 1, codes % 3 == 1)


def test_a_share_of_the_rows_is_rounded_up():
    model = DecisionTreeClassifier(min_samples_leaf=0.25).fit(np.c_[:10], [1, 1] + [0] * 8)
    assert min(node.rows for node in model.nodes()) == 3


def test_a_path_in_words():
    model = DecisionTreeClassifier().fit(pd.DataFrame({"x": range(6)}), list("aaabcc"))
    assert model.explain([[3]]).splitlines() == [
        "Its x is 3, so it takes: x > 2.5.",
        "Its x is 3, so it takes: x <= 3.5.",
        "That leaf says b, the class of 1 of its 1 training rows.",
    ]


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, lambda X: np.repeat(X, 2, 1)[:, ::2]])
def test_any_layout_over_several_chunks(form):
    random = np.random.default_rng(0)
    X, y = random.normal(size=(20_003, 3)), random.integers(3, size=100)
    model, root = DecisionTreeClassifier().fit(form(X[:100]), y), tree.grow(X[:100], y)
    assert model.predict(form(X)).tolist() == [tree.classify(root, row) for row in X]
