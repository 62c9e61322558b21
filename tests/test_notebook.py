import pandas as pd

from helpers.notebook import code, lead, listing, scored


def test_a_comparison_in_words():
    result = pd.Series({"difference": 0.02, "low": -0.01, "high": 0.05, "p": 0.2})
    words = "+2.00 points (95% interval -1.00 to +5.00), which is within reach of chance"
    assert lead(result) == words
    assert lead(result.replace(0.2, 0.01)).endswith("more than chance explains")


def test_a_score_in_words():
    row = pd.Series({"accuracy": 0.9, "low": 0.8, "high": 0.95})
    assert scored(row) == "90.0% (95% interval 80.0% to 95.0%)"


def test_names_in_markdown():
    assert [listing("abc"[:n], str) for n in range(4)] == ["none", "a", "a and b", "a, b and c"]
    assert code("a`b") == "`` a`b ``"
