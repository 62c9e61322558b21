"""Dates and durations, as people and spreadsheets write them."""

import re

import pandas as pd

MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)})[a-z]*)\.?"
DAY, YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4}|\d\d)"
TIME = (
    r"(?:[T, ]+(?P<hour>\d\d?)(?P<minutes>:\d\d(?::\d\d(?:\.\d+)?)?)"
    r" ?(?P<half>[AP]M)? ?(?P<zone>Z|[-+]\d\d:?\d\d)?)?"
)
DATE_FORMS = [
    re.compile(date + TIME, re.IGNORECASE)
    for date in (
        rf"(?P<year>[12]\d{{3}})[-/.年](?P<month>\d\d?)[-/.月]{DAY}日?",
        rf"{DAY}[- ]{MONTH}[- ]{YEAR}",
        rf"{MONTH} {DAY},? (?P<year>\d{{4}})",
        # With points the day always comes first. A short year needs a long day, unlike 1.2.10.
        rf"(?=\d\d\.\d\d\.|\S*\.\d{{4}}){DAY}\.(?P<month>\d\d?)\.{YEAR}",
        rf"(?=\d+/|\S*-\d{{4}})(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]{YEAR}",
    )
]
DURATION = re.compile(
    r"(-?\d+ days?,? \+?)?-?\d+:[0-5]\d(?P<seconds>:[0-5]\d(\.\d+)?)?|-?\d+ days?"
)


class DoubtfulDate(Exception):
    """Holds a cell such as 01/02/2024, in a column that never shows which part is the day."""


def read_times(words: pd.Series, day_first: bool | None) -> pd.Series | None:
    """The words as dates or durations, with gaps for those that are not. None if most are not."""
    known = words.dropna()
    first = known.head(20).tolist()
    if 2 * sum(bool(DURATION.fullmatch(word)) for word in first) > len(first):
        times = pd.to_timedelta(known.map(with_seconds), errors="coerce")
    elif 2 * sum(bool(date_parts(word)) for word in first) >= len(first) > 0:
        times = read_dates(known, day_first)
    else:
        return None
    return times.reindex(words.index) if 2 * times.count() > len(known) else None


def with_seconds(word: str) -> str | None:
    """3:45 is hours and minutes, as it is in a spreadsheet."""
    if not (duration := DURATION.fullmatch(word)):
        return None
    return f"{word}:00" if ":" in word and not duration["seconds"] else word


def date_parts(word: str) -> dict[str, str]:
    for form in DATE_FORMS:
        if found := form.fullmatch(word):
            return found.groupdict("")
    return {}


def read_dates(words: pd.Series, day_first: bool | None) -> pd.Series:
    dates = [date_parts(word) for word in words]
    if day_first is None:
        day_first = day_comes_first(dict(zip(words, dates, strict=True)))
    standard = [in_iso_form(parts, day_first) if parts else None for parts in dates]
    zoned = any(parts.get("zone") for parts in dates)
    as_text = pd.Series(standard, words.index, dtype=object)
    return pd.to_datetime(as_text, format="ISO8601", errors="coerce", utc=zoned)


def day_comes_first(dates: dict[str, dict[str, str]]) -> bool:
    """Only a day can be over 12."""
    pairs = {
        word: (int(parts["first"]), int(parts["second"]))
        for word, parts in dates.items()
        if "first" in parts
    }
    days_first = sum(first > 12 for first, _ in pairs.values())
    days_second = sum(second > 12 for _, second in pairs.values())
    doubtful = [word for word, (first, second) in pairs.items() if first != second]
    if doubtful and not days_first and not days_second:
        raise DoubtfulDate(doubtful[0])
    return days_first >= days_second


def in_iso_form(parts: dict[str, str], day_first: bool) -> str:
    year = int(parts["year"])
    if year < 100:  # Excel's rule for two digits.
        year += 2000 if year < 30 else 1900
    if "first" not in parts:
        day, month = parts["day"], parts["month"]
    elif day_first:
        day, month = parts["first"], parts["second"]
    else:
        day, month = parts["second"], parts["first"]
    if not month.isdigit():
        month = str(MONTHS.index(month[:3].lower()) + 1)
    hour = int(parts["hour"] or 0)
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    clock = f"{hour:02}{parts['minutes'] or ':00'}{parts['zone'].upper()}"
    return f"{year}-{month:0>2}-{day:0>2}T{clock}"
