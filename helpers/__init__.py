"""Hand-written machine-learning algorithms for the course report.

Drawing is in `helpers.figures` and `helpers.notebook`, and is loaded only on request.
"""

from helpers.core.base import clone
from helpers.estimators.chain import Chain
from helpers.estimators.encoding import OneHotEncoder, OrdinalEncoder
from helpers.estimators.imputing import Imputer
from helpers.estimators.kmeans import KMeans
from helpers.estimators.knn import KNNClassifier
from helpers.estimators.scaling import ZScore
from helpers.estimators.tree import DecisionTreeClassifier
from helpers.estimators.value_difference import ValueDifferenceEncoder
from helpers.evaluation.cluster_scores import adjusted_rand, match_clusters, silhouette
from helpers.evaluation.ranking import precision_recall_curve, roc_area, roc_curve
from helpers.evaluation.scores import (
    accuracy,
    balanced_accuracy,
    class_report,
    confusion_matrix,
    f1,
    precision,
    recall,
)
from helpers.evaluation.selection import cross_validate, grid_search, sweep_k
from helpers.evaluation.splitting import stratified_folds, train_test_split
from helpers.evaluation.uncertainty import compare, repeated_interval, scoreboard, wilson_interval
from helpers.files.datasets import load_adult, load_iris
from helpers.files.reading import TableError, read_table
from helpers.files.writing import write_predictions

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
    "balanced_accuracy",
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
    "precision_recall_curve",
    "read_table",
    "recall",
    "repeated_interval",
    "roc_area",
    "roc_curve",
    "scoreboard",
    "silhouette",
    "stratified_folds",
    "sweep_k",
    "train_test_split",
    "wilson_interval",
    "write_predictions",
]
