"""Interests and exclusions.

A cue sets a stance ("loves", "no", "already has") that holds for the list after it, until the clause
ends. A few cues look back instead ("is out", "so not that").
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile

from tools.reader.message import Message
from tools.reader.pieces import Piece, cut
from tools.reader.words import cue, load

STANCES = ("likes", "does", "wants", "avoids", "owns", "has", "denies", "aside")
NEGATIVE = ("avoids", "owns", "denies")
OPEN = ("likes", "does", "avoids", "owns")  # plain enough to trust with words we do not know
CONTENT = ("interest", "thing", "word", "gear")
LONGEST_NAME = 4  # words


@dataclass
class _Item:
    """One entry of a list."""

    stance: str
    sentence: int
    first: bool = False  # straight after its cue
    pieces: list[Piece] = field(default_factory=list)


def read_tastes(message: Message, asked: bool, for_other: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The interests and the exclusions, in the order said."""
    liked: dict[str, bool] = {}
    for item in _items(message, "likes" if asked else "", for_other):
        for name, is_liked in _verdicts(message, item, [name for name in liked if liked[name]]):
            if not is_liked or (item.stance == "likes" and item.first) or name not in liked:
                liked[name] = is_liked  # a passing mention does not undo an exclusion
    return tuple(name for name in liked if liked[name]), tuple(name for name in liked if not liked[name])


def _items(message: Message, default: str, for_other: bool) -> list[_Item]:
    items = [_Item(default, 0)]
    for piece in cut(message):
        item, kind = items[-1], piece.kind
        if kind == "i_like":
            kind = "aside" if for_other else "likes"
        elif kind == "except":
            kind = "likes" if item.stance in NEGATIVE else "avoids"
        elif kind in ("likes", "does", "wants", "has") and item.stance in NEGATIVE and _is_bare(item):
            kind = "denies" if kind == "has" else "avoids"  # "doesn't really like"
        if kind in STANCES:
            items.append(_Item(kind, item.sentence, first=True))
        elif kind == "comma":
            items.append(_Item(item.stance, item.sentence))
        elif kind in ("stop", "clause", "idiom"):
            items.append(_Item(default, item.sentence + (kind == "stop")))
        elif kind == "taboo":
            items += [_Item("denies", item.sentence, pieces=[piece]), _Item("", item.sentence)]
        elif kind in ("is_out", "is_loved", "those"):
            _look_back(items, kind)
            items.append(_Item(default, item.sentence))
        else:
            item.pieces.append(piece)
    for _, sentence in groupby(items, lambda item: item.sentence):
        _guess_stances(message, list(sentence))
    return items


def _is_bare(item: _Item) -> bool:
    return item.first and all(piece.kind == "filler" for piece in item.pieces)


def _is_plain(item: _Item) -> bool:
    """A name with no cue and no grammar around it."""
    kinds = {piece.kind for piece in item.pieces}
    return not item.stance and bool(kinds - {"filler"}) and kinds <= {*CONTENT, "filler"}


def _look_back(items: list[_Item], kind: str) -> None:
    last = items[-1]
    if kind == "is_loved":
        if not (last.first and last.stance in NEGATIVE):  # "not a golf fan"
            last.stance = "likes"
        return
    recent = [item for item in items[-8:] if any(piece.kind in CONTENT for piece in item.pieces)]
    if not recent or recent[-1].stance == "aside" or last.sentence - recent[-1].sentence > (kind == "those"):
        return
    target, *earlier = (item for item in reversed(recent) if item.sentence == recent[-1].sentence)
    target.first = not any(piece.name for piece in target.pieces)
    for item in [target, *takewhile(_is_plain, earlier)]:  # "mugs and soap are out"
        item.stance = "avoids"


def _guess_stances(message: Message, sentence: list[_Item]) -> None:
    """With no cue, a bare list around a hobby is of interests, and a product in a complaint is unwanted."""
    items = [item for item in sentence if item.pieces]
    in_list = len(items) > 1 and all(map(_is_plain, items)) and any(map(_ends_in_hobby, items))
    for item in items:
        start, end = item.pieces[0].start, items[-1].pieces[-1].end
        if in_list and _is_plain(item):
            item.stance = "does"
        elif not item.stance and cue(message.languages, "complaint").search(message.text, start, end + 1):
            item.stance = "has"
        else:
            in_list = not item.stance and _ends_in_hobby(item)


def _ends_in_hobby(item: _Item) -> bool:
    return item.pieces[-1].kind == "interest" and not item.pieces[-1].needs_cue


def _verdicts(message: Message, item: _Item, interests: list[str]) -> Iterator[tuple[str, bool]]:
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
        if piece.kind == "taboo":
            yield from ((name, False) for name in piece.name.split(", "))
        elif negative or (item.stance == "has" and piece.kind == "thing"):
            yield piece.name, False
        elif not piece.needs_cue or item.stance in (*OPEN, "wants"):
            yield load("en/terms")["liked_as"].get(piece.name, piece.name), True


def _name_as_said(message: Message, item: _Item, run: list[Piece]) -> str | None:
    """The words themselves, where they say more than the lists do: "axolotls", "old maps"."""
    words = [piece for piece in run if piece.kind != "gear"]
    unknown = [piece for piece in words if piece.kind == "word"]
    if item.stance not in OPEN or not unknown or len(words) > LONGEST_NAME:
        return None
    if any(piece.kind not in ("filler", "number") for piece in item.pieces if piece.start < run[0].start):
        return None
    if len(unknown) < len(words) and message.language == "fr":
        return None  # better half of it in English than all of it in French
    if not item.first and any(piece.kind != "filler" for piece in item.pieces if piece.start > run[-1].start):
        return None  # more likely a new clause than another entry
    name = message.said[words[0].start : words[-1].end].lower()
    return name if 2 < len(name) <= 40 else None
