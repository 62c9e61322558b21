"""Tables of a given shape on which float32, or a distance from a dot product, goes wrong."""

import numpy as np


def with_an_outlier(random, shape):
    X = random.normal(size=shape)
    X[random.integers(len(X))] *= 1e9
    return X


def in_distant_groups(random, shape):
    return random.normal(size=shape) + 1e6 * random.integers(3, size=(shape[0], 1))


def one_hot(random, shape):
    """Up to eight categories for each attribute. A few are unseen, and so all zeros."""
    rows, columns = shape
    codes = random.geometric(0.5, (rows, 1 + columns // 8, 1)) - 1
    return (codes == np.arange(8)).reshape(rows, -1)[:, :columns].astype(float)


def flags_and_numbers(random, shape):
    X = (random.random(shape) < 0.1).astype(float)
    X[:, ::9] = random.normal(size=X[:, ::9].shape)
    return X


KINDS = {
    "plain": lambda random, shape: random.normal(size=shape),
    "ties": lambda random, shape: random.integers(2, size=shape).astype(float),
    "dates": lambda random, shape: 1.7e9 + random.integers(1000, size=shape),
    "tiny": lambda random, shape: 1e-60 * random.normal(size=shape),
    "huge": lambda random, shape: 1e60 * random.normal(size=shape),
    "mixed scales": lambda random, shape: random.normal(size=shape) * np.logspace(-9, 9, shape[1]),
    "flags and numbers": flags_and_numbers,
    "mostly zeros": lambda random, shape: random.normal(size=shape) * (random.random(shape) < 0.05),
    "one-hot": one_hot,
    "outlier": with_an_outlier,
    "distant groups": in_distant_groups,
}
