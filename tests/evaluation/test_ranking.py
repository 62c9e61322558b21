import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import helpers as h
from helpers.evaluation.ranking import mean_area


@given(st.integers(0, 10**6), st.integers(1, 50))
def test_like_scikit_learn(seed, levels):
    random = np.random.default_rng(seed)
    y = np.append([0, 1, 2], random.integers(3, size=30))
    confidence, guesses = random.integers(levels, size=33), random.integers(3, size=33)
    assert h.roc_area(y == 1, confidence) == pytest.approx(
        metrics.roc_auc_score(y == 1, confidence)
    )
    precision, recall, _ = metrics.precision_recall_curve(y == 1, confidence)
    expected = np.c_[recall, precision][-2::-1]
    assert np.allclose(h.precision_recall_curve(y == 1, confidence), expected)
    assert h.balanced_accuracy(y, guesses) == pytest.approx(
        metrics.balanced_accuracy_score(y, guesses)
    )
    shares = random.dirichlet(np.ones(3), 33)
    assert mean_area(y, shares) == pytest.approx(
        metrics.roc_auc_score(y, shares, multi_class="ovr")
    )


def test_a_class_that_is_only_predicted_has_no_recall_to_average():
    assert h.balanced_accuracy(["a", "a", "b"], ["a", "c", "b"]) == 0.75
