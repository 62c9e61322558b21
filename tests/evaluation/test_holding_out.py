import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.core.checks import InputError
from helpers.evaluation.holding_out import Rows
from helpers.evaluation.testing import interval
from helpers.evaluation.uncertainty import wilson_interval


def rows_of(labels, groups=None, times=None):
    places = np.arange(len(labels))
    groups = places if groups is None else groups
    return Rows(pd.DataFrame({"place": places}), pd.Series(labels), groups, times)


@given(st.integers(0, 10**6), st.integers(5, 200), st.booleans())
def test_no_group_is_on_both_sides_and_held_rows_are_later(seed, n_groups, in_time):
    random = np.random.default_rng(seed)
    times = random.integers(30, size=120) if in_time else None
    rows = rows_of(random.choice(["a", "b", "c"], 120), random.integers(n_groups, size=120), times)
    train, test = rows.split()
    for fitted, held in [(train, test), *(map(train.take, fold) for fold in train.folds())]:
        assert len(fitted) and len(held)
        assert set(fitted.groups).isdisjoint(held.groups)
        assert not in_time or fitted.times.max() < held.times.min()
    assert in_time or len(train) + len(test) == 120


def test_each_class_keeps_its_share_and_a_training_row():
    rows = rows_of(["a"] * 80 + ["b"] * 16 + ["c"])
    assert rows.split()[1].y.value_counts().to_dict() == {"a": 20, "b": 4}
    assert rows.sample(25).y.value_counts().to_dict() == {"a": 20, "b": 4, "c": 1}
    held = np.concatenate([held for _, held in rows.folds()])
    assert sorted(held) == list(range(97))


def test_an_order_that_sorts_by_class_is_refused():
    with pytest.raises(InputError, match="only one class"):
        rows_of(["a"] * 35 + ["b"] * 5, times=np.arange(40)).split()


def test_a_group_is_one_piece_of_evidence():
    labels = ["a", "b"] * 50
    assert interval(0.8, rows_of(labels), False) == wilson_interval(80, 100)
    assert interval(0.8, rows_of(labels, np.arange(100) // 10), False) == wilson_interval(8, 10)
