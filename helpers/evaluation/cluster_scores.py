"""How good a clustering is, with class labels and without."""

from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.optimize import linear_sum_assignment

from helpers.core.checks import InputError, Labels, Table, require_same_rows
from helpers.core.chunks import in_parallel, slices
from helpers.core.labels import as_labels
from helpers.core.tables import as_matrix
from helpers.engine.flags import flag_columns, pack
from helpers.engine.leaves import LEAF, make_leaves, sum_distances
from helpers.engine.sizes import require_measurable


def overlap(y: Labels, clusters: Labels) -> pd.DataFrame:
    """How many rows of each class (columns) are in each cluster (rows)."""
    require_same_rows(y=y, clusters=clusters)
    rows, names = pd.factorize(np.asarray(as_labels(clusters, "clusters")), sort=True)
    columns, classes = pd.factorize(np.asarray(as_labels(y)), sort=True)
    counts = np.bincount(rows * len(classes) + columns, minlength=len(names) * len(classes))
    return pd.DataFrame(counts.reshape(len(names), -1), names, classes)


def match_clusters(y: Labels, clusters: Labels) -> dict[Any, Any]:
    """{cluster: class}, one to one, so that the most rows get their own class.

    y, clusters: each row's class, and its cluster.
    """
    counts = overlap(y, clusters)
    if len(counts.index) > len(counts.columns):
        raise InputError(
            f"{len(counts.index)} clusters cannot be matched one to one with "
            f"{len(counts.columns)} classes. Use fewer clusters, or score with adjusted_rand."
        )
    rows, columns = linear_sum_assignment(counts, maximize=True)
    return dict(zip(counts.index[rows].tolist(), counts.columns[columns].tolist(), strict=True))


def pairs_within(sizes: Any) -> float:
    """How many pairs of rows share a group, in groups of these sizes."""
    return np.sum(sizes * (sizes - 1) / 2)


def adjusted_rand(y: Labels, clusters: Labels) -> float:
    """Agreement on which pairs of rows belong together: 1 if complete, about 0 by chance.

    y, clusters: each row's class, and its cluster.
    """
    counts = overlap(y, clusters).to_numpy(float)
    both, all_pairs = pairs_within(counts), pairs_within(counts.sum())
    in_clusters, in_classes = pairs_within(counts.sum(axis=1)), pairs_within(counts.sum(axis=0))
    if both == in_clusters == in_classes:
        return 1.0
    chance = in_clusters * in_classes / all_pairs
    return float((both - chance) / ((in_clusters + in_classes) / 2 - chance))


def silhouette(X: Table, clusters: Labels) -> float:
    """The mean of (b - a) / max(a, b) over the rows; a row alone in its cluster counts as 0.

    a is a row's mean Euclidean distance to the rest of its cluster, b to the nearest other one.

    X: the rows, as numbers.
    clusters: each row's cluster.
    """
    matrix = as_matrix(X)
    require_measurable(matrix, 2)
    require_same_rows(X=X, clusters=clusters)
    codes, _ = pd.factorize(as_labels(clusters, "clusters"))
    sizes, order = np.bincount(codes), np.argsort(codes, kind="stable")
    if not 1 < len(sizes) < len(matrix):
        raise InputError("A silhouette needs at least two clusters, and fewer clusters than rows.")
    ends = np.cumsum(sizes)
    starts = np.concatenate(
        [np.arange(a, b, LEAF) for a, b in zip(ends - sizes, ends, strict=True)]
    )
    rows = pack(matrix, flag_columns(matrix))
    leaves = make_leaves(rows, order, np.append(starts, len(matrix)))
    owners = codes[order[starts]]

    def total(chunk: slice) -> float:
        own = codes[chunk]
        sums, each = np.zeros((len(own), len(sizes))), np.arange(len(own))
        sum_distances(rows.part(chunk), leaves, owners, sums)
        a = sums[each, own] / np.maximum(sizes[own] - 1, 1)
        sums[each, own] = np.inf
        b = (sums / sizes).min(axis=1)
        defined = (sizes[own] > 1) & (a + b > 0)
        return float(((b - a)[defined] / np.maximum(a, b)[defined]).sum())

    return sum(in_parallel(total, slices(len(matrix), 256), "Silhouette")) / len(matrix)
