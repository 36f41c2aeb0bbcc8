"""A birthday as people type it, or as a spreadsheet saves it."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from tools.lists.person import Birthday

IN_DIGITS = re.compile(r"(\d\d?)[/. -](\d\d?)(?:[/. -](\d{4}|\d\d))?\.?(?: \d\d?:\d\d.*)?")
EXCEL_DAY_ZERO = date(1899, 12, 30)


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """What a column's own dates show. None if each could be read either way."""
    pairs = [(int(found[1]), int(found[2])) for cell in cells if (found := IN_DIGITS.fullmatch(cell.strip()))]
    votes = sum((first > 12 >= second) - (second > 12 >= first) for first, second in pairs)
    return votes > 0 if votes else None


def is_ambiguous(cell: str) -> bool:
    found = IN_DIGITS.fullmatch(cell.strip())
    return bool(found and int(found[1]) != int(found[2]) and max(int(found[1]), int(found[2])) <= 12)


def read_birthday(cell: str, day_first: bool, today: date) -> Birthday:
    """Raises ValueError. A spelt-out date has a year if it reads the same from two different todays."""
    from dateparser.date import DateDataParser  # it takes half a second to load

    text = cell.strip().lstrip("-")
    if re.fullmatch(r"\d{5}(\.0+)?", text):
        day, has_year = EXCEL_DAY_ZERO + timedelta(int(float(text))), True
    elif digits := IN_DIGITS.fullmatch(text):
        month, date_ = (
            sorted(map(int, digits.groups()[:2]))
            if not is_ambiguous(text)
            else map(int, (digits[2], digits[1]) if day_first else (digits[1], digits[2]))
        )
        year = int(digits[3] or 2000)
        day, has_year = (
            date(year if year > 99 else 2000 + year - 100 * (2000 + year > today.year), month, date_),
            bool(digits[3]),
        )
    else:
        settings = {
            "REQUIRE_PARTS": ["day", "month"],
            "PREFER_DATES_FROM": "past",
            "PARSERS": ["absolute-time", "no-spaces-time"],
        }
        settings |= (
            {"DATE_ORDER": "YMD"}
            if re.match(r"\d{4}", text)
            else {"DATE_ORDER": "DMY"}
            if text[:1].isdigit()
            else {}
        )
        bases = (datetime(today.year + 4 - today.year % 4 + years, 12, 31) for years in (0, -4))
        days = [
            DateDataParser(["en", "fr", "de", "es"], settings=settings | {"RELATIVE_BASE": base})
            .get_date_data(text[:60])
            .date_obj
            for base in bases
        ]
        if not (days[0] and days[1]):
            raise ValueError(text)
        day, has_year = days[1].date(), days[0] == days[1]
    is_a_birth = has_year and today.year - 150 <= day.year and day <= today
    return Birthday(month=day.month, day=day.day, year=day.year if is_a_birth else None)
