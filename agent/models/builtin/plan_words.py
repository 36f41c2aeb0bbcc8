"""What a message means for an open plan: changes to it, or a turn to someone else."""

import re
from dataclasses import dataclass
from typing import Any

from agent.models.builtin.listing.naming import everyone_in
from agent.models.builtin.noting import reading_of
from agent.models.builtin.reader import numbers, read
from agent.models.builtin.reader.budget import amounts
from agent.models.builtin.reader.company import Entry, entries, is_plural
from agent.models.builtin.reader.group import is_each, is_total
from agent.models.builtin.reader.message import Message
from data.money import Money
from data.numerals import as_meant
from data.text import mentions, plain, stems, word_list
from tools.checkout.order import MAX_NOTE
from tools.group.plan import MAX_PEOPLE, Part, Plan
from tools.group.plan_changes import MOST_MONEY, PlanChanges
from tools.shopping.revision import among
from tools.shopping.state import Said

Json = dict[str, Any]
CLAUSE = re.compile(r"([.,](?!\d)|[;!?\n]|\b(?:and|but|then|et|mais|puis)\b)", re.IGNORECASE)
NOTE = re.compile(r"\b(?:note|mot)\b ?(?::|saying|that says|disant)\s*(\S.*)", re.IGNORECASE | re.DOTALL)
NUMBERED = re.compile(r" ?#?(\d\d?)(?![\d.,]*\s*(?:[$£€]|ans|years|euros|dollars))\b")
LEAST_SHARE = 5  # a smaller bare number is a count
ADULT = 18


@dataclass
class _Remark:
    """What is said about some people, or with none, about the whole plan."""

    who: list[str]
    text: str = ""
    add: bool = False
    remove: bool = False
    bare: bool = False  # no more than their name, as in "Mum and..."


def leaves(plan: Plan, said: Said) -> bool:
    """Whether the shopper has turned to one gift for someone who is not in the plan."""
    message = Message(said.text)
    people = entries(message, plan.first_names)
    if not people or cued(said.text, "add") or any(plan.called(entry.name) for entry in people):
        return False
    asks = people[0].aimed or bool(reading_of(said).budget_max)
    return asks and bool(reading_of(said).relationship) and not plain(said.text).startswith(("and ", "et "))


def read_changes(plan: Plan, said: Said) -> PlanChanges | None:
    """None where the rules find nothing to change."""
    note = NOTE.search(said.text)
    text = said.text[: note.start()] if note else said.text
    changes: Json = {"gift_note": note[1].strip('"“”«» ')} if note and len(note[1]) <= MAX_NOTE else {}
    is_question = "?" in text and not cued(text, "swap")
    people: list[Json] = []
    remarks = _remarks(plan, text)
    for remark in remarks:
        if remark.who:
            people += [_person(plan, who, remark, is_question) for who in remark.who]
        else:
            changes |= _overall(remark.text, is_question)
            people += [] if is_question or note else _for_everyone(plan, remark.text)
    named = [who for remark in remarks for who in remark.who]
    people = [person for person in people if len(person) > 1]
    if named and not people and not is_question and cued(text, "only"):
        people = [{"who": part.name, "remove": True} for part in plan.parts if part.name not in named]
    if people:
        changes["people"] = people[: 4 * MAX_PEOPLE]
    if not changes and not named and cued(text, "cancel") and not mentions(text, ["don't", "not", "pas"]):
        return PlanChanges(cancel=True)
    # "OK, give Mum $80" is no leave to go on; "give Mum $80 and go ahead" is.
    last = [clause for clause in CLAUSE.split(text)[::2] if clause.strip()][-1:] if changes else [text]
    if not is_question and any(_agrees(clause) for clause in last):
        changes["go_ahead"] = True
    if changes and (currency := next((n.currency for n in numbers(said.text) if n.currency), None)):
        changes["currency"] = as_meant(currency, plan.currency, said.text)
    return PlanChanges.model_validate(changes) if changes else None


def _agrees(clause: str) -> bool:
    return cued(clause, "go_ahead") and not cued(clause, "hold_on") and not entries(Message(clause))


def _remarks(plan: Plan, text: str) -> list[_Remark]:
    """A clause with nobody in it carries on the last remark, unless it is about the whole plan."""
    remarks: list[_Remark] = []
    pieces = CLAUSE.split(text)
    for joiner, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        message, last = Message(clause), remarks[-1] if remarks else None
        if remark := _about_someone(plan, message, text):
            if last and last.bare and not last.remove:
                remark.who = remarks.pop().who + remark.who
            remark.remove |= bool(last and last.remove and remark.bare)
            remarks.append(remark)
        elif last and last.who and not _is_overall(message):
            last.text, last.bare = f"{last.text}{' ' * joiner.isalpha()}{joiner}{clause}", False
        elif last and not last.who:
            last.text += joiner + clause
        else:
            remarks.append(_Remark([], clause))
    return remarks


def _is_overall(message: Message) -> bool:
    return message.has("everyone") or any(is_total(message, each) for each in amounts(message, set()))


def _about_someone(plan: Plan, message: Message, whole: str) -> _Remark | None:
    joining = everyone_in(message.said) if cued(message.said, "add") else []
    if not (found := entries(message, (*plan.first_names, *(each.name for each in joining if each.name)))):
        words = stems(message.said) if cued(message.said, "swap") else frozenset()
        named = [part.name for part in plan.parts if part.gift and words & stems(part.gift.title)]
        return _Remark(named, "swap") if len(named) == 1 else None
    entry = next((entry for entry in found if plan.called(entry.name)), found[0])
    parts, end = _pointed_at(plan, message, entry)
    before, after = message.said[: entry.phrase], message.said[end:]
    lead = message.said[entry.phrase : entry.person.start]
    adds = cued(before, "add") and not message.has("likes") and not entry.aimed and not message.numbers
    is_new = not parts or (
        message.within(entry.phrase, end, "another") and mentions(lead, ["another", "un", "une"])
    )
    if is_new or (adds and (cued(lead, "one") or entry.count > 1)):
        is_wanted = cued(whole, "add") or plain(whole).startswith(("and ", "et "))
        return (
            _Remark([entry.name] * min(entry.count, MAX_PEOPLE + 1), message.said, add=True)
            if is_wanted
            else None
        )
    cues = word_list("plan")
    removes = any(f" {plain(before).strip()}".endswith(f" {plain(cue)}") for cue in cues["remove"])
    remove = (removes and not after.startswith("'s")) or plain(after).strip() in map(plain, cues["removed"])
    if remove and len(parts) > 1 and cued(lead, "one"):
        parts = parts[-1:]
    elif len(parts) > 1 and (cued(lead, "one") or cued(lead, "other")):
        parts = parts[-1:] if cued(lead, "other") else parts[:1]
    text = f"{before}{message.said[entry.person.start : entry.person.end]}{after}"
    bare = not (before.strip() or after.strip())
    return _Remark([part.name for part in parts], text, remove=remove and not _has_amounts(after), bare=bare)


def _has_amounts(text: str) -> bool:
    return any(amounts(Message(text), set()))


def _pointed_at(plan: Plan, message: Message, entry: Entry) -> tuple[list[Part], int]:
    """Who is meant by "colleague 2" or "the second colleague", and where their name ends."""
    parts, end = plan.called(entry.name), entry.person.end
    number = NUMBERED.match(message.text, end)
    if number and (numbered := [part for part in parts if part.name.endswith(f" {number[1]}")]):
        return numbered, number.end()
    if not is_plural(message, entry.person):
        lead = message.said[max(0, entry.person.start - 12) : entry.person.start]
        for part, names in zip(parts, word_list("pointing")["ordinals"], strict=False):
            if mentions(lead, names):
                return [part], end
    return parts, end


def _person(plan: Plan, who: str, remark: _Remark, is_question: bool) -> Json:
    if remark.remove:
        return {"who": who, "remove": True}
    part = None if remark.add else plan.called(who)[0]
    reading, message = read(remark.text), Message(remark.text)
    values: Json = {"add": remark.add}
    if not is_question:
        values |= _tastes(part, reading.interests, reading.avoid)
    for amount in amounts(message, set()):
        is_age = not amount.currency and amount.value == reading.age
        if is_age and (
            message.has("age_lead") or message.has("years_old") or amount.value < ADULT or remark.add
        ):
            values["age"] = reading.age
        elif (amount.currency or amount.value >= LEAST_SHARE) and amount.value < MOST_MONEY:
            following = " ".join(remark.text[amount.end :].split()[:3])
            sign = cued(following, "more") - cued(following, "less")
            now = part.share.amount if part and part.share else 0
            values["share"] = max(0, float(now + sign * amount.value if sign else amount.value))
    if part and part.gift and not values.get("share"):
        if cued(remark.text, "cheaper"):
            price = part.gift.price.to(plan.currency)
            values["share"] = float(Money(minor=price.minor * 3 // 4, currency=price.currency).amount)
        values["swap"] = cued(remark.text, "swap")
    return {"who": who} | {name: value for name, value in values.items() if value or name == "age"}


def _overall(text: str, is_question: bool) -> Json:
    message = Message(text)
    changes: Json = {"evenly": True} if cued(text, "evenly") else {}
    budget = read(text, None if is_question else "budget").budget_max
    for amount in amounts(message, set()):
        if amount.value >= MOST_MONEY or not (amount.currency or amount.value >= LEAST_SHARE):
            continue
        if is_each(message, amount):
            changes["each"] = float(amount.value)
        elif is_total(message, amount) or (amount.value == budget and not is_question):
            changes["total"] = float(amount.value)
    return changes


def _for_everyone(plan: Plan, text: str) -> list[Json]:
    """ "No candles" holds for all, and "she likes tea" for the only woman."""
    reading = read(text)
    parts = [part for part in plan.parts if reading.gender in (None, part.brief.gender)]
    if reading.gender and len(parts) != 1:
        return []
    likes = reading.interests if reading.gender or Message(text).has("everyone") else ()
    swap = cued(text, "swap") and mentions(text, ["all", "everything", "everyone", "tout", "tous"])
    changes = ({"who": part.name, "swap": swap} | _tastes(part, likes, reading.avoid) for part in parts)
    return [{name: value for name, value in each.items() if value} for each in changes]


def _tastes(part: Part | None, likes: tuple[str, ...], avoid: tuple[str, ...]) -> Json:
    likes = tuple(entry for entry in likes if not among(entry, avoid))
    lifted = [entry for entry in part.brief.avoid if among(entry, likes)] if part else []
    return {"interests": list(likes[:50]), "avoid": list(avoid[:50]), "forget": lifted}


def cued(text: str, kind: str) -> bool:
    return mentions(text, word_list("plan")[kind])
