"""Interests and exclusions: what each entry of a list names."""

import re
from collections.abc import Iterator
from itertools import groupby

from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.names import (
    BELIEVES,
    LONGEST_NAME,
    belief,
    surely_unwanted,
    with_the_taggers_view,
)
from agent.models.builtin.reader.pieces import Piece
from agent.models.builtin.reader.stances import CONTENT, NEGATIVE, Item, list_items
from data.catalog.fandoms import interests_in
from data.text import stems
from data.vocabulary import load

OPEN = ("likes", "does", "avoids", "owns")  # plain enough to trust with words we do not know
SURE = 0.85
INITIALS = re.compile(r"\b(\w)\.(\w)\b\.? ?")  # "t.v."


def read_tastes(message: Message, asked: bool, for_other: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The interests and the exclusions, in the order said."""
    liked: dict[str, bool] = {}
    outright = {name for *_, name in interests_in(message.said)}
    for item in list_items(message, "likes" if asked else "", for_other):
        for name, is_liked in _verdicts(message, item, [name for name in liked if liked[name]]):
            if not is_liked or (item.stance == "likes" and item.first) or name not in liked:
                liked[name] = is_liked  # a passing mention does not undo an exclusion
            outright |= {name} if item.stance == "likes" or (item.stance == "does" and item.first) else set()
    liked = liked if asked else with_the_taggers_view(liked, message, for_other)
    for *_, name in interests_in(message.said):
        if name not in liked and any(stems(name) < stems(other) for other in liked if not liked[other]):
            liked[name] = True  # "has all the Narnia books": a fan, who needs no more of those
    enough = SURE if interests_in(message.said) else BELIEVES  # a fan's message is about the one thing
    if for_other and any(
        liked[name] and belief(name, message) > SURE for name in liked
    ):  # the rest may be scenery
        liked = {
            n: is_liked
            for n, is_liked in liked.items()
            if not is_liked or n in outright or belief(n, message) > enough
        }
    return tuple(name for name in liked if liked[name]), tuple(name for name in liked if not liked[name])


def plainly_ruled_out(text: str) -> list[str]:
    """What both the rules and the tagger take for an exclusion, in a sentence that asks for something else."""
    message = Message(text)
    return [name for name in read_tastes(message, False, True)[1] if surely_unwanted(name, message)]


def _verdicts(message: Message, item: Item, interests: list[str]) -> Iterator[tuple[str, bool]]:
    """What the item names, and whether each is liked."""
    if item.stance == "aside" or any(piece.kind == "choice" for piece in item.pieces):
        return
    known = [piece for piece in item.pieces if piece.name]
    if item.stance in (*NEGATIVE, "has") and any(piece.kind == "gear" for piece in item.pieces):
        for hobby in [piece.name for piece in known[:1]] or interests[-1:]:
            if item.stance in ("owns", "has"):
                yield hobby, True
            yield f"{load('en/terms')['gear'].get(hobby, hobby)} gear", False
        return
    runs = [list(run) for content, run in groupby(item.pieces, lambda at: at.kind in CONTENT) if content]
    negative = item.stance in NEGATIVE
    for run in runs:
        if name := _name_as_said(message, item, run):
            yield name, not negative
            known = [piece for piece in known if piece not in run]
    for piece in known:
        if item.stance == "owns" and piece.name in load("en/terms")["companions"]["names"]:
            yield piece.name, True
        elif negative or (item.stance == "has" and piece.kind == "thing"):
            yield piece.name, False
        elif not piece.needs_cue or item.stance in (*OPEN, "wants"):
            yield load("en/terms")["liked_as"].get(piece.name, piece.name), True


def _name_as_said(message: Message, item: Item, run: list[Piece]) -> str | None:
    """The words themselves, where they say more than the lists do: "axolotls", "old maps"."""
    words = [piece for piece in run if piece.kind != "gear"]
    unknown = [piece for piece in words if piece.kind == "word"]
    compound = sorted(piece.kind for piece in words) == ["interest", "thing"]  # "golf shirts"
    if item.stance not in OPEN or not (unknown or compound) or len(words) > LONGEST_NAME:
        return None
    if any(piece.kind not in ("filler", "number") for piece in item.pieces if piece.start < run[0].start):
        return None
    if len(unknown) < len(words) and message.language == "fr":
        return None  # better half of it in English than all of it in French
    is_entry = item.first or (item.stance == "owns" and message.before(run[0].start, "article"))
    if not is_entry and any(piece.kind != "filler" for piece in item.pieces if piece.start > run[-1].start):
        return None  # more likely a new clause than another entry
    name = INITIALS.sub(r"\1\2 ", message.said[words[0].start : words[-1].end]).strip().lower()
    return name if 2 < len(name) <= 40 else None
