"""Memory stays bounded, and the loops compile on any machine."""

import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import helpers as h
from helpers.engine import growing, neighbours, voting


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def test_many_classes_and_values_of_k():
    X, y = np.random.default_rng(0).normal(size=(3000, 2)), np.arange(3000) % 1000
    h.sweep_k(h.KNNClassifier(), X[:20], y[:20], [1, 2])
    split = [(np.arange(2000), np.arange(2000, 3000))]
    whole = 1000 * 60 * 1000 * 8 / 1e6
    used = peak_megabytes(lambda: h.sweep_k(h.KNNClassifier(), X, y, range(1, 61), split))
    assert used < whole / 5


def test_pieces_do_not_change_the_answers(iris, monkeypatch):
    def answers():
        sweep = h.sweep_k(h.KNNClassifier(), iris.X_train, iris.y_train, [1, 4, 30, 90])
        model = h.KNNClassifier(90).fit(iris.X_train, iris.y_train)
        return sweep["accuracy"].tolist(), model.kneighbors(iris.X_test)[1].tolist()

    whole = answers()
    monkeypatch.setattr(voting, "MOST_TOTALS", 5)
    monkeypatch.setattr(neighbours, "MOST_NEIGHBOURS", 200)
    assert answers() == whole
    monkeypatch.setattr(neighbours, "MOST_ENTRIES", 10)
    assert answers() == whole


def test_very_many_tied_neighbours():
    """Every row with a value is equally near, so each gap gets the mean of them all."""
    X = np.c_[np.zeros(20_000), np.arange(20_000.0)]
    X[::10, 1] = np.nan
    imputer, filled = h.Imputer("neighbours").fit(X), []
    imputer.transform(X[:1])
    whole = 2000 * 18_000 * 20 / 1e6
    assert peak_megabytes(lambda: filled.append(imputer.transform(X))) < whole / 4
    assert np.allclose(filled[0][::10, 1], np.nanmean(X[:, 1]))


def test_a_huge_k_gets_small_chunks():
    index = neighbours.NeighbourIndex(np.zeros((20_000, 1)), np.zeros(20_000, np.int32), 1)
    held = index.answer(
        np.zeros((300, 1)), 20_000, lambda found: np.full(len(found.nearest), found.nearest.size)
    )
    assert held.max() < 2 * neighbours.MOST_NEIGHBOURS


def test_what_cannot_be_done_in_pieces_is_refused(monkeypatch):
    X, y = np.zeros((20_000, 10)), np.arange(20_000) % 1000
    with pytest.raises(ValueError, match="each of 1,000 classes would take 200,000,000 cells"):
        h.ValueDifferenceEncoder().fit(X, y)
    monkeypatch.setattr(growing, "MOST_COUNTS", 1_000_000)
    with pytest.raises(ValueError, match="Set max_depth"):
        h.DecisionTreeClassifier().fit(X, y)
    assert h.DecisionTreeClassifier(max_depth=5).fit(X, y).get_n_leaves() == 1


def test_runs_where_no_folder_can_hold_the_cache(tmp_path):
    (tmp_path / "file").touch()
    variables = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": str(Path(tmp_path, "file", "cache")),
    }
    program = "from helpers.engine.pruning import *; print(reachable(np.array([1, 0, 0])).sum())"
    printed = subprocess.check_output([sys.executable, "-c", program], env=os.environ | variables)
    assert float(printed) == 3


def test_a_stored_loop_follows_an_edit_to_another_file(tmp_path):
    package = Path(h.__file__).parent
    shutil.copytree(package, tmp_path / "helpers", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "helpers/engine/loop.py").write_bytes(
        b"from helpers.engine.compiled import compiled\n"
        b"from helpers.engine.constant import VALUE\n"
        b"@compiled\ndef value(): return VALUE\n"
    )
    program = "from helpers.engine.loop import value; print(value())"
    for value in (1, 22):
        (tmp_path / "helpers/engine/constant.py").write_bytes(b"VALUE = %d" % value)
        assert int(subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path)) == value
