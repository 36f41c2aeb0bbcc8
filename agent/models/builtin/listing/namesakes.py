"""Two Toms: the question, and the call again once it is answered."""

import json
import re

from agent.models.builtin.scene import Exchange, Scene
from agent.models.protocol import Message
from data.text import mentions, word_list
from data.vocabulary import relationship_named, ways_to_say


def ask_which_person(scene: Scene) -> Message | None:
    if scene.since and (labels := scene.since[-1].data.get("which_person")):
        return scene.ask(scene.words("list_which", who=scene.term(scene.since[-1].data["who"])), labels)
    return None


def was_asked_which(scene: Scene) -> Exchange | None:
    return (
        scene.earlier[-2]
        if scene.asked and len(scene.earlier) > 1 and "which_person" in scene.earlier[-2].data
        else None
    )


def answer_which_person(scene: Scene) -> Message | None:
    """The call that was refused, again, with the one whom the shopper has picked."""
    if scene.since or not (refused := was_asked_which(scene)):
        return None
    labels, unclear = refused.data["which_person"], refused.data["who"]
    by_place = [
        label
        for label, words in zip(labels, word_list("pointing")["ordinals"], strict=False)
        if mentions(scene.said, words)
    ]
    telling = {
        label: [w for w in re.findall(r"\w+", label) if not all(mentions(other, [w]) for other in labels)]
        for label in labels
    }
    picked = [
        label
        for label, words in telling.items()
        if words
        and mentions(scene.said, [form for w in words for form in ways_to_say(relationship_named(w) or w)])
    ] or by_place
    if len(picked) != 1:
        return None
    arguments = json.loads(refused.call.arguments)
    for each in arguments.get("people", [arguments]):
        if unclear in (each.get("who"), each.get("name"), each.get("relationship")):
            each.pop("relationship", None)
            each["name" if refused.call.name == "update_brief" else "who"] = picked[0]
    return scene.call(
        refused.call.name, **arguments | ({"quote": scene.said} if refused.call.name != "read_list" else {})
    )
