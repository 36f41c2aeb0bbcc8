"""The book in the shopper's words: what changed in it, and where a list stands."""

from datetime import date

from babel.dates import format_skeleton

from data.money import Money
from data.phrases import phrase
from data.vocabulary import term_in
from tools.lists.book import Book
from tools.lists.gift_list import Entry, GiftList
from tools.lists.person import Birthday, Gift, Person
from tools.shopping.brief import Brief

SPELT_OUT = 30  # people in one reply


class Wording:
    def __init__(self, language: str, today: date) -> None:
        self.language, self.today = language, today

    def say(self, key: str, **values: object) -> str:
        return str(phrase(key, self.language, **values))

    def what_changed(self, before: Book, after: Book) -> dict[str, str]:
        """By whom or what it is about."""
        lines = {each.name: self._terms(before.lists.get(id_), each) for id_, each in after.lists.items()}
        lines |= {
            each.name: [self.say("list_gone")] for id_, each in before.lists.items() if id_ not in after.lists
        }
        for id_, person in after.people.items():
            label, facts = after.label(id_, self.language), self.facts(before.people.get(id_), person)
            words = [each for each in facts if f"({each})" not in label]
            for list_id, each in (before.lists | after.lists).items():
                words += self._entry(_entry(before, list_id, id_), _entry(after, list_id, id_), each)
            is_changed = person != before.people.get(id_)
            lines[label] = (
                words or [self.say("list_updated" if id_ in before.people else "remembered")] * is_changed
            )
        lines |= {
            before.label(id_, self.language): [self.say("list_forgotten")]
            for id_ in before.people
            if id_ not in after.people
        }
        return {subject: ", ".join(words) for subject, words in lines.items() if words}

    def facts(self, before: Person | None, person: Person) -> list[str]:
        """What is known of them, and was not before."""
        if before == person:
            return []
        old, brief, say = before or Person(brief=Brief()), person.brief, self.say
        words = (
            [term_in(self.language, brief.relationship)]
            if brief.name and brief.relationship and brief.relationship != old.brief.relationship
            else []
        )
        if (age := person.age(self.today)) not in (None, old.age(self.today)):
            words.append(say("brief_age", age=age))
        if person.birthday and person.birthday != old.birthday:
            words.append(say("list_born", day=self.birthday(person.birthday)))
        if liked := [
            term_in(self.language, each) for each in brief.interests if each not in old.brief.interests
        ]:
            words.append(say("brief_likes", likes=liked))
        words += [
            say("brief_avoid", it=term_in(self.language, each))
            for each in brief.avoid
            if each not in old.brief.avoid
        ]
        words += [
            f"“{text}”"
            for text, was in ((person.sizes, old.sizes), (person.notes, old.notes))
            if text and text != was
        ]
        words += [say("list_past", gift=self.gift(gift)) for gift in person.past if gift not in old.past]
        return words

    def standing(self, on: GiftList) -> str:
        parts = [self.say("list_spent", amount=on.spent)]
        parts += [self.say("list_committed", amount=on.committed)] * bool(on.committed.minor)
        if on.left and on.left.minor >= 0:
            parts.append(self.say("list_left", amount=on.left, total=on.limit))
        done = self.say("list_progress", done=len(on.entries) - len(on.waiting), count=len(on.entries))
        return f"{self.say('change', label=on.name, value=', '.join([done, *parts]))}."

    def warning(self, on: GiftList) -> str:
        if on.left and on.left.minor < 0:
            return self.say(
                "list_over",
                list=on.name,
                amount=Money(minor=-on.left.minor, currency=on.currency),
                total=on.limit,
            )
        if on.total and on.budgets.exceeds(on.total):
            return self.say("list_budgets_over", list=on.name, amount=on.budgets, total=on.total)
        return ""

    def who_is_left(self, book: Book, on: GiftList) -> str:
        def described(person: str) -> str:
            entry = on.entries[person]
            details = [entry.budget.written(self.language)] if entry.budget else []
            details += [self.say(f"status_{entry.status}")] * (entry.status != "open")
            return book.label(person, self.language) + (f" ({', '.join(details)})" if details else "")

        if not on.waiting:
            return self.say("list_nobody_left" if on.entries else "list_empty", list=on.name)
        others = [self.say("list_others", count=len(on.waiting) - SPELT_OUT)] * (len(on.waiting) > SPELT_OUT)
        return self.say("list_waiting", people=[*map(described, on.waiting[:SPELT_OUT]), *others])

    def entry_on(self, on: GiftList, entry: Entry) -> str:
        return ", ".join(self._entry(None, entry, on))

    def gift(self, gift: Gift) -> str:
        details = (
            gift.occasion or (gift.year != self.today.year and gift.year),
            gift.price and gift.price.written(self.language),
            gift.reaction and f"“{gift.reaction}”",
        )
        told = ", ".join(str(each) for each in details if each)
        return f"{gift.title} ({told})" if gift.title and told else gift.title or told

    def birthday(self, birthday: Birthday) -> str:
        return format_skeleton(
            "yMMMMd" if birthday.year else "MMMMd",
            birthday.in_year(birthday.year or 2000),
            locale=self.language if self.language != "en" else "en_GB",
        )

    def _terms(self, before: GiftList | None, on: GiftList) -> list[str]:
        words = [] if before else [self.say("list_new")]
        words += [self.say("list_due", day=on.day)] if on.day and on.day != (before and before.day) else []
        if on.total != (before.total if before else None):
            words.append(self.say("list_total", amount=on.total or self.say("change_none")))
        return words

    def _entry(self, before: Entry | None, entry: Entry | None, on: GiftList) -> list[str]:
        if before == entry or not entry:
            return [self.say("list_off", list=on.name)] * (before != entry)
        old, words = before or Entry(), [] if before else [self.say("list_on", list=on.name)]
        if entry.budget != old.budget:
            was = self.say("list_was", before=old.budget) if old.budget else ""
            words.append(self.say("list_budget", amount=entry.budget or self.say("change_none")) + was)
        is_done = entry.status in ("bought", "given")
        for status, gifts, known in (
            ("idea", entry.ideas, old.ideas),
            ("drafted", entry.drafted, old.drafted),
            (entry.status, entry.bought, old.bought),
        ):
            news = [
                gift
                for gift in gifts
                if gift not in known or (gifts is entry.bought and is_done and old.status != entry.status)
            ]
            label = self.say(f"status_{status}")
            words += [
                self.say("change", label=label, value=self.gift(gift)) if self.gift(gift) else label
                for gift in news
            ]
        is_told = any(each.startswith(self.say(f"status_{entry.status}")) for each in words)
        return words + [self.say(f"status_{entry.status}")] * (
            entry.status != old.status and not is_told
        ) or [self.say("list_updated")]


def _entry(book: Book, list_id: str, person: str) -> Entry | None:
    return book.lists[list_id].entries.get(person) if list_id in book.lists else None
