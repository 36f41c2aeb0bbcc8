"""Birthdays and lists as a calendar file, with reminders early enough to order."""

from datetime import UTC, date, datetime, timedelta

from icalendar import Alarm, Calendar, Event

from tools.lists.book import Book
from tools.lists.occasions import Occasion

DAYS_AHEAD = (21, 7)  # time to choose, and the last day to order
AT = timedelta(hours=9)


def as_calendar(book: Book, today: date) -> bytes:
    """Each event keeps its id, so importing the file again updates it."""
    calendar = Calendar()
    calendar.add("prodid", "-//GiftGenius//Gift list//EN")
    calendar.add("version", "2.0")
    for id_, person in book.people.items():
        if born := person.birthday:
            event = _event(f"birthday-{id_}", f"Birthday: {book.labels[id_]}", born.next_from(today))
            # 29 February falls on the last day of that month, in every year.
            event.add(
                "rrule",
                {"freq": "yearly"}
                | ({"bymonth": 2, "bymonthday": -1} if (born.month, born.day) == (2, 29) else {}),
            )
            calendar.add_component(event)
    for each in book.lists.values():
        is_a_birthday = Occasion.named(each.name).known == "birthday" and any(
            book.people[id_].birthday for id_ in each.entries
        )
        if each.day and each.day >= today and not is_a_birthday:
            calendar.add_component(_event(f"list-{each.id}", each.name, each.day))
    return bytes(calendar.to_ical())


def _event(key: str, title: str, day: date) -> Event:
    event = Event()
    for name, value in (
        ("uid", f"{key}@giftgenius"),
        ("dtstamp", datetime.now(UTC)),
        ("summary", title),
        ("dtstart", day),
        ("transp", "TRANSPARENT"),
    ):
        event.add(name, value)
    for days in DAYS_AHEAD:
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", f"{title} is in {days} days. Time to order a gift.")
        alarm.add("trigger", AT - timedelta(days))
        event.add_component(alarm)
    return event
