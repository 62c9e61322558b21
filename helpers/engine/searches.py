"""Two ways to fill a shortlist. Each keeps its own copy of the points, laid out for itself.

A search is made for some `rows` of a table, and numbers its points as rows[self.order] lists them.
"""

from copy import copy
from typing import Self

import numpy as np

from helpers.core.checks import Array
from helpers.engine import products
from helpers.engine.blocks import BLOCK, aligned, in_blocks
from helpers.engine.boxes import OUT_OF_ROOM, make_boxes, make_stack, search_boxes
from helpers.engine.flags import Packed, flag_columns, pack, unpack, zeros_or_ones
from helpers.engine.grouping import group_nearby
from helpers.engine.leaves import LEAF, is_quick_power, make_leaves, points_of
from helpers.engine.scanning import scan_leaves, scan_products
from helpers.engine.shortlist import Shortlist, empty_shortlist

NARROW = 6  # With so few columns, boxes always help.
TRIALS, TRIAL_K, TRIAL_ROOM = 12, 16, 50_000
MOST_VISITED = 0.4  # A scan measures a leaf in about this share of the time that a visit takes.


class LeafSearch:
    """Measures leaves of nearby rows in float64: those within reach, or all if few are not."""

    def __init__(self, X: Array, rows: Array, p: float) -> None:
        self.order, starts, self.spans = group_nearby(X.take(rows, axis=0), LEAF)
        self.p, self.is_flag = p, flag_columns(X)
        table = pack(X, self.is_flag)
        self._lay_out(table, rows.take(self.order), starts)
        may_scan = X.shape[1] > NARROW and is_quick_power(p)  # Slow powers repay any skipping.
        self.scans = may_scan and self._share_visited(table, rows) > MOST_VISITED

    def prepare(self, queries: Array) -> tuple[Self, Packed]:
        """A search that can take these queries, and the queries in the form that it needs."""
        if not self.is_flag.any() or zeros_or_ones(queries)[self.is_flag].all():
            return self, pack(queries, self.is_flag)
        # They have other values than 0 and 1, so the flags become plain numbers again.
        plain, X = copy(self), unpack(points_of(self.leaves), self.is_flag)
        plain.is_flag = np.zeros_like(self.is_flag)
        plain._lay_out(pack(X, plain.is_flag), np.arange(len(X)), self.leaves.starts)
        return plain.prepare(queries)

    def fill(self, queries: Packed, shortlist: Shortlist) -> bool:
        if self.scans:
            return scan_leaves(queries, self.leaves, self.p, shortlist, np.empty(LEAF))
        return self._walk(queries, shortlist) != OUT_OF_ROOM

    def _lay_out(self, table: Packed, rows: Array, starts: Array) -> None:
        self.leaves = make_leaves(table, rows, starts)
        self.boxes = make_boxes(self.leaves, self.spans)
        self.cells = self.leaves.values.size + self.leaves.words.size

    def _walk(self, queries: Packed, shortlist: Shortlist) -> int:
        return search_boxes(queries, self.leaves, self.boxes, self.p, shortlist, make_stack())

    def _share_visited(self, table: Packed, rows: Array) -> float:
        """Of the leaves, when a few of the rows themselves are the queries."""
        trial, counts = rows[:TRIALS], np.ones(len(rows), np.int64)
        shortlist = empty_shortlist(len(trial), min(TRIAL_K, len(rows)), TRIAL_ROOM, counts, self.p)
        visits = self._walk(table.take(trial), shortlist)
        return 1.0 if visits == OUT_OF_ROOM else visits / len(trial) / len(self.spans)


class ProductScan:
    """For Euclidean distance. Bounds every distance in float32, and measures only the nearest."""

    def __init__(self, X: Array, rows: Array, frame: products.Frame) -> None:
        self.order, self.frame, self.scans = np.arange(len(rows)), frame, True
        self.X = np.empty((len(rows), X.shape[1]))
        self.columns, self.cells = products.room_for_columns(self.X), self.X.size

        def lay_out(first_block: int, end_block: int) -> None:
            part = slice(first_block * BLOCK, end_block * BLOCK)
            X.take(rows[part], axis=0, out=self.X[part], mode="clip")  # Unbuffered in this mode.
            products.fill_columns(self.X, frame, self.columns, first_block, end_block)

        in_blocks(lay_out, len(self.columns), self.columns[0].size)

    def prepare(self, queries: Array) -> tuple[Self, Packed]:
        return self, pack(queries, np.zeros(queries.shape[1], bool))

    def fill(self, queries: Packed, shortlist: Shortlist) -> bool:
        points = products.room_for_points(len(queries.numbers), self.columns.shape[1])
        spare = points, aligned((products.TILE * BLOCK,), np.float32)
        return scan_products(queries.numbers, self.X, self.columns, self.frame, shortlist, spare)


type Search = LeafSearch | ProductScan
