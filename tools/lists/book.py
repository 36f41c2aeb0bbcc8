"""All of one shopper's people and lists, as a value. Every change to them is a function from one book to the next."""

import re
from collections import Counter
from datetime import date
from functools import cached_property

from rapidfuzz.distance import OSA

from data.frozen import Frozen
from data.text import mentions, plain, word_list
from data.vocabulary import relationship_named, term_in, ways_to_say
from tools.lists.gift_list import DONE, Entry, GiftList
from tools.lists.occasions import Occasion
from tools.lists.person import Gift, Person
from tools.shopping.brief import Brief

MOST_PEOPLE = 1000


class Book(Frozen):
    people: dict[str, Person] = {}
    lists: dict[str, GiftList] = {}

    @cached_property
    def labels(self) -> dict[str, str]:
        """What tells each from the others: "Priya", "Tom (brother)", "coworker 2"."""
        counts = Counter(plain(person.brief.who) for person in self.people.values())
        labels = {
            id_: f"{brief.name} ({brief.relationship})"
            if counts[plain(brief.who)] > 1 and brief.name and brief.relationship
            else brief.who
            for id_, brief in ((id_, person.brief) for id_, person in self.people.items())
        }
        counts, seen = Counter(map(plain, labels.values())), Counter[str]()
        for id_, label in labels.items():
            seen[plain(label)] += 1
            labels[id_] = f"{label} {seen[plain(label)]}" if counts[plain(label)] > 1 else label
        return labels

    def label(self, person: str, language: str = "en") -> str:
        relationship = self.people[person].brief.relationship or ""
        own = rf"^{re.escape(relationship)}\b|(?<=\(){re.escape(relationship)}(?=\))"
        return (
            re.sub(own, lambda _: term_in(language, relationship), self.labels[person])
            if relationship
            else self.labels[person]
        )

    def called(self, who: str, relationship: str | None = None) -> list[Person]:
        """Everyone whom a label, a name, a relationship or "my friend Tom" could mean."""
        wanted, everyone = plain(who).strip(), list(self.people.values())
        exact = [p for p in everyone if wanted in (plain(self.label(p.id, each)) for each in ("en", "fr"))]
        if exact and not exact[0].brief.name:
            return exact
        named = exact or [
            p
            for p in everyone
            if p.brief.name and wanted in (plain(p.brief.name), plain(p.brief.name).split()[0])
        ]
        if named:
            return [
                p for p in named if relationship in (None, p.brief.relationship) or not p.brief.relationship
            ]
        if meant := relationship_named(who):
            return [p for p in everyone if p.brief.relationship == meant]
        if relationship in word_list("topics")["only_one"]:  # Mum turns out to be Linda
            return [p for p in everyone if p.brief.relationship == relationship and not p.brief.name]
        return [p for p in everyone if p.brief.name and _describes(who, p.brief)]

    def mistyped(self, who: str) -> list[Person]:
        """Two letters swapped. Any other slip could be another name: Maria is not Marta."""
        names = ((person, plain(person.brief.name or "")) for person in self.people.values())
        return [
            p
            for p, name in names
            if len(name) > 4 and sorted(name) == sorted(plain(who)) and OSA.distance(name, plain(who)) == 1
        ]

    def behind(self, brief: Brief) -> Person | None:
        """Whom a brief is about, where that is certain."""
        if brief.person:
            return self.people.get(brief.person)
        is_certain = brief.name or brief.remembered or brief.relationship in word_list("topics")["only_one"]
        found = self.called(brief.who, brief.relationship) if brief.who and is_certain else []
        return found[0] if len(found) == 1 else None

    def mentioned_in(self, text: str) -> list[Person]:
        words = set(re.findall(r"\w+", plain(text)))
        return [
            person
            for person in self.people.values()
            if words.intersection(re.findall(r"\w\w+", plain(person.brief.name or "")))
            or (person.brief.relationship and mentions(text, ways_to_say(person.brief.relationship)))
        ]

    def list_called(self, name: str, today: date) -> GiftList | None:
        """ "Xmas" is the nearest Christmas, unless that is long over."""
        occasion, lists = Occasion.named(name), self.lists_by_date(today)
        exact = (each for each in lists if plain(each.name) == plain(name).strip())
        return next(exact, None) or next(
            (each for each in lists if occasion.covers(each.name, each.day, today)), None
        )

    def lists_by_date(self, today: date, person: str | None = None) -> list[GiftList]:
        """The most pressing first: unfinished before finished, and then the nearest."""

        def urgency(each: GiftList) -> tuple[bool, bool, int]:
            entries = [each.entries[person]] if person else each.entries.values()
            is_over = bool(entries) and all(entry.status == "given" for entry in entries)
            return (
                is_over or Occasion.is_long_over(each.day, today),
                bool(person and not set(each.waiting) & {person}),
                abs((each.day - today).days) if each.day else 366,
            )

        return sorted(
            (each for each in self.lists.values() if not person or person in each.entries), key=urgency
        )

    def history(self, person: str) -> list[Gift]:
        """All that they were given or have coming, the latest last."""
        listed = [
            gift.model_copy(update={"occasion": each.name, "year": each.day.year if each.day else gift.year})
            for each in self.lists.values()
            if (entry := each.entries.get(person))
            for gift in entry.bought
        ]
        return sorted(
            (gift for gift in (*self.people[person].past, *listed) if gift.title),
            key=lambda gift: gift.year or 0,
        )

    def recalled(self, person: str, today: date, on: GiftList | None) -> Brief:
        """With their budget and the date, if this gift is for a list."""
        drafted = [gift for each in self.lists.values() for gift in each.entries.get(person, Entry()).drafted]
        gifts, brief = [*self.history(person), *drafted], self.people[person].recalled(today)
        values: dict[str, object] = {
            "given": tuple(gift.id for gift in gifts if gift.id),
            "given_titles": tuple(gift.title for gift in gifts),
            "called": self.labels[person] if self.labels[person] != brief.who else None,
        }
        if on and (entry := on.entries.get(person)):
            is_ahead = on.day and on.day >= today and entry.status not in DONE
            values |= {
                "list_id": on.id,
                "budget_max": entry.budget,
                "occasion": Occasion.named(on.name).known,
                "needed_by": on.day if is_ahead else None,
            }
            values["origins"] = brief.origins | {"budget_max": "remembered"}
        return brief.model_copy(update=values)

    def with_person(self, person: Person) -> "Book":
        return Book.model_construct(people=self.people | {person.id: person}, lists=self.lists)

    def with_list(self, gift_list: GiftList) -> "Book":
        return Book.model_construct(people=self.people, lists=self.lists | {gift_list.id: gift_list})

    def with_entry(self, list_id: str, person: str, entry: Entry) -> "Book":
        return self.with_list(self.lists[list_id].with_entry(person, entry))

    def with_past_gift(self, person: str, old: Gift | None, new: Gift | None) -> "Book":
        """Adds, removes or replaces one of `history`. One that is on a list can only have its reaction changed."""
        known = self.people[person]
        for on in self.lists_by_date(date.today(), person) if old and new and old not in known.past else ():
            if old and new and on.name == old.occasion:
                entry = on.entries[person]
                bought = tuple(
                    g.model_copy(update={"reaction": new.reaction}) if g.title == old.title else g
                    for g in entry.bought
                )
                return self.with_entry(on.id, person, entry.model_copy(update={"bought": bought}))
        past = [new if gift == old else gift for gift in known.past] + [new] * (old is None)
        return self.with_person(known.model_copy(update={"past": tuple(filter(None, past))}))

    def off_list(self, list_id: str, person: str) -> "Book":
        """What was bought for them stays in their past."""
        on, known = self.lists[list_id], self.people[person]
        bought = [
            gift for gift in self.history(person) if gift.occasion == on.name and gift not in known.past
        ]
        return self.with_person(known.model_copy(update={"past": (*known.past, *bought)})).with_list(
            on.with_entry(person, None)
        )

    def without_list(self, list_id: str) -> "Book":
        book = self
        for person in self.lists[list_id].entries:
            book = book.off_list(list_id, person)
        return Book.model_construct(
            people=book.people, lists={id_: each for id_, each in book.lists.items() if id_ != list_id}
        )

    def without_person(self, person: str) -> "Book":
        people = {id_: each for id_, each in self.people.items() if id_ != person}
        return Book.model_construct(
            people=people, lists={id_: each.with_entry(person, None) for id_, each in self.lists.items()}
        )


def _describes(who: str, brief: Brief) -> bool:
    return bool(
        brief.relationship
        and mentions(who, [brief.name or ""])
        and mentions(who, ways_to_say(brief.relationship))
    )
