"""Which of the people in a message each get a gift, as against co-givers, bystanders and other halves."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from agent.models.builtin.reader.message import Mention, Message
from agent.models.builtin.reader.recipient import people_in, relative
from data.vocabulary import BOTH, WORD, cue, load

LONGEST_LEAD = 60  # characters, as in "both of my lovely 7-year-old"
BRACKETS = re.compile(r"\([^()]*\)?")
NAME = r"[A-ZÀ-Ý][a-zà-ÿ]+"
NAME_LIST = re.compile(rf"(?:^|\b[Ff]or |\b[Pp]our |: ?)({NAME}(?: *(?:,|,? and|&| et) {NAME})+)")
NOT_NAMES = ("relations", "occasions", "interests", "things", "countries")
LOWER_CASE_WORD = re.compile(r"\b[^\W\d_A-Z]")


@dataclass(frozen=True)
class Entry:
    """Someone mentioned, and how they are tied to whoever came before."""

    name: str
    person: Mention
    phrase: int  # where "my two" begins
    start: int  # where their part of the message begins
    count: int
    aimed: bool  # "for my..."
    link: str | None  # "and", "comma", or None outside a list
    adjacent: bool  # nothing but a name, an age or brackets since the last person


def kind(name: str) -> list[str]:
    return str(load("en/terms")["company"][name]).split(", ")


def entries(message: Message, first_names: tuple[str, ...] = ()) -> list[Entry]:
    """Everyone mentioned: by relationship, in a list of first names, or by one of these."""
    related = [each for each in people_in(message) if not message.after(each.end, "some_of")]
    people = sorted(
        [half for each in related for half in _halves(message, each)] + _named(message, first_names)
    )
    floors = [0, *(person.end for person in people)]
    joiners = list(message.find("joiner"))
    return [_entry(message, person, floor, joiners) for person, floor in zip(people, floors, strict=False)]


def recipients(message: Message, is_split: bool) -> list[Entry]:
    """`is_split` says that the message speaks of a total, or of so much each."""
    everyone = entries(message)
    others = _givers_and_bystanders(message, everyone)
    found = [entry for entry in everyone if entry not in others]
    # "My sister and my brother want something for Mum": the list starts at Mum.
    first = next((place for place, entry in enumerate(found) if entry.aimed), 0)
    if first and not found[first].link:
        found = found[first:]
    if not found or (found[0].person.needs_cue and not _is_plainly_someone(message, found[0])):
        return []
    listed: list[Entry] = []
    for entry in reversed(found[1:]):
        goes_on = any(later.link == "and" for later in listed) or (len(found) > 2 and entry.adjacent)
        if _is_listed(message, entry, is_split, goes_on):
            listed.insert(0, entry)
    return [found[0], *listed]


def with_couples_as_one(message: Message, listed: list[Entry]) -> list[Entry]:
    merged = listed[:1]
    for entry in listed[1:]:
        last = merged[-1]
        theirs = message.after(entry.phrase, "theirs") and entry.name in kind("partners")
        pair = " and ".join(sorted((last.name, entry.name)))
        joined = not LOWER_CASE_WORD.search(_without_joiners(message.said[last.person.end : entry.start]))
        described = "(" in message.text[last.person.end : entry.start]
        if theirs or (pair in kind("couples") and entry.link == "and" and joined and not described):
            name = "parents" if pair == "father and mother" else f"{last.name} and {entry.name}"
            merged[-1] = replace(last, name=name)
        else:
            merged.append(entry)
    return merged


def as_the_shoppers_relatives(message: Message, listed: list[Entry]) -> list[Entry]:
    """After "my brother", "his wife" is a sister-in-law."""
    return listed[:1] + [
        replace(entry, name=relative(last.name, entry.name))
        if message.after(entry.phrase, "theirs")
        else entry
        for last, entry in pairwise(listed)
    ]


def is_plural(message: Message, person: Mention) -> bool:
    said = message.text[person.start : person.end]
    return bool(re.search(r"(?<![si])[sx](?:-in-law| in law)?$|s-in-law|children|men$|amis$", said))


def _halves(message: Message, person: Mention) -> list[Mention]:
    """The word lists hold "mom and dad" as one recipient, and here they may be two."""
    if (joint := message.text.find(" and ", person.start, person.end)) < 0:
        return [person]
    return [Mention(person.start, joint, "mother", False), Mention(joint + 5, person.end, "father", False)]


def _named(message: Message, known: tuple[str, ...]) -> list[Mention]:
    """A capital alone proves little, so new names count only where a list of them opens the request."""
    terms = [each for table in NOT_NAMES for each in message.mentions(table)]
    names = [
        Mention(word.start(), word.end(), word[0].title(), False)
        for word in WORD.finditer(message.said)
        if not any(term.start <= word.start() < term.end for term in terms)
    ]
    run = NAME_LIST.search(BRACKETS.sub(lambda aside: " " * len(aside[0]), message.said))
    listed = [each for each in names if run and run.start(1) <= each.start < run.end(1)]
    listed = [each for each in listed if re.search(rf"\b{each.name}\b", run[1] if run else "")]
    is_request = len(listed) > 1 and any(map(message.has, ("several_gifts", "in_all", "apiece")))
    return [each for each in names if each.name in known or (is_request and each in listed)]


def _entry(message: Message, person: Mention, floor: int, joiners: list[re.Match[str]]) -> Entry:
    words = WORD.finditer(message.text, max(floor, person.start - LONGEST_LEAD), person.start)
    phrase = next((w.start() for w in words if message.spans(w.start(), person.start, "whose")), person.start)
    joiner = next(
        (each for each in reversed(joiners) if floor <= each.start() and each.end() <= phrase), None
    )
    after = joiner.end() if joiner else floor
    is_linked = joiner is not None and message.spans(after, phrase, "list_gap")
    led = cue(message.languages, "amount_for").search(message.text, after, phrase)
    return Entry(
        name=person.name,
        person=person,
        phrase=phrase,
        start=after if is_linked else led.start() if led else phrase,
        count=_count(message, person, phrase),
        aimed=message.before(phrase, "aimed"),
        link=("and" if message.spans(*joiner.span(), "also") else "comma") if joiner and is_linked else None,
        adjacent=not LOWER_CASE_WORD.search(_without_joiners(message.said[floor:after])),
    )


def _without_joiners(text: str) -> str:
    return cue(BOTH, "joiner").sub(" ", BRACKETS.sub("", text))


def _count(message: Message, person: Mention, phrase: int) -> int:
    for number in message.numbers:
        counts = phrase <= number.start < person.start and not number.currency and number.value % 1 == 0
        if counts and not message.after(number.end, "years_old"):
            plural = is_plural(message, person) or message.text[person.start : person.end].endswith("fils")
            return max(1, int(number.value)) if plural else 1
    return 2 if is_plural(message, person) and message.within(phrase, person.end, "a_pair") else 1


def _givers_and_bystanders(message: Message, everyone: list[Entry]) -> set[Entry]:
    beside = {entry for entry in everyone if _stands_by(message, entry)}
    givers = {
        entry
        for entry in everyone
        if not entry.aimed
        and (
            message.after(entry.person.end, "gives")
            or (entry.link != "and" and message.after(entry.person.end, "co_giver"))
        )
    }
    pairs = [
        (one, two)
        for one, two in pairwise(everyone)
        if not two.aimed and message.spans(one.person.end, two.phrase, "bare_joiner")
    ]
    for one, two in pairs:  # "with my uncle and my brother"
        if one in beside:
            beside.add(two)
    for one, two in reversed(pairs):  # "my brother, my sister and I"
        if two in givers and not one.aimed:
            givers.add(one)
    return beside | givers


def _stands_by(message: Message, entry: Entry) -> bool:
    sentence, _ = message.sentence_around(entry.phrase)
    return (
        message.before(entry.person.start, "bystander")
        or message.before(entry.phrase, "beside")
        or message.within(sentence, entry.phrase, "already_given")
        or message.before(entry.person.start, "portrait")
    )


def _is_plainly_someone(message: Message, entry: Entry) -> bool:
    """ "My two kids" are; "two kids" may only describe their mother."""
    return entry.aimed or message.within(entry.phrase, entry.person.end, "my")


def _is_listed(message: Message, entry: Entry, is_split: bool, goes_on: bool) -> bool:
    person, by_and = entry.person, entry.link == "and"
    if not entry.link or entry.aimed:
        return bool(entry.link) and not message.after(entry.phrase, "theirs")
    uncounted = is_plural(message, person) and entry.count == 1
    if message.after(entry.phrase, "theirs"):
        return by_and and entry.adjacent and (entry.name in kind("partners") or (is_split and not uncounted))
    if person.needs_cue and not _is_plainly_someone(message, entry):
        return False
    ends = message.after(person.end, "entry_end") or message.said[person.end :].lstrip()[:1].isupper()
    has_tastes = message.after(person.end, "likes") or message.after(person.end, "entry_verb")
    has_hobby = any(hobby.start == person.end + 1 for hobby in message.mentions("interests"))
    if not (ends or has_tastes or has_hobby):
        return False
    is_mine = message.within(entry.phrase, person.end, "my") or entry.count > 1
    if not is_mine and message.after(entry.phrase, "one_of_many"):  # "my sister, a teacher"
        return entry.name in kind("many") and (by_and or goes_on)
    if not is_mine and entry.name in kind("roles"):  # "my friend and colleague"
        return is_split or goes_on
    if by_and:  # but not "she loves yoga and our kids"
        return is_split or entry.adjacent or not (uncounted or message.after(entry.phrase, "ours"))
    return goes_on or (is_split and not _follows_the_budget(message, entry))


def _follows_the_budget(message: Message, entry: Entry) -> bool:
    """ "For my dad, $50 total. My mom loves golf, but he doesn't." """
    first = entries(message)[0].person
    return message.within(first.end, entry.phrase, "in_all") and not message.has("several_gifts")
