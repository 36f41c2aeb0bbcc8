"""Where the gift must go, and by when."""

from datetime import date, timedelta

from babel.numbers import get_territory_currencies

from tools.reader.message import Mention, Message
from tools.reader.words import load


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
        dollars = load("currencies")["dollars"]
        return next((code for code in get_territory_currencies(country) if code in dollars), currency)
    return currency


def read_deadline(message: Message, today: date) -> date | None:
    """The last deadline given, as the next day that fits it."""
    year = [today + timedelta(days) for days in range(366)]
    found: dict[int, list[date]] = {}
    for each in message.mentions("days"):
        kind, value = each.name.split()
        if kind == "in":
            if not each.needs_cue or message.before(each.start, "deadline"):
                found[each.start] = year[int(value) :]
        elif message.before(each.start, "deadline"):
            form = "%u" if kind == "weekday" else "%m-%d"
            found[each.start] = [day for day in year[kind == "weekday" :] if day.strftime(form) == value]
    months = message.mentions("months")
    for number in message.numbers:
        start, value = number.start, int(number.value)
        month = next(
            (each for each in months if -6 <= each.start - number.end <= 6 or each.end + 1 == start), None
        )
        if number.currency:
            continue
        if month and message.before(min(start, month.start), "deadline"):
            found[start] = [day for day in year if (day.month, day.day) == (int(month.name), value)]
        elif message.before(start, "day_of_month") and not message.after(number.end, "not_date"):
            found[start] = [day for day in year if day.day == value]
        elif message.before(start, "within") and message.after(number.end, "days"):
            found[start] = year[value * (7 if message.after(number.end, "weeks") else 1) :]
    return next((days[0] for _, days in sorted(found.items(), reverse=True) if days), None)
