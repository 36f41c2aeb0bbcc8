"""The sort of gift that a message wishes for: its situation, kind and feel, and the cards turned down."""

from agent.models.builtin.hearing.hints import hinted, speaks_of_making
from agent.models.builtin.hearing.wishes import (
    CONTRARY,
    CONTRARY_FEEL,
    TELLING,
    Heard,
)
from agent.models.builtin.scene import Json, Scene
from data.text import mentions, word_list
from tools.shopping.revision import among

OPPOSITES = {"playful": "practical", "practical": "playful", "unusual": "safe", "safe": "unusual"}


def preferences(scene: Scene, heard: Heard, avoid: tuple[str, ...], forget: list[str]) -> Json:
    """`avoid` is what the same message rules out. A kind that is dropped goes into `forget`."""
    brief = scene.brief
    found: Json = {"situation": situation} if (situation := _situation(scene, heard)) else {}
    kind = next((wish for wish in reversed(heard.all("kind")) if wish.odds > 0.5 or scene.as_it_was), None)
    if kind and kind.detail == "homemade" and not (scene.as_it_was or speaks_of_making(scene.said)):
        kind = None  # it would rule out everything else
    if (
        kind
        and kind.detail != "any"
        and not (brief.kind and mentions(kind.text, word_list("pointing")["as_well"]))
    ):
        found |= {} if _is_contradicted(CONTRARY, kind.detail, avoid) else {"kind": kind.detail}
    elif brief.kind and (kind or heard.last("find", "need") or (heard.last("lift") and not forget)):
        forget.append("kind")
    if feel := [wish.detail for wish in heard.all("feel") if wish.odds > 0.5 or scene.as_it_was]:
        kept = [each for each in brief.feel[-1:] if OPPOSITES.get(each) not in feel and each not in feel]
        found["feel"] = [each for each in kept + feel if not _is_contradicted(CONTRARY_FEEL, each, avoid)]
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


def _situation(scene: Scene, heard: Heard) -> str | None:
    """The classifier's, or else a sure sign's. A lost baby sounds to it like a bereavement."""
    wish = heard.last("situation")
    guessed = wish.detail if wish and wish.own_odds > (0.8 if scene.as_it_was else 0.6) else None
    sign = next(iter(hinted(scene.said, "sure_signs")), None) if heard.last(*TELLING) else None
    return sign if (guessed, sign) == ("bereavement", "hard_time") else guessed or sign


def _is_contradicted(contraries: dict[str, list[str]], wish: str, avoid: tuple[str, ...]) -> bool:
    return any(among(entry, contraries.get(wish, [])) for entry in avoid)
