"""Check that a column of labels, as they were typed, holds classes."""

import pandas as pd

from helpers.core.checks import InputError, listed
from helpers.files.reading.numbers import read_number
from helpers.files.reading.times import date_parts

FEWEST_ROWS = 20
MOST_FRACTIONS, MOST_NUMBERS = 10, 20  # With more different ones, they are measurements.


def without_zero_decimals(y: pd.Series) -> pd.Series:
    """Where 1 stands beside 1.0, both become 1. But 010 is not 10, and 1.10 is not 1.1."""
    whole = y.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)
    return y.mask(whole.isin(y.unique()), whole)


def require_classes(y: pd.Series) -> None:
    labels = y.unique().tolist()
    if len(y) < FEWEST_ROWS:
        raise InputError(f"Only {len(y)} rows have a label, and a fair test needs {FEWEST_ROWS}.")
    if len(labels) == 1:
        raise InputError(
            f"TARGET {y.name!r} has the single class {listed(labels)}, so there is nothing "
            "to tell apart. Choose another column. "
            "If its labels differ only by case, name it in KEEP."
        )
    measured = are_measurements(labels)
    if measured or len(labels) > len(y) / 2:
        kind = "a continuous measurement" if measured else "a name or free text"
        raise InputError(
            f"TARGET {y.name!r} has {len(labels):,} different values in {len(y):,} rows, so it is "
            f"{kind}, not a class. Choose another column, or group its values into a few classes."
        )


def are_measurements(labels: list[str]) -> bool:
    if all(map(date_parts, labels)):
        return len(labels) > MOST_NUMBERS
    found = (read_number(label, ".") or read_number(label, ",") for label in labels)
    numbers = pd.Series([float(number.plain) for number in found if number])
    if 2 * len(numbers) <= len(labels):
        return False
    if (numbers % 1).any():
        return len(numbers) > MOST_FRACTIONS
    counts_up = numbers.min() in (0, 1) and numbers.max() - numbers.min() < len(numbers)
    are_codes = any(len(label) > 1 and label[0] == "0" and label.isdigit() for label in labels)
    return len(numbers) > MOST_NUMBERS and not counts_up and not are_codes
