"""What a message rules out, and which exclusions it lifts."""

import re
from dataclasses import replace

from agent.models.builtin.hearing.wishes import (
    Heard,
    Wish,
)
from agent.models.builtin.noting import reading_of
from agent.models.builtin.reader import Reading
from agent.models.builtin.reader.names import things_named
from agent.models.builtin.reader.tastes import plainly_ruled_out
from agent.models.builtin.scene import Scene
from data.text import mentions, stems, word_list
from tools.shopping.fit import traits_named
from tools.shopping.revision import among

IMPLIED = word_list("kinds")["implied"]


def ruled_out(heard: Heard, reading: Reading, scene: Scene) -> list[str]:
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


def lifted(scene: Scene, heard: Heard) -> list[str]:
    """The exclusions that a name undoes: "gadgets are fine" lifts "electronics"."""
    avoid = scene.brief.avoid
    found: list[str] = []
    for wish in heard.all("lift", "find"):
        names = allowed(wish)
        same = [
            e
            for e in avoid
            for name in names
            if among(name, [e]) or (wish.act == "lift" and _share_a_trait(name, e))
        ]
        found += same or (avoid[-1:] if wish.act == "lift" and (not names or len(avoid) == 1) else ())
    return found


def allowed(wish: Wish) -> list[str]:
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
