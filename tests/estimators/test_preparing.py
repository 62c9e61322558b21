import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.preprocessing import StandardScaler

from helpers import Imputer, OneHotEncoder, OrdinalEncoder, ValueDifferenceEncoder, ZScore


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([0.1, 0.1, 0.1], [0, 0, 0]),
        ([1e-20, 3e-20], [-1, 1]),
        ([1e-200, 3e-200], [-1, 1]),
        ([1e308, 1.7e308], [-1, 1]),
        ([1, np.nan, 3], [-1, np.nan, 1]),
    ],
)
def test_zscore_extremes(values, expected):
    scores = ZScore().fit_transform(np.array(values)[:, None]).ravel()
    assert scores == pytest.approx(expected, rel=1e-12, abs=0, nan_ok=True)


@given(arrays(np.int32, (7, 3), elements=st.integers(-1000, 1000)))
def test_zscore_agrees_with_scikit_learn_and_inverts(X):
    scaler = ZScore().fit(X)
    assert np.allclose(scaler.transform(X), StandardScaler().fit_transform(X))
    assert np.allclose(scaler.inverse_transform(scaler.transform(X)), X)


@given(seed=st.integers(0, 10**6), columns=st.integers(1, 20))
def test_zscore_rounds_arrays_and_frames_alike(seed, columns):
    random = np.random.default_rng(seed)
    X = random.normal(1000, 3, size=(200, columns))
    X[random.random(X.shape) < 0.1] = np.nan
    expected = ZScore().fit_transform(X)
    assert np.allclose(expected, StandardScaler().fit_transform(X), equal_nan=True)
    for same in (pd.DataFrame(X), np.asfortranarray(X), np.repeat(X, 2, axis=0)[::2]):
        assert np.array_equal(ZScore().fit_transform(same), expected, equal_nan=True)


@pytest.mark.parametrize("X", [np.array([[1.0], [3.0]]), np.array([["a"], ["b"]], dtype=object)])
def test_an_inverse_can_be_changed_without_changing_its_source(X):
    before, restored = X.copy(), ZScore().fit(X).inverse_transform(X)
    restored[:] = 0
    assert np.array_equal(X, before)


def test_zscore_ddof():
    assert ZScore(ddof=1).fit_transform([[1], [3], [5]]).ravel().tolist() == [-1, 0, 1]


def test_encoders_keep_unseen_categories_apart():
    train = pd.DataFrame({"w": ["b", "a", None], "n": [1, 2, 3]})
    new = pd.DataFrame({"n": [4, 5, 6], "w": ["b", "new", None]}, index=[7, 7, 9])
    codes = OrdinalEncoder().fit(train).transform(new)
    assert codes.equals(pd.DataFrame({"w": [1, -1, np.nan], "n": [4, 5, 6]}, index=new.index))
    ones = OneHotEncoder().fit(train).transform(new)
    assert list(ones) == ["w=a", "w=b", "w=(missing)", "n"]
    assert ones.to_numpy().tolist() == [[0, 1, 0, 4], [0, 0, 0, 5], [0, 0, 1, 6]]


@pytest.mark.parametrize(("first", "then"), [(["a", "b"], [1, 2]), ([1, 2], ["a", "b"])])
@pytest.mark.parametrize("encoder", [OrdinalEncoder, OneHotEncoder, ValueDifferenceEncoder])
def test_a_column_cannot_change_its_kind(encoder, first, then):
    fitted = encoder().fit(pd.DataFrame({"c": first}), [0, 1])
    with pytest.raises(ValueError, match=r"'c' held \w+ at fit"):
        fitted.transform(pd.DataFrame({"c": then}))


def test_value_differences_by_hand():
    X, y = pd.DataFrame({"w": list("aaaa") + list("b" * 8)}), [1, 1, 1] + [0] * 9
    new = pd.DataFrame({"w": ["a", "b", "unseen", None]})
    rates = ValueDifferenceEncoder(1, "rates").fit(X, y).transform(new)["w"].to_numpy()
    assert rates == pytest.approx([0.65, 0.25 / 9, 0.25, 0.25])
    assert np.allclose(
        ValueDifferenceEncoder(1).fit(X, y).transform(new)["w"], np.log(rates / (1 - rates))
    )


def test_value_differences_for_three_classes():
    rates = ValueDifferenceEncoder(3, "rates").fit_transform(
        pd.DataFrame({"w": list("aaabbb")}), list("xxyyzz")
    )
    assert rates.iloc[0].to_dict() == pytest.approx({"w: x": 3 / 6, "w: y": 2 / 6, "w: z": 1 / 6})


@pytest.mark.parametrize(
    ("values", "copies", "levels"), [(255, 20, 255), (256, 20, 16), (100, 1, 5)]
)
def test_numbers_keep_their_values_only_if_few_and_well_filled(values, copies, levels):
    x = np.repeat(np.arange(values), copies)
    encoder = ValueDifferenceEncoder().fit(x[:, None], x % 2)
    assert len(set(encoder.levels_[0].codes(pd.Series(x)))) == levels


@pytest.mark.parametrize(
    ("strategy", "value"), [("auto", 2.5), ("median", 2.5), ("mean", 4), ("mode", 1)]
)
def test_simple_fills_are_learned_from_the_training_rows(strategy, value):
    imputer = Imputer(strategy).fit([[1], [1], [4], [10], [np.nan]])
    assert imputer.transform([[np.nan], [99]]).ravel().tolist() == [value, 99]


def test_text_fills():
    X = pd.DataFrame({"w": pd.Categorical(["b", "a", None]), "n": pd.array([1, None, 2], "Int64")})
    assert Imputer().fit_transform(X).to_dict("list") == {"w": list("baa"), "n": [1, 1.5, 2]}
    assert Imputer("category").fit_transform(X)["w"].tolist() == ["b", "a", "missing"]
    with pytest.raises(ValueError, match="'w' holds text"):
        Imputer("mean").fit(X)


def test_an_empty_column_is_never_dropped_in_silence():
    X = pd.DataFrame({"a": [1, 2], "empty": np.nan})
    with pytest.raises(ValueError, match="'empty' has no value"):
        Imputer().fit(X)
    assert Imputer("constant", 0).fit_transform(X)["empty"].tolist() == [0, 0]


def test_neighbour_fill_agrees_with_scikit_learn():
    X = ZScore().fit_transform(np.random.default_rng(0).normal(size=(400, 4)))
    X[::7, 1] = np.nan
    assert np.allclose(
        Imputer("neighbours", n_neighbors=5).fit_transform(X), KNNImputer().fit_transform(X)
    )


def test_neighbour_fill_of_text_uses_only_training_rows():
    train = pd.DataFrame({"age": [8, 9, 40, 41, 42], "job": ["pupil"] * 2 + ["cook"] * 3})
    new = pd.DataFrame({"age": [10, 10, np.nan], "job": [None, "cook", "pupil"]})
    filled = Imputer("neighbours", n_neighbors=2).fit(train).transform(new)
    assert filled.to_dict("list") == {"age": [10, 10, 8.5], "job": ["pupil", "cook", "pupil"]}


@pytest.mark.parametrize("strategy", ["auto", "neighbours"])
def test_an_ordered_categorical_keeps_its_order(strategy):
    sizes = pd.Categorical(["tiny", "huge", None, "tiny"], ["tiny", "medium", "huge"], ordered=True)
    X = pd.DataFrame({"size": sizes, "n": [1, 9, 1, 1]})
    encoder = OrdinalEncoder()
    assert encoder.fit_transform(Imputer(strategy).fit_transform(X))["size"].tolist() == [
        0,
        2,
        0,
        0,
    ]
    assert encoder.transform(X.assign(size="medium"))["size"][0] == 1


def test_n_neighbors_is_never_ignored():
    with pytest.raises(ValueError, match="would ignore n_neighbors"):
        Imputer(n_neighbors=3).fit([[1], [2]])


def test_neighbour_fill_measures_numbers_by_how_far_apart_they_are():
    train = pd.DataFrame({"x": [0, 10, 100], "value": [1.0, 2.0, 9.0]})
    new = pd.DataFrame({"x": [1, 12, 80], "value": np.nan})
    assert Imputer("neighbours", n_neighbors=1).fit(train).transform(new)["value"].tolist() == [
        1,
        2,
        9,
    ]


def test_neighbour_fill_does_not_let_large_units_decide():
    train = pd.DataFrame({"grams": [0, 900, 9000], "metres": [0, 1, 0], "value": [1.0, 2, 3]})
    new = pd.DataFrame({"grams": [100], "metres": [1], "value": np.nan})
    assert Imputer("neighbours", n_neighbors=1).fit(train).transform(new)["value"][0] == 2


def test_a_new_number_takes_the_rates_of_the_nearest_known_one():
    encoder = ValueDifferenceEncoder().fit([[0]] * 5 + [[10]] * 5, [0] * 5 + [1] * 5)
    assert np.array_equal(encoder.transform([[4], [6]]), encoder.transform([[0], [10]]))


@pytest.mark.parametrize("step", [Imputer, OrdinalEncoder, OneHotEncoder, ZScore])
@pytest.mark.parametrize("output", ["default", "pandas"])
@pytest.mark.parametrize("dtype", [int, float])
def test_writing_to_a_result_leaves_the_input_alone(step, output, dtype):
    X = np.array([[1, 2], [3, 5]], dtype)
    result = step().set_output(transform=output).fit_transform(X)
    getattr(result, "iloc", result)[0, 0] = 9
    assert X.tolist() == [[1, 2], [3, 5]]


@pytest.mark.parametrize("rows", [30, 5000])
@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
@pytest.mark.parametrize("form", ["array", "object", "str", "string", "category"])
def test_text_in_any_form_is_filled_as_scikit_learn_fills_it(rows, gap, form):
    random = np.random.default_rng(rows)
    words, gaps = (
        random.choice(list("abcdef"), (rows, 4)).astype(object),
        random.random((rows, 4)) < 0.4,
    )
    expected = SimpleImputer(strategy="most_frequent").fit_transform(np.where(gaps, np.nan, words))
    words[gaps] = gap
    X = words if form == "array" else pd.DataFrame(words, dtype=object).astype(form)
    assert np.array_equal(Imputer().fit_transform(X), expected)
    assert np.array_equal(pd.isna(X), gaps)


def test_columns_may_be_named_true_and_false():
    X = pd.DataFrame({True: [1.0, np.nan, 3.0], False: pd.Series(["a", None, "a"], dtype=object)})
    swapped = X.iloc[:, ::-1]
    assert Imputer().fit(X).transform(swapped).to_numpy().tolist() == [[1, "a"], [2, "a"], [3, "a"]]
    assert ZScore().fit_transform(X).iloc[::2, 0].tolist() == [-1, 1]


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_new_row_may_have_a_gap_in_place_of_a_number(gap):
    X, row = [["a", 1.0], ["b", 3.0]], [["a", gap]]
    assert Imputer().fit(X).transform(row).tolist() == [["a", 2.0]]
    assert np.isnan(ZScore().fit(X).transform(row)[0, 1])


@pytest.mark.parametrize("rows", [3, 5000])
def test_a_category_that_no_row_has_is_no_mode(rows):
    X = pd.DataFrame({"size": pd.Categorical([None] * rows, ["small", "large"])})
    with pytest.raises(ValueError, match="no value to learn from"):
        Imputer().fit(X)
