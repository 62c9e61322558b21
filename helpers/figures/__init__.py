"""One style for every figure, and the drawing code that is too long for a cell."""

from helpers.figures.charts import (
    clusters,
    curves,
    distributions,
    intervals,
    kmeans_steps,
    legend,
    neighbourhoods,
    panels,
    rates,
    regions,
    scatter,
    still_histograms,
)

__all__ = [
    "clusters",
    "curves",
    "distributions",
    "intervals",
    "kmeans_steps",
    "legend",
    "neighbourhoods",
    "panels",
    "rates",
    "regions",
    "scatter",
    "still_histograms",
]
