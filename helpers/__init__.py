"""Hand-written machine-learning algorithms for the course report.

Drawing is in `helpers.figures` and `helpers.notebook`, and is loaded only on request.
"""

from .base import clone
from .chain import Chain
from .cluster_scores import adjusted_rand, match_clusters, silhouette
from .datasets import load_adult, load_iris
from .encoding import OneHotEncoder, OrdinalEncoder
from .imputing import Imputer
from .kmeans import KMeans
from .knn import KNNClassifier
from .reading import TableError, read_table
from .scaling import ZScore
from .scores import accuracy, class_report, confusion_matrix, f1, precision, recall, roc_curve
from .selection import cross_validate, grid_search, sweep_k
from .splitting import stratified_folds, train_test_split
from .tree import DecisionTreeClassifier
from .uncertainty import compare, repeated_interval, scoreboard, wilson_interval
from .value_difference import ValueDifferenceEncoder
from .writing import write_predictions

__all__ = [
    "Chain",
    "DecisionTreeClassifier",
    "Imputer",
    "KMeans",
    "KNNClassifier",
    "OneHotEncoder",
    "OrdinalEncoder",
    "TableError",
    "ValueDifferenceEncoder",
    "ZScore",
    "accuracy",
    "adjusted_rand",
    "class_report",
    "clone",
    "compare",
    "confusion_matrix",
    "cross_validate",
    "f1",
    "grid_search",
    "load_adult",
    "load_iris",
    "match_clusters",
    "precision",
    "read_table",
    "recall",
    "repeated_interval",
    "roc_curve",
    "scoreboard",
    "silhouette",
    "stratified_folds",
    "sweep_k",
    "train_test_split",
    "wilson_interval",
    "write_predictions",
]
