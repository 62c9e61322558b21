"""The estimators inside scikit-learn, and under its own checks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import helpers as h

MODELS = [h.KNNClassifier(), h.KMeans(), h.DecisionTreeClassifier()]
STEPS = [h.Imputer(), h.OrdinalEncoder(), h.OneHotEncoder(), h.ZScore(), h.ValueDifferenceEncoder()]
OWN_WORDS = "It is refused with a ValueError, but the check wants scikit-learn's exact words."
NOT_MET = {
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_1sample": OWN_WORDS,
    "check_dtype_object": "A dict in a cell is refused with a ValueError, not a TypeError.",
    "check_supervised_y_2d": "A one-column y works. The check wants a warning about it as well.",
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("model", [*MODELS, *STEPS, h.Chain([h.ZScore()], MODELS[0])], ids=repr)
def test_check_estimator(model):
    results = check_estimator(model, expected_failed_checks=NOT_MET)
    assert sum(result["status"] == "passed" for result in results) >= 35


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_inside_a_pipeline_and_grid_search(iris, model):
    X, y = iris.X_train, iris.y_train
    pipeline = make_pipeline(h.Imputer(), h.OneHotEncoder(), h.ZScore(), model)
    search = GridSearchCV(pipeline, {"zscore__ddof": [0, 1]}, cv=3, error_score="raise").fit(X, y)
    chain = h.Chain([h.ZScore(search.best_params_["zscore__ddof"])], model).fit(X, y)
    assert np.array_equal(search.predict(iris.X_test), chain.predict(iris.X_test))


def test_its_splitters_and_its_error(iris):
    model, X, y = h.KNNClassifier(), iris.X_train, iris.y_train
    assert np.allclose(
        h.cross_validate(model, X, y, KFold(3)), cross_val_score(model, X, y, cv=KFold(3))
    )
    with pytest.raises(NotFittedError):
        model.predict(X)


def test_named_output():
    rows, y = [["a", 1], ["b", 2], ["a", 4]], [0, 1, 2]
    pipeline = make_pipeline(h.ZScore(), h.OneHotEncoder()).set_output(transform="pandas")
    assert list(clone(pipeline).fit_transform(rows)) == ["x0=a", "x0=b", "x1"]
    for step in STEPS:
        frame = pd.DataFrame(rows, columns=["w", "n"])
        fitted = clone(step).fit(frame, y)
        assert fitted.get_feature_names_out().tolist() == list(fitted.transform(frame))
    encoder = h.OneHotEncoder().fit(rows)
    assert encoder.get_feature_names_out(["w", "n"]).tolist() == ["w=a", "w=b", "n"]
