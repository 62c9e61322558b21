"""Preparing columns. Each step learns from the training rows, and is then applied to any rows."""

import numpy as np


def mode(values: np.ndarray) -> object:
    """The commonest of the values. A tie goes to the first in sorted order."""
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts.argmax()]


def fill(values: np.ndarray, gaps: np.ndarray, filler: object) -> np.ndarray:
    """The values, with the filler wherever gaps is True."""
    filled = values.copy()
    filled[gaps] = filler
    return filled


def code_book(values: np.ndarray) -> dict:
    """A code for each category among the values: 0, 1, 2 and so on, in sorted order."""
    return {category: code for code, category in enumerate(sorted(set(values)))}


def encode(values: np.ndarray, book: dict) -> np.ndarray:
    """The code of each of the values, or -1 for one that is not in the book."""
    return np.array([book.get(value, -1) for value in values])


def mean_and_deviation(X: np.ndarray, ddof: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """For each column of X, with the variance divided by the number of rows minus ddof."""
    mean = X.sum(axis=0) / len(X)
    variance = ((X - mean) ** 2).sum(axis=0) / (len(X) - ddof)
    return mean, np.sqrt(variance)


def z_scores(X: np.ndarray, mean: np.ndarray, deviation: np.ndarray) -> np.ndarray:
    """How far each value in X lies from its column's mean, in units of its column's deviation."""
    unit = np.where(deviation > 0, deviation, 1)  # A constant column becomes zeros.
    return (X - mean) / unit


def class_rates(codes: np.ndarray, y: np.ndarray, n_codes: int, smoothing: float) -> np.ndarray:
    """For each of n_codes values, the share of each class in y among the rows with that code."""
    counts = np.zeros((n_codes, y.max() + 1))
    np.add.at(counts, (codes, y), 1.0)  # Each row adds 1 at its own code and class.
    overall = np.bincount(y) / len(y)
    counts += smoothing * overall  # Imaginary rows, in the mix of the whole table.
    return counts / counts.sum(axis=1, keepdims=True)
