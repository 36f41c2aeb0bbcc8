"""A request for several people: who they are, what is said of each, and what there is to spend."""

import re
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from agent.models.builtin.reader.budget import Amount, amounts, sureness
from agent.models.builtin.reader.company import (
    Entry,
    as_the_shoppers_relatives,
    entries,
    kind,
    recipients,
    with_couples_as_one,
)
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.reading import Reading, read
from data.numerals import numbers
from data.text import word_list
from data.vocabulary import cue

NO_AGE = 100  # a bare number from here up is money
ASIDE = re.compile(r"\(([a-zà-ÿ][^()]*)")


@dataclass(frozen=True)
class Member:
    relationship: str
    count: int
    reading: Reading  # of their own part of the message
    ages: tuple[int, ...] = ()  # "two nephews, 5 and 9"
    share: Decimal | None = None  # for each of them


@dataclass(frozen=True)
class Group:
    members: tuple[Member, ...]
    shared: Reading  # what holds for them all
    total: Decimal | None
    each: Decimal | None
    currency: str | None

    @property
    def size(self) -> int:
        return sum(member.count for member in self.members)


def read_group(text: str, today: date | None = None) -> Group | None:
    """None unless at least two people are each to get a gift of their own."""
    message = Message(text)
    if not entries(message):
        return None
    sums = _sums(message)
    apart = message.has("separately") or any(is_each(message, amount) for amount in sums)
    is_split = apart or any(message.after(amount.end, "in_all") for amount in sums)
    listed = recipients(message, is_split or message.has("several_gifts"))
    listed = listed if apart else with_couples_as_one(message, listed)
    people = _each_once(message, as_the_shoppers_relatives(message, listed))
    counts = [2 if apart and entry.name in kind("pairs") else entry.count for entry in people]
    whole = read(text, today=today)
    for_a_couple = sum(counts) == 2 and whole.occasion in kind("couples_occasions")
    if sum(counts) < 2 or (not apart and (message.has("one_gift") or for_a_couple)):
        return None

    spans = _spans(message, people)
    total, each, own = _budgets(message, sums, people, spans)
    parts, rest = _parts(message, people, spans, sums, [amount for amount in (total, each) if amount])
    members = []
    for place, (entry, count) in enumerate(zip(people, counts, strict=True)):
        amount = own.get(place)
        share = amount.value / (1 if is_each(message, amount) else count) if amount else None
        members.append(_member(entry, count, parts[place], share, today))
    shared = replace(
        read(rest, today=today), occasion=whole.occasion, country=whole.country, needed_by=whole.needed_by
    )
    named = next((amount.currency for amount in (total, each, *own.values()) if amount), None)
    currency = whole.currency or named or ("EUR" if message.language == "fr" else None)
    return Group(
        tuple(members), shared, total.value if total else None, each.value if each else None, currency
    )


def is_each(message: Message, amount: Amount) -> bool:
    return message.after(amount.end, "apiece") or message.before(amount.start, "each_gets")


def is_total(message: Message, amount: Amount) -> bool:
    return message.after(amount.end, "in_all") or message.before(amount.start, "total_is")


def _sums(message: Message) -> list[Amount]:
    """The amounts that are to be spent, as against ages and counts."""
    return [
        amount
        for amount in amounts(message, set())
        if (sure := sureness(message, amount, asked=False)) > 1
        or (sure and amount.value >= NO_AGE)
        or ((is_each(message, amount) or is_total(message, amount)) and not _counts_people(message, amount))
    ]


def _counts_people(message: Message, amount: Amount) -> bool:
    return not amount.currency and (amount.value < 5 or message.after(amount.end, "unit"))


def _each_once(message: Message, listed: list[Entry]) -> list[Entry]:
    """ "Mum and my brother. Mum likes tea" has one mother; "my niece, 7, and my niece, 12" two nieces."""
    people: list[Entry] = []
    for entry in listed:
        is_another = message.within(entry.phrase, entry.person.end, "another") or (
            bool(people)
            and people[-1].name == entry.name
            and entry.name not in word_list("topics")["only_one"]
            and people[-1].count == 1
            and not message.within(people[-1].person.end, entry.phrase, "full_stop")
        )
        if is_another or all(entry.name != known.name for known in people):
            people.append(entry)
    return people


def _spans(message: Message, people: list[Entry]) -> list[tuple[int, int, int]]:
    """The start and end of each stretch of the message, with the place of the person whom it is about."""
    starts = {entry.start: place for place, entry in enumerate(people)}
    for entry in entries(message):
        again = [place for place, known in enumerate(people) if known.name == entry.name]
        if again and entry.link and entry.start > people[again[0]].start:
            starts.setdefault(entry.start, again[0])
    ordered = sorted(starts)
    ends = [*ordered[1:], len(message.text)]
    return [(start, end, starts[start]) for start, end in zip(ordered, ends, strict=True)]


def _budgets(
    message: Message, sums: list[Amount], people: list[Entry], spans: list[tuple[int, int, int]]
) -> tuple[Amount | None, Amount | None, dict[int, Amount]]:
    """The total, the amount for each, and the amounts that are one person's own."""
    totals = [amount for amount in sums if is_total(message, amount) and not is_each(message, amount)]
    total = totals[-1] if len(totals) == 1 or (totals and message.after(totals[-1].end, "in_all")) else None
    others = [amount for amount in sums if amount is not total]
    each, own = None, dict[int, Amount]()
    for amount in others:
        place = next((place for start, end, place in spans if start <= amount.start < end), None)
        at_an_end = amount.start < people[0].phrase or amount.start > people[-1].person.end
        is_alone = len(others) == 1 and at_an_end
        if place is not None and total and (people[place].count > 1 or not is_each(message, amount)):
            own[place] = amount
        elif place is not None and place not in own and not is_alone:
            own[place] = amount
            each = amount if is_each(message, amount) and people[place].count == 1 else each
        elif is_each(message, amount):
            each = amount
        else:
            total = total or amount
    return total, each, own


def _parts(
    message: Message,
    people: list[Entry],
    spans: list[tuple[int, int, int]],
    sums: list[Amount],
    overall: list[Amount],
) -> tuple[list[str], str]:
    """What is said of each person, and what of them all, with the money left out."""
    said = message.said
    for amount in sums:
        said = said[: amount.start] + ";".ljust(amount.end - amount.start) + said[amount.end :]
    parts, rest = [""] * len(people), [said[: spans[0][0]]]
    for start, end, place in spans:
        entry, named = people[place], max(start, people[place].person.end)
        turns = ["full_stop"] + ["everyone"] * (entry.count == 1 and entry.name not in kind("pairs"))
        cuts = [m.start() for name in turns for m in message.find(name)] + [each.start for each in overall]
        cut = min((at for at in cuts if named <= at < end), default=end)
        parts[place] += f"{said[start:cut]}. "
        for sentence in cue(message.languages, "full_stop").split(said[cut:end]):
            if (about := _about(sentence, place, parts, is_last=end == len(said))) is None:
                rest.append(sentence)
            else:
                parts[about] += f"{sentence}. "
    return parts, ". ".join(rest)


def _about(sentence: str, last: int, parts: list[str], is_last: bool) -> int | None:
    """Whom a sentence with no name in it is about: "she" is the latest woman, and "no candles" is for all."""
    if not sentence.strip():
        return None
    if not (gender := read(sentence).gender):
        return None if is_last or Message(sentence).has("everyone") else last
    return next((at for at in range(last, -1, -1) if read(parts[at]).gender in (gender, None)), last)


def _member(entry: Entry, count: int, part: str, share: Decimal | None, today: date | None) -> Member:
    reading = read(part, today=today)
    if not (reading.interests or reading.avoid) and (aside := ASIDE.search(part)):
        reading = replace(reading, interests=read(aside[1], "interests").interests)
    if " and " in entry.name or entry.name in kind("pairs"):
        reading = replace(reading, gender=None)
    ages = tuple(int(number.value) for number in numbers(part) if number.value < NO_AGE)[-count:]
    has_ages = count > 1 and len(numbers(part)) > count
    return Member(entry.name, count, reading, ages if has_ages and len(ages) == count else (), share)
