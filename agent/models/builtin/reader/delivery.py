"""Where the gift must go, and by when."""

from collections.abc import Iterator
from datetime import date, timedelta

from babel.numbers import get_territory_currencies

from agent.models.builtin.reader.dates import written_dates
from agent.models.builtin.reader.message import Mention, Message
from data.vocabulary import load


def read_country(message: Message) -> Mention | None:
    """A place to send it to beats where someone lives; a place someone loves is neither."""
    places = [
        place
        for place in message.mentions("countries")
        if not message.before(place.start, "visiting")
        and (not place.needs_cue or message.said[place.start : place.end].isupper())  # "US", not "us"
    ]
    for lead in ("ship_to", "lives_in"):
        for place in reversed(places):
            if message.before(place.start, lead):
                return place
    tags = (at for at in places if message.before(at.start, "tag_start") and message.after(at.end, "tag_end"))
    return next(tags, None)


def local_currency(message: Message, currency: str | None, country: str | None) -> str | None:
    """A bare "$" in Canada is Canadian."""
    if currency == "USD" and country and not message.has("us_dollars"):
        dollars = load("currencies")["shared"]["$"]
        return next((code for code in get_territory_currencies(country) if code in dollars), currency)
    return currency


def read_deadline(message: Message, today: date) -> date | None:
    """The last deadline given, as the next day that fits it."""
    year = [today + timedelta(days) for days in range(366)]
    found = [*_named_days(message, year), *_numbered_days(message, year)]
    found += [
        (written.start(), [day])
        for written, day in written_dates(
            message.text, today, message.language == "fr" or "£" in message.text
        )
        if day >= today and message.before(written.start(), "deadline")
    ]
    return next((days[0] for _, days in sorted(found, reverse=True) if days), None)


def _named_days(message: Message, year: list[date]) -> Iterator[tuple[int, list[date]]]:
    """For "tomorrow" or "by Friday": where it is said, and the days that fit."""
    for said in message.mentions("days"):
        kind, value = said.name.split()
        led = message.before(said.start, "deadline")
        if kind == "in" and (led or not said.needs_cue):
            yield said.start, year[int(value) :]
        elif kind == "weekday" and led:
            yield said.start, [day for day in year[1:8] if day.isoweekday() == int(value)]
        elif kind == "date" and (led or not said.needs_cue):
            yield said.start, [day for day in year if day.isoformat().endswith(value)]


def _numbered_days(message: Message, year: list[date]) -> Iterator[tuple[int, list[date]]]:
    """The same for "by Dec 24", "by the 19th" and "in 3 days"."""
    months = message.mentions("months")
    for number in (number for number in message.numbers if not number.currency):
        start, end, value = number.start, number.end, int(number.value)
        month = next((at for at in months if 0 <= at.start - end <= 6 or 0 < start - at.end <= 2), None)
        if month and message.before(min(start, month.start), "deadline"):
            yield start, [day for day in year if (day.month, day.day) == (int(month.name), value)]
        elif message.before(start, "day_of_month") and not message.after(end, "not_date"):
            yield start, [day for day in year if day.day == value]
        elif message.before(start, "within") and message.after(end, "days"):
            yield start, year[value * (7 if message.after(end, "weeks") else 1) :]
