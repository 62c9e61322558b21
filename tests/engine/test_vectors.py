"""Vectors give what NumPy gives for the same numbers."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numba import njit

from helpers.engine import vectors as v

FLOATS = arrays(float, 11, elements=st.integers(-50, 50).map(lambda n: n / 4))


@njit
def arithmetic(A, B, results):
    a, b = v.load(A, (3,), 8), v.load(B, (0,), 8)
    for row, result in enumerate(
        (
            a + b,
            a - 2,
            a * b,
            v.smaller(a, b),
            v.larger(a, 0.5),
            v.square_root(v.absolute(a)) ** 3,
            v.where(a < b, a, 7),
            v.where(a > 1, a, b),
        )
    ):
        v.store(results, (row, 1), result)
    return v.least(a), v.greatest(a), v.total(a), v.as_bits(a <= b)


@njit
def on_words(words, mask, counts):
    v.store(counts, (0,), v.flags_set((v.load(words, (0,), 4) ^ words[0]) & mask))
    return v.set_in_all(v.load(words, (1,), 4)), v.set_in_any(v.load(words, (1,), 4))


@njit
def places(bits):
    return v.count_bits(bits), v.lowest_bit(bits)


@given(FLOATS, FLOATS)
def test_floats(A, B):
    a, b, results = A[3:], B[:8], np.zeros((8, 10))
    bits = (2 ** np.arange(8))[a <= b].sum()
    assert arithmetic(A, B, results) == (a.min(), a.max(), a.sum(), bits)
    expected = [a + b, a - 2, a * b, np.minimum(a, b), np.maximum(a, 0.5), np.abs(a) ** 1.5]
    assert np.allclose(results[:, 1:9], [*expected, np.where(a < b, a, 7), np.where(a > 1, a, b)])
    assert not results[:, [0, 9]].any()


@given(arrays(np.uint64, 5))
def test_words(words):
    counts = np.empty(4)
    folded = np.bitwise_and.reduce(words[1:]), np.bitwise_or.reduce(words[1:])
    assert on_words(words, words[4], counts) == folded
    assert np.array_equal(counts, np.bitwise_count((words[:4] ^ words[0]) & words[4]))


@given(st.integers(1, 2**63 - 1))
def test_bits(bits):
    assert places(bits) == (bits.bit_count(), (bits & -bits).bit_length() - 1)
