"""What a message changes in the brief, as arguments for update_brief."""

from dataclasses import replace

from agent.models.builtin.hearing.budgets import worked_out
from agent.models.builtin.hearing.exclusions import lifted
from agent.models.builtin.hearing.facts import facts_told
from agent.models.builtin.hearing.preferences import preferences
from agent.models.builtin.hearing.wishes import (
    Heard,
)
from agent.models.builtin.learned.names import tagged
from agent.models.builtin.listing.naming import Someone, everyone_in
from agent.models.builtin.noting import as_changes, quoted
from agent.models.builtin.scene import Json, Scene
from data.catalog.fandoms import fandoms_in
from data.moved import moved_names
from data.text import mentions, stems
from tools.shopping.revision import among

__getattr__ = moved_names(__name__)


def changes(scene: Scene, heard: Heard) -> Json:
    """Only what differs from the brief."""
    if not scene.unanswered:
        return {}
    brief, reading = scene.brief, facts_told(scene, heard)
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
    forget = [*found.pop("forget", ()), *lifted(scene, heard)]
    found |= preferences(scene, heard, reading.avoid, forget) | worked_out(scene, heard, is_new)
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
