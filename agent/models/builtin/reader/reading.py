"""Puts the rules together: a message in, its facts out."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from agent.models.builtin.reader.age import read_age
from agent.models.builtin.reader.budget import read_budget
from agent.models.builtin.reader.delivery import local_currency, read_country, read_deadline
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.recipient import (
    read_closeness,
    read_gender,
    read_occasion,
    read_profession,
    read_recipient,
)
from agent.models.builtin.reader.tastes import read_tastes
from data.text import word_list
from data.vocabulary import role_in

YOUNGEST_ADULT = 16
Topic = Literal["recipient", "budget", "interests", "age"]


@dataclass(frozen=True)
class Reading:
    """What one message says. Words are in English, whatever the language of the message."""

    language: str | None = None
    relationship: str | None = None
    gender: Literal["female", "male"] | None = None
    age: int | None = None
    profession: str | None = None
    occasion: str | None = None
    closeness: Literal["close", "distant"] | None = None
    budget_min: Decimal | None = None
    budget_max: Decimal | None = None
    currency: str | None = None
    no_limit: bool = False
    interests: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    count: int | None = None  # of ideas asked for
    country: str | None = None  # of delivery
    needed_by: date | None = None


def read(text: str, expecting: Topic | None = None, today: date | None = None) -> Reading:
    """The facts in a message. `expecting` is the topic of the question it answers, if any."""
    message = Message(text)
    if message.spans(0, len(message.text), "pass"):
        return Reading()
    recipient = read_recipient(message)
    relationship = recipient.name if recipient else None
    gender = read_gender(message, recipient)
    age, ages = read_age(message, recipient, expecting)
    age = None if _is_too_young(age, relationship) else age
    budget = read_budget(message, ages, asked=expecting == "budget")
    place = read_country(message)
    country = place.name if place else None
    currency = local_currency(message, budget.currency, country)
    if not currency and message.language == "fr" and (budget.low or budget.high):
        currency = "EUR"
    interests, avoid = read_tastes(message, expecting == "interests", relationship not in (None, "self"))
    return Reading(
        language=message.language,
        relationship="fiancee" if (relationship, gender) == ("fiance", "female") else relationship,
        gender=gender,
        age=age,
        profession=read_profession(message),
        occasion=read_occasion(message),
        closeness=read_closeness(message),
        budget_min=budget.low,
        budget_max=budget.high,
        currency=currency,
        no_limit=budget.high is None and _has_no_limit(message, expecting),
        interests=interests,
        avoid=avoid,
        count=_count(message),
        country=country,
        needed_by=read_deadline(message, today or date.today()),
    )


def _is_too_young(age: int | None, relationship: str | None) -> bool:
    """ "He raised me from age 5" is not the stepfather's."""
    own = role_in(relationship).removesuffix("-in-law")
    return age is not None and age < YOUNGEST_ADULT and own in word_list("topics")["adults"].split()


def _has_no_limit(message: Message, expecting: Topic | None) -> bool:
    return message.has("no_limit") or (expecting == "budget" and message.has("any_amount"))


def _count(message: Message) -> int | None:
    for number in message.numbers:
        named = message.after(number.end, "ideas") and not message.before(number.start, "not_count")
        asks = named or message.before(number.start, "show_me")
        if asks and not number.currency and 1 <= number.value <= 20:
            return int(number.value)
    return None
