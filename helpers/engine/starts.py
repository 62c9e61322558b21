"""K-means' first centres. Random numbers are drawn at once, so that starts can run side by side."""

from collections.abc import Callable

import numpy as np

from helpers.core.checks import Array
from helpers.engine.compiled import compiled_sums
from helpers.engine.products import squared_sum

type Start = Callable[[], Array]


def random_start(X: Array, k: int, random: np.random.RandomState) -> Start:
    """K rows, all equally likely."""
    rows = random.choice(len(X), k, replace=False)
    return lambda: X[rows]


@compiled_sums
def draw_next(X: Array, last: int, draw: float, errors: Array, running: Array) -> int:
    """The row on which a draw from 0 to 1 falls, once the row `last` is a centre too."""
    total = 0.0
    for row in range(len(X)):
        errors[row] = min(errors[row], squared_sum(X, row, X, last))
        total += errors[row]
        running[row] = total
    row = 0
    while row < len(X) - 1 and running[row] <= draw * total:
        row += 1
    return row


def plus_plus_start(X: Array, k: int, random: np.random.RandomState) -> Start:
    """K rows, each drawn in proportion to its squared distance from the nearest one so far."""
    first, draws = random.randint(len(X)), random.random(k - 1)  # As `random.choice` draws them.

    def start() -> Array:
        rows, errors, running = [first], np.full(len(X), np.inf), np.empty(len(X))
        for draw in draws:
            rows.append(draw_next(X, rows[-1], draw, errors, running))
        return X[rows]

    return start
