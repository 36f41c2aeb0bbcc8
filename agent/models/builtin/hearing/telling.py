"""What a message changes in the brief, as arguments for update_brief."""

import re
from dataclasses import replace

from agent.models.builtin.hearing.budgets import worked_out
from agent.models.builtin.hearing.hints import hinted, speaks_of_making
from agent.models.builtin.hearing.pointing import masked
from agent.models.builtin.hearing.wishes import (
    ASIDES,
    ASKING,
    CONTRARY,
    CONTRARY_FEEL,
    ORDERING,
    REFINING,
    TELLING,
    Heard,
    Wish,
)
from agent.models.builtin.learned.names import tagged
from agent.models.builtin.listing.naming import Someone, everyone_in
from agent.models.builtin.noting import as_changes, introduces, merged, quoted, reading_of
from agent.models.builtin.reader import Reading
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.names import DOUBTS, belief, surely_wanted, things_named
from agent.models.builtin.reader.tastes import plainly_ruled_out
from agent.models.builtin.scene import Json, Scene
from data.catalog.fandoms import fandoms_in
from data.text import mentions, stems, word_list
from tools.shopping.fit import traits_named
from tools.shopping.revision import among

IMPLIED = word_list("kinds")["implied"]
OPPOSITES = {"playful": "practical", "practical": "playful", "unusual": "safe", "safe": "unusual"}


def changes(scene: Scene, heard: Heard) -> Json:
    """Only what differs from the brief."""
    if not scene.unanswered:
        return {}
    brief, reading = scene.brief, _reading(scene, heard)
    named = _named(scene, heard)
    is_new = bool(brief.who and reading.relationship not in (None, brief.relationship))
    is_correction = is_new and not named and bool(heard.last("person/correct"))
    if named:
        is_theirs = (
            not brief.name and named.relationship in (None, brief.relationship) and not scene.known_names
        )
        is_new = bool(brief.who) and not (is_theirs and (named.relationship or not heard.last("person/next")))
        liked = tuple(entry for entry in reading.interests if not stems(entry) & stems(named.who))
        reading = replace(reading, relationship=named.relationship, interests=liked)
    found = as_changes(replace(reading, relationship=None) if is_correction else reading, brief)
    if is_correction:
        found |= {"relationship": reading.relationship, "same_person": True}
    found |= {"name": named.name} if named else {}
    forget = [*found.pop("forget", ()), *_lifted(scene, heard)]
    found |= _wished(scene, heard, forget) | worked_out(scene, heard, is_new)
    if any(among(entry, CONTRARY.get(found.get("kind", ""), [])) for entry in reading.avoid):
        del found["kind"]
    if "feel" in found:
        found["feel"] = [
            f for f in found["feel"] if not any(among(e, CONTRARY_FEEL.get(f, [])) for e in reading.avoid)
        ]
    if is_new and not is_correction:
        forget = [entry for entry in forget if entry == "budget"]
    else:
        found = {
            name: news
            for name, value in found.items()
            if (news := _news(name, value, found, scene)) is not None
        }
    found |= {"forget": list(dict.fromkeys(forget))} if forget else {}
    return found and found | {"quote": quoted(scene.unanswered)}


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


def _named(scene: Scene, heard: Heard) -> Someone | None:
    """Whom the gift is for, where the message gives a name that the brief does not have."""
    text = " ".join(wish.text for wish in heard.wishes if wish.family not in ("list", "note")) or scene.said
    people = everyone_in(text, scene.known_names)
    for person in people[-1:] if heard.last("person/next") else people[:1]:
        is_aimed = (
            mentions(" ".join(text[: person.start].split()[-1:]), ["for", "pour"])
            and text[person.start].isupper()
        )
        is_known = any(stems(person.who) <= stems(name) for name in scene.known_names)
        is_asked = heard.last("person/next") or scene.unanswered[-1].answering == "recipient"
        is_plain = any(
            person.start <= start < person.end and text[start].isupper() for start, _ in tagged(text, "name")
        )
        is_sure = is_known or is_asked or (not scene.cards and is_plain and (is_aimed or person.relationship))
        is_in_hand = stems(person.who) <= stems(scene.brief.name or "") and person.relationship in (
            None,
            scene.brief.relationship,
        )
        if (
            person.name
            and is_sure
            and not is_in_hand
            and not (fandoms_in(text) and not (is_known or person.relationship or is_aimed))
        ):
            return person
    return None


def _reading(scene: Scene, heard: Heard) -> Reading:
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
        *(name for wish in heard.all("lift") for name in _allowed(wish)),
    ]
    avoid = [entry for entry in reading.avoid if not among(entry, wanted)] + _ruled_out(heard, reading, scene)
    hobbies = [
        name for wish in heard.all("find") for name in things_named(wish.text, "like") if _is_hobby(name)
    ]
    liked = [entry for entry in reading.interests if is_whole or not among(entry, wanted)] + hobbies
    liked += heard.pastimes
    return replace(reading, interests=tuple(dict.fromkeys(liked)), avoid=tuple(dict.fromkeys(avoid)))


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


def _ruled_out(heard: Heard, reading: Reading, scene: Scene) -> list[str]:
    """Where a part is plainly an exclusion, whatever it names or implies."""
    entries = []
    for wish in heard.all("exclude"):
        own = reading_of(replace(scene.unanswered[-1], text=wish.text))
        if (
            own.interests and not own.avoid and not (scene.as_it_was and wish.detail)
        ):  # "a massive sweet tooth"
            continue
        if wish.detail and wish.own_odds > 0.6:
            implied = IMPLIED[wish.detail]
            is_noted = any(
                traits_named(stems(entry)) & traits_named(stems(implied)) for entry in reading.avoid
            )
            entries += [] if is_noted else [implied]
        elif scene.as_it_was and not reading.avoid:
            entries += things_named(wish.text, "avoid")
    return entries


def _lifted(scene: Scene, heard: Heard) -> list[str]:
    """The exclusions that a name undoes: "gadgets are fine" lifts "electronics"."""
    avoid = scene.brief.avoid
    lifted: list[str] = []
    for wish in heard.all("lift", "find"):
        names = _allowed(wish)
        same = [
            e
            for e in avoid
            for name in names
            if among(name, [e]) or (wish.act == "lift" and _share_a_trait(name, e))
        ]
        lifted += same or (avoid[-1:] if wish.act == "lift" and (not names or len(avoid) == 1) else ())
    return lifted


def _allowed(wish: Wish) -> list[str]:
    """In "gadgets are fine, but sweets are still out", the gadgets."""
    clauses = re.split(r"(?i)[.!;,]|\b(?:but|mais|par contre)\b", wish.text)
    text = ", ".join(each for each in clauses if not mentions(each, word_list("pointing")["still"]))
    names = things_named(text, "like")
    return [name for name in names if name not in plainly_ruled_out(text)] or names


def _share_a_trait(name: str, entry: str) -> bool:
    drinks = (
        {"alcohol"}
        if mentions(name, word_list("taboos")["traits"]["alcohol"]["telltale"].split(", "))
        else set()
    )
    traits = traits_named(stems(name)) | drinks
    return bool(stems(name) & stems(entry) or traits & traits_named(stems(entry)))


def _wished(scene: Scene, heard: Heard, forget: list[str]) -> Json:
    brief = scene.brief
    found: Json = {}
    if (situation := heard.last("situation")) and situation.own_odds > (0.8 if scene.as_it_was else 0.6):
        found["situation"] = situation.detail
    signs = hinted(scene.said, "sure_signs") if heard.last(*TELLING) else []
    if signs and (not found or (found["situation"], signs[0]) == ("bereavement", "hard_time")):
        found["situation"] = signs[0]
    kind = next((wish for wish in reversed(heard.all("kind")) if wish.odds > 0.5 or scene.as_it_was), None)
    if kind and kind.detail == "homemade" and not (scene.as_it_was or speaks_of_making(scene.said)):
        kind = None  # it would rule out everything else
    if (
        kind
        and kind.detail != "any"
        and not (brief.kind and mentions(kind.text, word_list("pointing")["as_well"]))
    ):
        found["kind"] = kind.detail
    elif brief.kind and (kind or heard.last("find", "need") or (heard.last("lift") and not forget)):
        forget.append("kind")
    if feel := [wish.detail for wish in heard.all("feel") if wish.odds > 0.5 or scene.as_it_was]:
        found["feel"] = [
            each for each in brief.feel[-1:] if OPPOSITES.get(each) not in feel and each not in feel
        ] + feel
    turned_down = [
        card
        for wish in heard.all("reject")
        if not wish.is_unclear
        for card in wish.denied or wish.meant(scene)
    ]
    if heard.last("none"):
        turned_down = scene.as_it_was
    if turned_down and not heard.last("choose"):
        found["rejected"] = [card["id"] for card in turned_down]
    return found


def _news(name: str, value: object, found: Json, scene: Scene) -> object:
    """None for what the brief holds already."""
    held = scene.brief.describe().get(name)
    if name in ("interests", "avoid"):
        assert isinstance(value, list | tuple)
        return [entry for entry in value if not among(entry, held or ())] or None
    if name == "currency":
        return value if value != held or {"budget_min", "budget_max"} & found.keys() else None
    if name.startswith("budget") and held and found.get("currency") in (None, scene.brief.currency):
        held = float(held)
    return None if value == held else value
