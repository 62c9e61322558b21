import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from helpers import adjusted_rand, match_clusters, silhouette


def test_matching_is_optimal_where_greed_is_not():
    y, clusters = list("aaaaabbbbaaaa"), [0] * 9 + [1] * 4
    assert match_clusters(y, clusters) == {0: "b", 1: "a"}


@given(st.integers(0, 10**6), st.integers(8, 400), st.integers(1, 12))
def test_cluster_scores_agree_with_scikit_learn(seed, rows, columns):
    random = np.random.default_rng(seed)
    X, y = random.normal(size=(rows, columns)), random.integers(3, size=rows)
    clusters = np.append(random.integers(3, size=rows - 1), 9)  # The last row is alone.
    assert silhouette(X, clusters) == pytest.approx(metrics.silhouette_score(X, clusters), abs=1e-6)
    assert adjusted_rand(y, clusters) == pytest.approx(metrics.adjusted_rand_score(y, clusters))
