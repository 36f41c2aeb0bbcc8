"""What is coming up: birthdays, and lists that still have someone to buy for."""

from dataclasses import dataclass
from datetime import date

from data.phrases import phrase
from tools.lists.book import Book
from tools.lists.occasions import Occasion


@dataclass(frozen=True)
class Coming:
    day: date
    days: int
    person: str  # whose birthday it is, or who is next on the list
    book: Book
    list_id: str | None = None

    def in_words(self, language: str) -> str:
        when = phrase(
            ("when_today", "when_tomorrow", "when_days")[min(self.days, 2)], language, count=self.days
        )
        if self.list_id:
            on = self.book.lists[self.list_id]
            return str(phrase("coming_list", language, list=on.name, when=when, count=len(on.waiting)))
        label = self.book.label(self.person, language)
        who = label if self.book.people[self.person].brief.name else phrase("your", language, it=label)
        text = str(phrase("coming_birthday", language, who=who, when=when))
        return text[:1].upper() + text[1:]


def upcoming(book: Book, today: date, days: int) -> list[Coming]:
    """The soonest first. A birthday whose gift is bought is left out."""
    birthdays = [
        each
        for each in book.lists.values()
        if Occasion.named(each.name).known == "birthday" and len(each.entries) == 1
    ]
    dates = {
        (id_, person.birthday.next_from(today)): None
        for id_, person in book.people.items()
        if person.birthday
    }
    for each in birthdays:
        for person in each.entries:
            dates |= {(person, each.day): None} if each.day else {}
            if not each.waiting and each.day:
                del dates[person, each.day]
    coming = [Coming(day, (day - today).days, person, book) for person, day in dates]
    coming += [
        Coming(each.day, (each.day - today).days, each.waiting[0], book, each.id)
        for each in book.lists.values()
        if each.day and each.waiting and each not in birthdays
    ]
    return sorted((each for each in coming if 0 <= each.days <= days), key=lambda each: each.day)
