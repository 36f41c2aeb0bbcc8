"""Digits that count nothing, and so are neither an age nor an amount: dates, times and a list's numbering."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

ISO = re.compile(r"\b(?P<year>20\d\d)[-/.](?P<first>\d\d?)[-/.](?P<second>\d\d?)\b")
SHORT = re.compile(
    r"(?<![\d/.-])(?<!budget )(?P<first>\d\d?)(?:/|[.-](?=\d\d?[.-]\d\d))(?P<second>\d\d?)"
    r"(?:[/.-](?P<year>(?:20)?\d\d))?\b(?! ?(?:ans|years?|yo|max))"
)
TIME = re.compile(r"\b\d\d?(?::\d\d|h\d\d| ?[ap]\.?m\b)")
NUMBERING = re.compile(r"(?<![^\s:,;(])(\d\d?)(?:\)|[.:/](?= \D)|°| ?- (?=\D))")


def not_quantities(text: str) -> Iterator[tuple[int, int]]:
    yield from (match.span() for match, _ in written_dates(text, date.today(), day_first=False))
    yield from (match.span() for match in TIME.finditer(text))
    counted: list[re.Match[str]] = []
    for match in NUMBERING.finditer(text):  # "(7)" alone is an age; "1) … 2)" is a list
        counted += [match] * (int(match[1]) == len(counted) + 1)
    yield from (match.span() for match in counted if len(counted) > 1)


def written_dates(text: str, today: date, day_first: bool) -> Iterator[tuple[re.Match[str], date]]:
    """With no year, the next such day. Where only one order of day and month is possible, that one."""
    for match in (*ISO.finditer(text), *SHORT.finditer(text)):
        orders = [(int(match["first"]), int(match["second"])), (int(match["second"]), int(match["first"]))]
        year = match["year"] and int(("20" + match["year"])[-4:])
        days = []
        for month, day in orders[::-1] if day_first and match.re is SHORT else orders:
            with suppress(ValueError):
                days.append(date(year or today.year + ((month, day) < (today.month, today.day)), month, day))
        if days:
            yield match, days[0]
