"""Splits a message into list entries, each with the stance taken on it.

A cue sets a stance ("loves", "no", "already has") that holds for the list after it, until the clause
ends. A few cues look back instead ("is out", "so not that").
"""

from dataclasses import dataclass, field
from itertools import groupby, takewhile

from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.pieces import Piece, cut
from data.vocabulary import load

STANCES = ("likes", "does", "wants", "avoids", "owns", "has", "denies", "aside")
NEGATIVE = ("avoids", "owns", "denies")
CONTENT = ("interest", "thing", "word", "gear")


@dataclass
class Item:
    """One entry of a list."""

    stance: str
    sentence: int
    first: bool = False  # straight after its cue
    joined: bool = False  # to the entry before, by a comma or an "and"
    pieces: list[Piece] = field(default_factory=list)


def list_items(message: Message, default: str, for_other: bool) -> list[Item]:
    """`default` is the stance with no cue; in a gift `for_other`, what "I" like is beside the point."""
    items = [Item(default, 0)]
    for piece in cut(message):
        item, kind = items[-1], piece.kind
        if kind == "i_like":
            kind = "aside" if for_other else "likes"
        elif kind == "except":
            opens = not item.stance and not item.pieces  # "Apart from golf, he has no hobbies"
            kind = "likes" if opens or item.stance in NEGATIVE else "avoids"
        elif kind in ("likes", "does", "wants", "has") and _is_negated(message, item, piece):
            kind = "denies" if kind == "has" else "avoids"
        if kind in STANCES:
            items.append(Item(kind, item.sentence, first=True))
        elif kind == "comma":
            items.append(Item(item.stance, item.sentence, joined=True))
        elif kind in ("stop", "clause", "idiom"):
            items.append(Item(default, item.sentence + (kind == "stop")))
        elif kind == "taboo":
            items += [Item("denies", item.sentence, pieces=[piece]), Item("", item.sentence)]
        elif kind in ("is_out", "is_loved", "those", "has_those"):
            _look_back(items, kind)
            items.append(Item(default, item.sentence))
        else:
            item.pieces.append(piece)
    is_portrait = any(item.stance in ("likes", "does") for item in items) and not default
    for _, group in groupby(items, lambda item: item.sentence):
        sentence = list(group)
        _guess_stances(message, sentence)
        _guess_products(message, sentence, is_portrait)
    return items


def _is_negated(message: Message, item: Item, verb: Piece) -> bool:
    """As in "doesn't really like", and "doesn't swim or play"."""
    follows_cue = item.first and all(piece.kind == "filler" for piece in item.pieces)
    return item.stance in NEGATIVE and (follows_cue or message.before(verb.start, "either"))


def _is_plain(item: Item) -> bool:
    """A name with no cue and no grammar around it."""
    kinds = {piece.kind for piece in item.pieces}
    return not item.stance and bool(kinds - {"filler"}) and kinds <= {*CONTENT, "filler"}


def _look_back(items: list[Item], kind: str) -> None:
    last = items[-1]
    if kind == "is_loved":
        if not (last.first and last.stance in NEGATIVE):  # "not a golf fan"
            last.stance = "likes"
        return
    if kind == "is_out" and not (last.pieces and last.pieces[-1].kind in (*CONTENT, "filler")):
        return  # said of a person, not a gift
    recent = [item for item in items[-8:] if any(piece.kind in CONTENT for piece in item.pieces)]
    if not recent or recent[-1].stance == "aside" or last.sentence - recent[-1].sentence > 1:
        return
    target, *earlier = (item for item in reversed(recent) if item.sentence == recent[-1].sentence)
    too_far = kind == "is_out" and target.sentence < last.sentence
    if target.stance in ("likes", "does") and (kind == "has_those" or too_far):
        return  # "collects vinyl and has loads"
    target.first = not any(piece.name for piece in target.pieces)
    for item in [target, *takewhile(_is_plain, earlier)]:  # "mugs and soap are out"
        item.stance = "avoids"


def _guess_stances(message: Message, sentence: list[Item]) -> None:
    """With no cue, a bare list around a hobby is of interests, and a product in a complaint is unwanted."""
    items = [item for item in sentence if item.pieces]
    in_list = len(items) > 1 and all(map(_is_plain, items)) and any(map(_ends_in_hobby, items))
    for item in items:
        start, end = item.pieces[0].start, items[-1].pieces[-1].end
        if in_list and _is_plain(item):
            item.stance = "does"
        elif not item.stance and message.within(start, end + 1, "complaint"):
            item.stance = "has"
        else:
            in_list = not item.stance and _ends_in_hobby(item)


def _guess_products(message: Message, sentence: list[Item], is_portrait: bool) -> None:
    """Beside a portrait of what someone loves, a product named in a cold sentence is unwanted."""
    goods = set(load("en/terms")["goods"]["names"])
    for entries in _lists(sentence):
        start, end = entries[0].pieces[0].start, entries[-1].pieces[-1].end
        whole = message.sentence_around(start)
        has_product = any(piece.kind == "thing" for item in entries for piece in item.pieces)
        is_cold = message.within(*(whole if has_product else (start, end)), "coldness")
        is_unwanted = is_portrait and is_cold and not message.within(*whole, "warmth")
        for item in entries:
            hobbies = {piece.name for piece in item.pieces if piece.kind == "interest"}
            if is_unwanted and not item.stance and hobbies <= goods:
                item.stance = "denies"
            elif item.stance == "has" and has_product and not hobbies and _is_brand(message, item):
                item.stance = "owns"


def _lists(sentence: list[Item]) -> list[list[Item]]:
    lists: list[list[Item]] = []
    for item in sentence:
        if not item.joined:
            lists.append([])
        if item.pieces:
            lists[-1].append(item)
    return [entries for entries in lists if entries]


def _is_brand(message: Message, item: Item) -> bool:
    return any(piece.kind == "word" and message.said[piece.start].isupper() for piece in item.pieces)


def _ends_in_hobby(item: Item) -> bool:
    return item.pieces[-1].kind == "interest" and not item.pieces[-1].needs_cue
