"""What the shopper wants from their latest message."""

import re
from dataclasses import dataclass, field, replace

from agent.models.builtin.pointing import by_name, by_position, title_words
from agent.models.builtin.reader import Reading, numbers, read
from agent.models.builtin.scene import Json, Scene
from data.text import mentions, plain, stems, word_list
from tools.checkout.order import MAX_QUANTITY

NOTE = re.compile(
    r"\b(?:note|message|mot|card|carte)\b\s*(?:[:,]|(?=[\"“«'])|(?:that |which |should |to |qui )?(?:saying|says|say|reads|reading|disant|dit)\b:?)"
    r"\s*(?P<note>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
A_PAIR = re.compile(r"\b(?:a (?:couple|pair)(?= of (?:th|number|#))|une paire(?= d[eu] ))", re.IGNORECASE)
QUOTED = re.compile(r"[\"“«](?P<note>[^\"”»]+)[\"”»]")
ABOUT_CARDS = ("compare", "arrival", "like", "details", "cheaper", "none", "reject")


@dataclass(frozen=True)
class Wish:
    kind: str  # a table in words/wishes.toml, or "shop", "unclear" or "off_topic"
    reading: Reading = field(default_factory=Reading)
    cards: tuple[Json, ...] = ()
    quantity: int | None = None
    note: str | None = None  # empty when a note is wanted but was not given


def understand(scene: Scene) -> Wish:
    text, answering = scene.said, scene.facts.get("answering")
    reading = read(text, answering)
    if scene.edited:
        return Wish("shop")
    if _cue(text, "remember") and not _tells_something(replace(reading, relationship=None)):
        return Wish("remember")
    if scene.cards and (wish := _about_the_cards(scene, reading)):
        return wish
    if (not answering or "?" in text) and (aside := _aside(text, reading)):
        return Wish(aside)
    if _tells_something(reading):
        return Wish("shop", reading)
    for kind in ("surprise", "skip", "more", "cheaper"):
        if _cue(text, kind):
            return Wish(kind if kind == "surprise" or scene.cards else "shop", reading)
    if answering and "?" not in text:
        return Wish("shop", reading)
    for kind in ("no", "yes", "thanks", "help"):
        if _cue(text, kind):
            return Wish(kind)
    if _cue(text, "gift") or _cue(text, "hello"):
        return Wish("help" if scene.cards else "shop", reading)
    if (
        scene.facts.get("brief")
        and "?" not in text
        and len(text.split()) <= 3
        and (bare := read(text, "interests")).interests
    ):
        return Wish("shop", bare)
    return Wish("off_topic")


def _aside(text: str, reading: Reading) -> str | None:
    """Small talk can hold a date or a hobby by chance: "that's all for today", "write me a poem"."""
    on_topic = any(_cue(text, kind) for kind in ("describes", "gift", "deadline", "on_behalf"))
    if on_topic or not _tells_something(reading):
        return None
    undated = replace(reading, needed_by=None)
    if _cue(text, "errand") and not _tells_something(replace(_without_tastes(undated), country=None)):
        return "off_topic"
    if _tells_something(undated):
        return None
    return "thanks" if _cue(text, "thanks") else "off_topic" if "?" in text else None


def _about_the_cards(scene: Scene, reading: Reading) -> Wish | None:
    text, note = scene.said, None
    if written := NOTE.search(text):
        text, note = text[: written.start()], written["note"].strip().strip("\"“”«»' ")
        reading = read(text)
    elif (quoted := QUOTED.search(text)) and _cue(rest := QUOTED.sub("", text), "write"):
        text, note, reading = rest, quoted["note"].strip(), read(rest)
    elif _cue(text, "note"):
        note = ""
    if A_PAIR.search(text):  # a quantity, though "a couple" could also be who the gift is for
        text = A_PAIR.sub("2", text)
        reading = read(text)
    if reading.relationship not in (None, scene.brief.relationship) and not _cue(text, "choose"):
        return None

    # "He has a second dog" and "she also likes coffee" point at no card, though the words are there.
    describes = _tells_something(reading) and _cue(text, "describes") and not _cue(text, "choose")
    places = [] if describes else by_position(text, scene.cards)
    named = [] if describes or places else by_name(text, scene.cards)
    if any(place >= len(scene.cards) for place in places):
        return Wish("unclear", cards=tuple(scene.cards))
    cards = tuple(
        scene.cards[place] for place in dict.fromkeys(places or [p for group in named for p in group])
    )
    focus = cards or tuple(card for card in scene.cards if card["id"] in scene.in_focus)

    for kind in ABOUT_CARDS:
        if _cue(text, kind) and not (kind == "reject" and not cards) and not (describes and kind == "like"):
            if kind == "cheaper" and _cue(text, "choose") and cards:
                break
            return Wish(kind, reading if describes or not cards else _without_tastes(reading), focus)
    if _cue(text, "not_that") and not _tells_something(reading):
        return Wish("reject" if focus else "none", cards=focus)
    if places and _cue(text, "against") and not ("?" in text or _cue(text, "choose")):
        return Wish("reject", cards=cards)
    if places and "?" in text and reading.needed_by:
        return Wish("arrival", _without_tastes(reading), cards)

    quantity = _quantity(text, ordering=bool(scene.withdrawn), cards=cards if named else ())
    if places and "?" in text and not (quantity or note or _cue(text, "choose") or _cue(text, "add")):
        return Wish("details", cards=cards)  # a question about a card is no order for it
    leftover = (
        stems(text) - stems(word_list("wishes")["filler"]) - {w for c in cards for w in title_words(text, c)}
    )
    picks = cards and (
        _cue(text, "choose") or quantity or (places and not reading.budget_max) or not leftover
    )
    amends = quantity or note is not None or (_cue(text, "choose") and not _tells_something(reading))
    if not (picks or amends):
        return None
    if not focus or any(len(group) > 1 for group in named):
        return Wish("unclear", cards=focus or tuple(scene.cards), quantity=quantity, note=note)
    return Wish("add" if _cue(text, "add") else "choose", cards=focus, quantity=quantity, note=note)


def _quantity(text: str, ordering: bool, cards: tuple[Json, ...]) -> int | None:
    for number in numbers(text):
        before, after = plain(text[: number.start]), plain(text[number.end :])
        counted = (
            re.match(r"\s*(x\b|×|of (th|each|it|number|#)|copies|exemplaires|fois|de (ce|chaque))", after)
            or re.search(r"(\bx|×|quantity:?|quantite:?|\ben (veux|prends|faut))\s*$", before)
            or any(title_words(" ".join(after.split()[:2]), card) for card in cards)
            or (ordering and re.search(r"(make (it|that)|mets.en|just|only|take|want)\s*$", before))
        )
        if (
            counted
            and not number.currency
            and number.value % 1 == 0
            and (number.value <= MAX_QUANTITY or after.strip())
        ):
            return int(number.value)
    return None


def _without_tastes(reading: Reading) -> Reading:
    return replace(reading, interests=(), avoid=())


def _tells_something(reading: Reading) -> bool:
    return replace(reading, language=None, gender=None) != Reading()


def _cue(text: str, kind: str) -> bool:
    return mentions(text, word_list("wishes")["cues"][kind])
