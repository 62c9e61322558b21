"""Dates and durations, as people and spreadsheets write them."""

import re

import pandas as pd

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)})[a-z]*)\.?"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
DAY, YEAR, LONG_YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)", r"(?P<year>[12]\d{3}|9999)"
CLOCK = r"(?P<hour>\d\d?)(?P<minutes>:\d\d(?::\d\d(?:\.\d+)?)?)\s?(?P<half>[AP]M)?"
TIME = rf"(?:[T,\s]+{CLOCK} ?(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?)?"
DATE_FORMS = [
    re.compile(WEEKDAY + date + TIME, re.IGNORECASE)
    for date in (
        rf"{LONG_YEAR}[-/.年](?P<month>\d\d?)[-/.月]{DAY}日?",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){YEAR}",
        rf"{DAY}[- ]{MONTH}[- ]{YEAR}",
        rf"{MONTH} (?:{DAY},? )?{LONG_YEAR}",
        rf"{LONG_YEAR}-(?P<month>\d\d)(?P<day>)",
    )
]
# 1.2.10 and 10-10-10 are dates only beside a clearer one: with a leading 0, or as 10.11.23.
could_be_a_code = re.compile(r"(?!\d\d\.\d\d\.)[1-9]\d?[-.][1-9]\d?[-.]\d\d").fullmatch
is_time_of_day = re.compile(CLOCK, re.IGNORECASE).fullmatch
is_duration = re.compile(r"(-?\d+ days?,? \+?)?-?\d+(:[0-5]\d){1,2}(\.\d+)?|-?\d+ days?").fullmatch


class DoubtfulDate(Exception):
    """Holds a cell such as 01/02/2024, in a file that never shows which part is the day."""


def read_times(
    words: pd.Series, day_first: bool | None, columns: list[list[str]]
) -> pd.Series | None:
    """The words as dates or durations, with gaps for those that are not. None if most are not.

    `columns` holds the words of the whole file, for the order of day and month.
    """
    known = words.dropna()
    first = known.head(20).tolist()
    dates = [word for word in first if date_parts(word)]
    if 2 * sum(bool(as_duration(word)) for word in first) > len(first):
        times = pd.to_timedelta(known.map(as_duration), errors="coerce")
    elif 2 * len(dates) >= len(first) and not all(map(could_be_a_code, dates)):
        times = read_dates(known, day_first, columns)
    else:
        return None
    return times.reindex(words.index) if 2 * times.count() > len(known) else None


def as_duration(word: str) -> str | None:
    """In a form that pandas reads. 3:45 is hours and minutes, as it is in a spreadsheet."""
    if (clock := is_time_of_day(word)) and clock["half"]:
        word = on_24_hours(clock.groupdict(""))
    if not is_duration(word):
        return None
    if word.count(":") != 1:
        return word
    return f"0:{word}" if "." in word else f"{word}:00"  # But 3:45.2 is from a stopwatch.


def on_24_hours(parts: dict[str, str]) -> str:
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    return f"{hour:02}{parts['minutes'] or ':00'}"


def date_parts(word: str) -> dict[str, str]:
    for form in DATE_FORMS:
        if found := form.fullmatch(word):
            return found.groupdict("")
    return {}


def read_dates(words: pd.Series, day_first: bool | None, columns: list[list[str]]) -> pd.Series:
    dates = [date_parts(word) for word in words.tolist()]
    if day_first is None:
        day_first = shown_order(dates)
    doubtful = [i for i, parts in enumerate(dates) if parts.get("first") != parts.get("second")]
    if day_first is None and doubtful:
        day_first = shown_order([date_parts(word) for column in columns for word in column])
        if day_first is None:
            raise DoubtfulDate(words.iloc[doubtful[0]])
    standard = [in_iso_form(parts, bool(day_first)) if parts else None for parts in dates]
    zoned = any(parts.get("zone") for parts in dates)
    as_text = pd.Series(standard, words.index, dtype=object)
    times = pd.to_datetime(as_text, format="ISO8601", errors="coerce", utc=zoned)
    if doubtful:
        times.attrs["day_first"] = day_first  # For a second file, which may not show it.
    return times


def shown_order(dates: list[dict[str, str]]) -> bool | None:
    """Whether the day comes first. Only a day can be over 12, and with points it usually does."""
    open_dates = [parts for parts in dates if "first" in parts]
    days_first = sum(int(parts["first"]) > 12 for parts in open_dates)
    days_second = sum(int(parts["second"]) > 12 for parts in open_dates)
    if days_first or days_second:
        return days_first >= days_second
    return True if any(parts["mark"] == "." for parts in open_dates) else None


def in_iso_form(parts: dict[str, str], day_first: bool) -> str:
    year = int(parts["year"])
    if year < 100:  # Excel's rule for two digits.
        year += 2000 if year < 30 else 1900
    if "first" not in parts:
        day, month = parts["day"] or "1", parts["month"]
    elif day_first:
        day, month = parts["first"], parts["second"]
    else:
        day, month = parts["second"], parts["first"]
    if not month.isdigit():
        month = str(MONTHS.index(month[:3].lower()) + 1)
    zone = "Z" if parts["zone"].isalpha() else parts["zone"]
    return f"{year}-{month:0>2}-{day:0>2}T{on_24_hours(parts)}{zone}"
