"""One style for every figure, and the drawing code that is too long for a cell."""

from helpers.figures.charts import (
    bars,
    curves,
    intervals,
    precision_recall,
    rates,
    roc_curves,
    side_by_side,
)
from helpers.figures.clustering import clusters, kmeans_moves
from helpers.figures.histograms import distributions
from helpers.figures.layout import legend, panels
from helpers.figures.neighbours import voters
from helpers.figures.thresholds import matrix_by_threshold
from helpers.figures.tree_regions import regions

__all__ = [
    "bars",
    "clusters",
    "curves",
    "distributions",
    "intervals",
    "kmeans_moves",
    "legend",
    "matrix_by_threshold",
    "panels",
    "precision_recall",
    "rates",
    "regions",
    "roc_curves",
    "side_by_side",
    "voters",
]
