"""What the reader finds in some messages, as arguments for update_brief."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any

from agent.models.builtin.reader import Reading, numbers, read
from data.text import SENTENCE, mentions, word_list
from tools.shopping.brief import Brief
from tools.shopping.revision import among
from tools.shopping.state import Said

STORY_WORDS = 6


@lru_cache(maxsize=4096)
def reading_of(said: Said) -> Reading:
    return read(said.text, said.answering, said.day)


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


def brief_changes(messages: Sequence[Said], brief: Brief, latest: Reading | None = None) -> dict[str, Any]:
    """`latest` stands in for the reading of the last message."""
    readings = [reading_of(said) for said in messages]
    readings[-1:] = [latest] if latest else readings[-1:]
    heard = merged([_about(brief, said, reading) for said, reading in zip(messages, readings, strict=False)])
    changes = {
        name: float(value) if isinstance(value, Decimal) else value for name, value in vars(heard).items()
    }
    is_same_person = heard.relationship in (None, brief.relationship) or not brief.who
    forget = [entry for entry in brief.avoid if among(entry, heard.interests) and is_same_person]
    if heard.no_limit:
        forget.append("budget")
    elif heard.budget_min or heard.budget_max:  # a new budget replaces the whole of the old one
        forget += [
            name for name in ("budget_min", "budget_max") if getattr(brief, name) and not changes[name]
        ]
    else:
        changes["currency"] = None
    changes |= {
        "language": None,
        "no_limit": None,
        "forget": forget,
        "needed_by": heard.needed_by and str(heard.needed_by),
    }
    changes["interests"] = [entry for entry in heard.interests if not among(entry, heard.avoid)]
    changes = {name: value for name, value in changes.items() if value not in (None, (), [])}
    return changes and changes | {"quote": " … ".join(said.text for said in messages)}


def stories(messages: Sequence[Said]) -> list[str]:
    """The latest sentences about someone that hold nothing for the brief."""
    sentences = [sentence.strip() for said in messages[-40:] for sentence in SENTENCE.findall(said.text)]
    about_someone = word_list("wishes")["cues"]["describes"]
    return [
        sentence
        for sentence in dict.fromkeys(sentences)
        if len(sentence.split()) >= STORY_WORDS
        and mentions(sentence, about_someone)
        and not ("?" in sentence or numbers(sentence) or (heard := read(sentence)).interests or heard.avoid)
    ][-8:]


def _about(brief: Brief, said: Said, reading: Reading) -> Reading:
    """ "She hikes with her sister" is still about the same person; "my sister, 25, $40" is not."""
    if (
        not brief.who
        or brief.is_assumed("relationship")
        or mentions(said.text, word_list("wishes")["cues"]["new_person"])
    ):
        return reading
    introduces = not said.answering and (reading.age or reading.budget_max)
    return reading if introduces or len(said.text.split()) < 4 else replace(reading, relationship=None)
