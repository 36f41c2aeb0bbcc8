"""The facts in a message, each part read for what its act can carry."""

import re
from dataclasses import replace

from agent.models.builtin.hearing.exclusions import allowed, ruled_out
from agent.models.builtin.hearing.pointing import masked
from agent.models.builtin.hearing.wishes import (
    ASIDES,
    ASKING,
    ORDERING,
    REFINING,
    TELLING,
    Heard,
    Wish,
)
from agent.models.builtin.noting import introduces, merged, reading_of
from agent.models.builtin.reader import Reading
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.names import DOUBTS, belief, surely_wanted, things_named
from agent.models.builtin.reader.tastes import plainly_ruled_out
from agent.models.builtin.scene import Scene
from data.text import mentions, word_list
from tools.shopping.revision import among


def facts_told(scene: Scene, heard: Heard) -> Reading:
    """A first request is read whole. After that, each part is read for what its act can carry."""
    said, brief = scene.unanswered[-1], scene.brief
    is_whole = (not scene.as_it_was and not brief.who) or bool(said.answering) or not heard.wishes
    if is_whole and heard.all(*TELLING, *REFINING):
        reading = merged([reading_of(each) for each in scene.unanswered])
        if (
            heard.last("situation", "kind/homemade") and not said.answering
        ):  # "running on no sleep", "I want to bake"
            message = Message(said.text)
            reading = replace(
                reading, interests=tuple(n for n in reading.interests if belief(n, message) > DOUBTS)
            )
    else:
        telling = " ".join(wish.text for wish in heard.wishes if _may_tell(wish))
        rest = [
            wish
            for wish in heard.wishes
            if not _may_tell(wish) and wish.family not in (*ASKING, *ORDERING, "note", "offtopic")
        ]
        limits = [_limits(wish, scene) for wish in rest]
        reading = merged([reading_of(replace(said, text=telling)), *limits])
    others = [
        person
        for person in Message(said.text, as_typed=True).mentions("relations")
        if person.name != brief.relationship
    ]
    if not (
        any(wish.own_odds > (0.5 if len(others) == 1 else 0.85) for wish in heard.all("person"))
        or introduces(reading, brief, said)
    ):
        if (
            any(_has_an_age(said.text[person.end :]) for person in others)
            and brief.who
            and not said.answering
        ):
            reading = replace(reading, age=None)
        gender = None if brief.gender or reading.relationship else reading.gender
        reading = replace(reading, relationship=None, gender=gender)
    elif others and reading.relationship in (None, brief.relationship):  # "Dad is sorted. Now Mum."
        reading = replace(
            reading, relationship=others[-1].name if heard.last("person/next") else None, gender=None
        )
    wanted = [
        *sought(heard),
        *(name for wish in heard.all("lift") for name in allowed(wish)),
    ]
    avoid = [entry for entry in reading.avoid if not among(entry, wanted)] + ruled_out(heard, reading, scene)
    hobbies = [
        name for wish in heard.all("find") for name in things_named(wish.text, "like") if _is_hobby(name)
    ]
    liked = [entry for entry in reading.interests if is_whole or not among(entry, wanted)] + hobbies
    liked += heard.pastimes
    return replace(reading, interests=tuple(dict.fromkeys(liked)), avoid=tuple(dict.fromkeys(avoid)))


def sought(heard: Heard) -> list[str]:
    """The products or topics asked for by name, or by a need."""
    names = [name for wish in heard.all("find") for name in things_named(wish.text, "like")]
    names += [
        name
        for wish in heard.all("need")
        if wish.own_odds > 0.4
        for name in word_list("kinds")["needs"][wish.detail]
    ]
    return list(dict.fromkeys(names))


def _has_an_age(after_a_person: str) -> bool:
    """ "Her little brother is 1" gives the brother's."""
    return bool(re.match(r"(?i)(?:'s|\W+(?:is|are|who|only|just|turn\w+|a|de|qui|of))*\W*\d", after_a_person))


def _is_hobby(name: str) -> bool:
    return bool(Message(name).mentions("interests")) and not Message(name).mentions("things")


def _may_tell(wish: Wish) -> bool:
    is_an_addition = len(wish.text.split()) <= 3 and mentions(
        wish.text, word_list("pointing")["as_well"]
    )  # "chess too"
    is_telling = wish.family in TELLING and wish.family not in ("budget", "deadline", "find", "need")
    return is_telling or (wish.family in ASIDES and (wish.odds < 0.5 or is_an_addition))


def _limits(wish: Wish, scene: Scene) -> Reading:
    """ "Cheaper, under 30" holds a budget; "too practical" holds no exclusion, and "the car broke down" no hobby."""
    is_a_sum = wish.family == "budget" and wish.detail not in ("set", "none")
    is_an_amount = wish.family == "budget" or (wish.act == "bundle" and bool(re.search(r"\d\d", wish.text)))
    text = "" if is_a_sum else masked(wish.text, list(wish.pointers))
    reading = reading_of(
        replace(scene.unanswered[-1], text=text, answering="budget" if is_an_amount else None)
    )
    kept = ["budget_min", "budget_max", "currency", "count"] + ["needed_by", "country"] * (
        wish.family in ("deadline", "kind")
    )
    is_about_money = mentions(text, word_list("pointing")["money"])
    no_limit = reading.no_limit or (wish.act == "budget/none" and is_about_money and not reading.budget_max)
    liked = (
        tuple(name for name in reading.interests if surely_wanted(name, Message(text)))
        if wish.family in ("budget", "deadline", "cheaper")
        else ()
    )
    plain = (
        plainly_ruled_out(text)
        if wish.family
        in ("cheaper", "fancier", "more", "none", "kind", "feel", "bundle", "budget", "deadline")
        else ()
    )
    return Reading(
        **{name: getattr(reading, name) for name in kept},
        no_limit=no_limit,
        avoid=tuple(plain),
        interests=liked,
    )
