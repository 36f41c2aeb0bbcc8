"""What the reader finds in some messages, as arguments for update_brief."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from agent.models.builtin.learned.acts import guess
from agent.models.builtin.reader import Reading, language_of, numbers, read
from agent.models.builtin.reader.message import Message
from data.text import SENTENCE, mentions, word_list
from tools.shopping.brief import Brief
from tools.shopping.revision import among
from tools.shopping.state import Said, Shopping

STORY_WORDS = 6


@lru_cache(maxsize=4096)
def reading_of(said: Said) -> Reading:
    return read(said.text, said.answering, said.day)


def shoppers_language(shopping: Shopping) -> str:
    return language_of(said.text for said in reversed(shopping.said))


def merged(readings: Sequence[Reading]) -> Reading:
    """Several messages as one: lists add up, and otherwise the later message wins."""
    values: dict[str, Any] = {}
    for reading in readings:
        if reading.budget_min or reading.budget_max or reading.no_limit:
            values |= {"budget_min": None, "budget_max": None, "no_limit": False}
        for name, value in vars(reading).items():
            if isinstance(value, tuple):
                values[name] = values.get(name, ()) + value
            elif value is not None and value is not False:
                values[name] = value
    return Reading(**values)


def brief_changes(messages: Sequence[Said], brief: Brief) -> dict[str, Any]:
    """By the reader alone, for guided mode and the patterns that code leads."""
    heard = merged([_about(brief, said) for said in messages])
    return (changes := as_changes(heard, brief)) and changes | {"quote": quoted(messages)}


def quoted(messages: Sequence[Said]) -> str:
    return " … ".join(said.text for said in messages)


def as_changes(heard: Reading, brief: Brief) -> dict[str, Any]:
    changes = {
        name: float(value) if isinstance(value, Decimal) else value for name, value in vars(heard).items()
    }
    is_same_person = heard.relationship in (None, brief.relationship) or not brief.who
    forget = [entry for entry in brief.avoid if among(entry, heard.interests) and is_same_person]
    if heard.no_limit:
        forget.append("budget")
    elif heard.budget_min or heard.budget_max:  # a new budget replaces the whole of the old one
        is_floor_only = (
            brief.budget_max and (heard.budget_min or 0) < brief.budget_max.amount
        )  # "nothing under 60"
        names = ["budget_min"] + ["budget_max"] * (not is_floor_only)
        forget += [name for name in names if getattr(brief, name) and not changes[name]]
    else:
        changes["currency"] = None
    changes |= {
        "language": None,
        "no_limit": None,
        "forget": forget,
        "needed_by": heard.needed_by and str(heard.needed_by),
    }
    changes["interests"] = [entry for entry in heard.interests if not among(entry, heard.avoid)]
    return {name: value for name, value in changes.items() if value not in (None, (), [])}


def stories(messages: Sequence[Said]) -> list[str]:
    """The latest sentences about someone that hold nothing for the brief."""
    sentences = [sentence.strip() for said in messages[-40:] for sentence in SENTENCE.findall(said.text)]
    about_someone = word_list("topics")["describes"]
    return [
        sentence
        for sentence in dict.fromkeys(sentences)
        if len(sentence.split()) >= STORY_WORDS
        and mentions(sentence, about_someone)
        and not ("?" in sentence or numbers(sentence) or (heard := read(sentence)).interests or heard.avoid)
    ][-8:]


def _about(brief: Brief, said: Said) -> Reading:
    reading = reading_of(said)
    if not reading.relationship:
        return reading
    (odds,) = guess([said.text])
    is_another = odds["person/next"] + odds["person/correct"] > 0.3
    return reading if is_another or introduces(reading, brief, said) else replace(reading, relationship=None)


def introduces(reading: Reading, brief: Brief, said: Said) -> bool:
    """ "She hikes with her sister" is still about the same person; "my sister, 25, $40" is not."""
    is_whole = reading.budget_max and (reading.age or reading.interests) and not said.answering
    message = Message(said.text)
    is_aimed = any(message.before(person.start, "aimed_at") for person in message.mentions("relations"))
    return bool(is_whole or is_aimed or not brief.who or brief.is_assumed("relationship"))
