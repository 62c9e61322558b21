import numpy as np
import pandas as pd

from helpers import studies


def test_the_best_rung_is_the_lowest_of_the_most_accurate():
    def rung(name, accuracy):
        return studies.Rung(name, [], None, pd.DataFrame({"accuracy": [accuracy], "chosen": True}))

    assert studies.best_rung([rung("a", 0.7), rung("b", 0.9), rung("c", 0.9)]).name == "b"


def test_only_scaled_clusters_ignore_a_columns_unit():
    y = pd.Series(list("ab") * 20)
    X = pd.DataFrame({"telling": (y == "a") * 1.0, "noise": np.arange(40) // 2 * 1000.0})
    scaled, raw = (studies.classify_by_clusters(X, y, X, 2, scaled) for scaled in (True, False))
    assert (np.mean(scaled == y), np.mean(raw == y)) == (1, 0.5)


def test_spare_clusters_take_their_commonest_class():
    names = studies.name_clusters(pd.Series(list("aabbba")), np.array([0, 0, 1, 2, 2, 2]))
    assert names.to_dict() == {0: "a", 1: "b", 2: "b"}
