"""The planner's moves for a gift that comes in sizes or colours."""

import json
import re

from agent.models.builtin.scene import Exchange, Scene
from agent.models.protocol import Message
from data.text import mentions, plain, stems, word_list


def settle_option(scene: Scene) -> Message | None:
    """Order again with the option that the shopper has named, or else ask for it."""
    if not (refused := _waiting_order(scene)):
        return None
    product_id, names = refused.data["needs_option"], refused.data["options"]
    title = next((card["title"] for card in scene.cards if card["id"] == product_id), product_id)
    # "Red", then "large": an answer narrows what was offered last.
    said = " ".join(scene.said_since(refused)) if scene.since == [] else scene.said
    fitting = _fitting(names, plain(said).replace(plain(title), " "))
    if not scene.since and not _fitting(names, scene.said):
        return None  # the shopper has moved on
    if len(fitting) == 1:
        order = json.loads(refused.call.arguments)
        for item in order["items"]:
            if item["id"] == product_id:
                item["variant"] = fitting[0]
        return scene.call(refused.call.name, **order)
    offered = fitting or names
    question = scene.words("which_option", title=title[:80], options=", ".join(offered)[:200])
    return scene.ask(question, offered)


def _waiting_order(scene: Scene) -> Exchange | None:
    done = scene.since or [earlier for earlier in scene.earlier if earlier.call.name != "ask_user"]
    return done[-1] if done and "needs_option" in done[-1].data else None


def _fitting(names: list[str], said: str) -> list[str]:
    """The options with the most of their parts named. Words inside a longer part count for that one only."""
    said = plain(said).replace("'", "")  # or "I'm" would name size M
    for word, size in word_list("pointing")["sizes"].items():
        if not any(mentions(name, [word]) for name in names):
            said = re.sub(rf"\b{word}\b", size, said)

    def named(name: str) -> tuple[int, int]:
        parts = [part for part in name.split(" / ") if mentions(said, [part.replace("'", "")])]
        return len(parts), sum(len(stems(part)) for part in parts)

    best = max(map(named, names), default=(0, 0))
    return [name for name in names if named(name) == best] if best[0] else []
