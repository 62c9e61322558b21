import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

import helpers as h

label_pairs = st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), max_size=30)


@given(label_pairs, st.sampled_from(["macro", "micro", None]))
def test_agree_with_scikit_learn(pairs, average):
    true, predicted = zip(("a", "a"), ("b", "a"), *pairs, strict=True)
    theirs = metrics.precision_recall_fscore_support(
        true, predicted, average=average, zero_division=0
    )
    for score, expected in zip((h.precision, h.recall, h.f1), theirs, strict=False):
        assert np.allclose(score(true, predicted, average), expected)
    assert h.accuracy(true, predicted) == metrics.accuracy_score(true, predicted)
    assert np.array_equal(
        h.confusion_matrix(true, predicted), metrics.confusion_matrix(true, predicted)
    )


def test_two_classes_score_the_second_and_no_predicted_positive_gives_zero():
    assert h.precision(["<=50K", ">50K"], ["<=50K", "<=50K"]) == 0
    assert h.precision(["<=50K", ">50K"], ["<=50K", "<=50K"], positive="<=50K") == 0.5


@pytest.mark.parametrize("score", [h.accuracy, h.precision, h.recall, h.f1, h.confusion_matrix])
@pytest.mark.parametrize("predicted", [["<=50K", ">50K"], [0, 1]])
def test_labels_with_nothing_in_common_are_refused(score, predicted):
    with pytest.raises(ValueError, match="nothing in common"):
        score(["<=50K.", ">50K."], predicted)


def test_a_model_may_be_wrong_about_every_row():
    model = h.KNNClassifier(1).fit([[0], [9]], ["a", "b"])
    assert model.score([[0]], ["b"]) == 0
    with pytest.raises(ValueError, match="nothing in common"):
        model.score([[0]], ["a."])


def test_roc_curve():
    random = np.random.default_rng(0)
    truth, confidence = random.random(200) < 0.3, random.integers(10, size=200) / 10
    theirs = metrics.roc_curve(truth, confidence, drop_intermediate=False)[:2]
    assert np.allclose(h.roc_curve(truth, confidence).T, theirs)


@pytest.mark.parametrize(("hits", "rows"), [(0, 5), (29, 30), (30, 30), (13412, 16281)])
def test_wilson_interval(hits, rows):
    expected = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    assert h.wilson_interval(hits, rows) == pytest.approx(tuple(expected))


def test_the_baseline_is_the_training_majority():
    board = h.scoreboard(list("aab"), {"model": list("aab")}, y_train=list("abb"))
    assert board["right"].to_dict() == {"majority baseline": 1, "model": 3}


def test_paired_comparison():
    result = h.compare([1] * 100, [1] * 12 + [0] * 3 + [1] * 85, [0] * 12 + [1] * 88)
    assert result[["wins", "losses", "difference"]].tolist() == [12, 3, 0.09]
    assert result["p"] == pytest.approx(stats.binomtest(3, 15).pvalue)
    # By hand: 9/102 ± 1.96 * sqrt(16 - 81/102) / 102.
    assert result[["low", "high"]].tolist() == pytest.approx([0.0133, 0.1632], abs=1e-4)
    assert h.compare([0, 1], [0, 0], [0, 0])["p"] == 1


def test_repeated_interval():
    # By hand: sd 0.0527, sqrt(1/10 + 1/4) = 0.5916, t = 2.262.
    assert h.repeated_interval([0.8, 0.9] * 5, 5) == pytest.approx((0.7795, 0.9205), abs=1e-4)


def test_labels_give_the_order():
    true, predicted, order = list("aabbc"), list("abbcc"), list("czab")
    matrix = h.confusion_matrix(true, predicted, labels=order)
    assert list(matrix.index) == list(matrix.columns) == order
    assert np.array_equal(matrix, metrics.confusion_matrix(true, predicted, labels=order))
    assert list(h.confusion_matrix(true, predicted, labels=["c"])) == list("cab")
    assert list(h.class_report(true, predicted, labels=order).index[:4]) == order


@pytest.mark.parametrize("score", [h.precision, h.recall, h.f1])
def test_rows_without_positives_do_not_look_perfect(score):
    for negative in (0, False, -1):
        assert score([negative] * 2, [negative] * 2) == 0
    assert score([1, 1], [1, 1]) == 1
    no = ["no", "no"]
    with pytest.raises(ValueError, match="positive="):
        score(no, no)
    for misspelt in ({"positive": "No"}, {"labels": ["No", "Yes"]}):
        with pytest.raises(ValueError, match="'No'"):
            score(no, no, **misspelt)
    assert score(no, no, positive="yes") == score(no, no, labels=["no", "yes"]) == 0


@pytest.mark.parametrize("score", [h.accuracy, h.precision, h.recall, h.f1])
def test_the_advice_on_labels_works(score):
    with pytest.raises(ValueError, match="labels="):
        score(["a"], ["b"])
    assert score(["a"], ["b"], labels=["a", "b"]) == 0


def test_class_report_by_hand():
    report = h.class_report(list("aaab"), list("abbb"))
    assert report.loc["a"].to_dict() == {"precision": 1, "recall": 1 / 3, "F1": 0.5}
    assert report.loc["b"].to_dict() == {"precision": 1 / 3, "recall": 1, "F1": 0.5}
    assert report.loc["macro average"].tolist() == pytest.approx([2 / 3, 2 / 3, 0.5])
    assert report.loc["micro average"].tolist() == [0.5] * 3


def test_scoreboard_by_hand():
    row = h.scoreboard([1] * 9 + [0], {"model": [1] * 10}, [0, 1]).loc["model"]
    expected = {"right": 9, "accuracy": 0.9, "low": 0.5958, "high": 0.9821}
    assert row.to_dict() == pytest.approx(expected, abs=1e-4)
