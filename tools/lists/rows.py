"""A person as a row of text, both ways: for the table on the page, an imported sheet and the CSV export."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from data.catalog.importing.listing import Offer
from data.catalog.importing.prices import Prices, Unreadable
from data.errors import Problem
from data.money import Money
from data.text import INVISIBLE, plain, word_list
from data.vocabulary import in_english, relationship_named
from tools.lists.birthdays import read_birthday
from tools.lists.book import Book
from tools.lists.gift_list import DONE, Entry, GiftList, Status
from tools.lists.person import Gift, Person
from tools.lists.wording import Wording

Row = dict[str, str]
LONGEST_CELL = 1000
OF_AN_ENTRY = ("budget", "ideas", "gift", "spent", "status")


def row_of(person: Person, on: GiftList | None, today: date) -> Row:
    brief, age = person.brief, person.age(today)
    row = {
        "name": brief.name or "",
        "relationship": brief.relationship or "",
        "birthday": Wording("en", today).birthday(person.birthday) if person.birthday else "",
        "age": "" if age is None else str(age),
        "interests": ", ".join(brief.interests),
        "avoid": ", ".join(brief.avoid),
        "sizes": person.sizes,
        "notes": person.notes,
    }
    if not on:
        return row
    entry = on.entries[person.id]
    prices = [gift.price for gift in entry.bought if gift.price]
    return row | {
        "budget": str(on.sum([entry.budget]).amount) if entry.budget else "",
        "status": entry.status,
        "gift": entry.gift,
        "spent": str(on.sum(prices).amount) if prices else "",
        "ideas": "; ".join(gift.title for gift in entry.ideas),
    }


@dataclass(frozen=True)
class Cells:
    """Writes cells into a book. Each one given replaces that value, and a bad one raises Problem."""

    today: date
    day_first: bool = True

    def write(self, book: Book, person: Person, cells: Mapping[str, str], list_id: str | None) -> Book:
        cells = {name: " ".join(INVISIBLE.sub("", text).split()) for name, text in cells.items()}
        if long := [
            name
            for name, text in cells.items()
            if len(text) > (80 if name in ("name", "relationship") else LONGEST_CELL)
        ]:
            raise Problem(f"The {long[0]} is too long.")
        person = self._person(person, cells)
        if not person.brief.who:
            raise Problem("Each person needs a name or a relationship.")
        book = book.with_person(person)
        if list_id:
            on = book.lists[list_id]
            book = book.with_entry(
                list_id, person.id, self._entry(on.entries.get(person.id, Entry()), cells, on)
            )
        return book

    def _person(self, person: Person, cells: Mapping[str, str]) -> Person:
        if "name" in cells:
            person = person.told(name=cells["name"] or None)
        if "relationship" in cells:
            relationship = relationship_named(cells["relationship"]) or cells["relationship"].lower() or None
            person = person.told(
                relationship=relationship,
                gender=person.brief.gender if relationship == person.brief.relationship else None,
            )
        for name in {"interests", "avoid"} & cells.keys():
            entries = (
                in_english(each.strip().lower()) for each in re.split("[,;|/]", cells[name]) if each.strip()
            )
            person = person.told(**{name: tuple(dict.fromkeys(entries))})
        person = person.model_copy(update={name: cells[name] for name in ("sizes", "notes") if name in cells})
        if "birthday" in cells:
            try:
                birthday = (
                    read_birthday(cells["birthday"], self.day_first, self.today)
                    if cells["birthday"]
                    else None
                )
            except (ValueError, OverflowError):
                raise Problem(
                    f"“{cells['birthday'][:40]}” is not a date. Write it like 3 March, or 3 March 1990."
                ) from None
            person = person.told(age=person.age(self.today)).model_copy(
                update={"birthday": birthday, "age_on": self.today}
            )
        if "age" in cells and not (cells.get("birthday") and person.birthday and person.birthday.year):
            years = re.fullmatch(r"(\d{1,3})(?:[.,]0+)?(?: ?(?:y\w*|ans?)\b.*)?", cells["age"])
            if cells["age"] and not (years and int(years[1]) <= 150):
                raise Problem(f"“{cells['age'][:40]}” is not an age in years.")
            person = person.aged(int(years[1]) if years else None, self.today)
        return person

    def _entry(self, entry: Entry, cells: Mapping[str, str], on: GiftList) -> Entry:
        if "budget" in cells:
            entry = entry.model_copy(update={"budget": amount_in(cells["budget"], on.currency)})
        if "ideas" in cells:
            known = {gift.title: gift for gift in entry.ideas}
            ideas = tuple(
                known.get(title) or Gift(title=title)
                for each in cells["ideas"].split(";")
                if (title := each.strip())
            )
            entry = entry.model_copy(
                update={"ideas": ideas}
                | ({"status": "idea" if ideas else "open"} if entry.status in ("open", "idea") else {})
            )
        status = _status(cells["status"]) if cells.get("status") else None
        price = amount_in(cells.get("spent", ""), on.currency)
        if status and status not in DONE and status != entry.status:
            entry = entry.at(status)
        is_bought = status in DONE if status else bool(entry.bought or price)
        if is_bought and ({"gift", "spent"} & cells.keys()):
            old = entry.bought or entry.drafted
            title = cells.get("gift", entry.gift)
            price = price if "spent" in cells else on.sum(gift.price for gift in old) if old else None
            base = (
                old[0] if len(old) == 1 and old[0].title == title else Gift(title=title, year=self.today.year)
            )
            entry = entry.model_copy(
                update={
                    "bought": (base.model_copy(update={"price": price}),),
                    "drafted": entry.drafted if entry.bought else (),
                }
            )
            entry = entry.model_copy(update={"status": entry.status if entry.status in DONE else "bought"})
        elif cells.get("gift"):
            entry = entry.with_idea(Gift(title=cells["gift"], price=price))
        return entry.at(status) if status in DONE and status else entry


def amount_in(cell: str, currency: str) -> Money | None:
    """Of a range, its top."""
    text = re.split(r"(?<=\d) ?[-–] ?(?=[$£€]?\d)", cell)[-1]
    if not re.search(r"[1-9]", text) and re.fullmatch(r"[\W0]*|(?i:tb[cd]|n/?a)", text):
        return None
    offer = Offer(text, "")
    try:
        money = Prices([offer], None if re.search(r"[£€¥₹]|[A-Z]{3}", text) else currency).read(offer)
    except (Unreadable, Problem):
        raise Problem(f"“{cell[:40]}” is not an amount.") from None
    if not money.converts_to(currency):
        raise Problem(f"There is no exchange rate from {money.currency} to {currency}.")
    return money


def _status(cell: str) -> Status:
    statuses: dict[Status, list[str]] = word_list("lists")["statuses"]
    if not (
        status := next(
            (status for status, words in statuses.items() if plain(cell).strip("\ufe0f") in words), None
        )
    ):
        raise Problem(f"“{cell[:40]}” is not a status. Use open, idea, bought or given.")
    return status


def lines(book: Book, on: GiftList) -> Iterator[dict[str, Any]]:
    """For scripts."""
    for id_, entry in on.entries.items():
        brief = book.people[id_].brief
        yield {
            "list": on.name,
            "name": brief.name or book.labels[id_],
            "relationship": brief.relationship,
            "date": on.day and str(on.day),
            "budget": entry.budget and str(on.sum([entry.budget]).amount),
            "currency": on.currency,
            "status": entry.status,
            "gift": entry.gift or (entry.ideas[-1].title if entry.status == "idea" and entry.ideas else None),
            "spent": str(on.sum(gift.price for gift in entry.bought).amount),
            "ideas": [gift.title for gift in entry.ideas],
        }
