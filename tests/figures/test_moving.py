import numpy as np
import pandas as pd

from helpers import DecisionTreeClassifier, figures
from helpers.figures.tree_regions import rectangles
from helpers.textbook import knn


def test_every_tied_voter_is_ringed():
    points = pd.DataFrame({"x": [1, 2, 1, 9], "y": [0, 0, 1, 9]})
    distances = {"Manhattan": knn.manhattan, "Euclidean": knn.euclidean}
    figure = figures.voters(
        points, pd.Series(list("AABB")), np.zeros(2), distances, knn.nearest, [2]
    )
    left, right = (trace for trace in figure.live["data"] if trace["mode"] == "markers+text")
    assert (left["x"], left["text"]) == ([1, 2, 1], ["", "0.5", "0.5"])
    assert (right["x"], right["y"]) == ([1, 1], [0, 1])
    assert [len(ax.lines[1].get_xdata()) for ax in figure.still.axes] == [3, 2]


def test_a_trees_rectangles_hold_what_it_predicts(iris):
    X = iris.X_train.iloc[:, :2]
    tree = DecisionTreeClassifier().fit(X, iris.y_train)
    for label in tree.classes_:
        shapes = rectangles(tree, list(X), np.array([[0.0, 9], [0, 9]]), label)
        assert set(tree.predict([corners.mean(axis=0) for corners in shapes])) == {label}
