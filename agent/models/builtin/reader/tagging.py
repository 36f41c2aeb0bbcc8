"""Marks the words that name a like or an exclusion. It is learnt, with the rules' view as a clue."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from agent.models.builtin.learned.linear import model, softmax
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.stances import list_items
from data.vocabulary import singular

TOKEN = re.compile(r"[^\W_]+|[.,!?;:\"()\n]")
STOPS = ".!?;\n"
REACH = 12  # words on each side


class Tagged(NamedTuple):
    start: int
    end: int
    like: float
    avoid: float


@lru_cache(maxsize=64)
def tag(message: Message) -> list[Tagged]:
    tagger, tagged = model("tagger"), []
    for word, features in words_with_features(message):
        odds = dict(zip(tagger.labels, softmax(tagger.scores(features)).tolist(), strict=True))
        tagged.append(Tagged(*word.span(), odds["like"], odds["avoid"]))
    return tagged


def words_with_features(message: Message) -> Iterator[tuple[re.Match[str], list[str]]]:
    words = list(TOKEN.finditer(message.text))
    pieces = [(piece, item) for item in list_items(message, "", True) for piece in item.pieces]
    starts = [piece.start for piece, _ in pieces]
    kinds, stances = [], []
    for word in words:
        piece, item = pieces[bisect(starts, word.start()) - 1] if pieces else (None, None)
        is_inside = piece and piece.start <= word.start() < piece.end
        kinds.append(piece.kind if piece and is_inside else "cue")
        stances.append(item.stance if item and is_inside else "none")
    # Neighbours that name things stand as one, so that what is learnt of a list's frame holds for any list.
    said = ["0" if word[0].isdigit() else singular(word[0]) for word in words]
    frame = ["N" if kind in ("thing", "interest") else word for word, kind in zip(said, kinds, strict=True)]
    for at, word in enumerate(words):
        if word[0].isalnum():
            own = [f"is:{said[at]}", f"ends:{said[at][-3:]}", f"rules:{stances[at]}", f"kind:{kinds[at]}"]
            own += [f"rules:{stances[at]}:{kinds[at]}", f"capital:{message.said[word.start()].isupper()}"]
            left, right = frame[max(0, at - REACH) : at][::-1], frame[at + 1 : at + 1 + REACH]
            yield word, [*own, *_side("left", left), *_side("right", right)]


def _side(side: str, words: list[str]) -> Iterator[str]:
    """Nearest first."""
    words = [*words, "$", "$"]
    yield from (f"{side}1:{words[0]}", f"{side}2:{words[1]}", f"{side}12:{words[0]} {words[1]}")
    reach = side
    for place, word in enumerate(words[:-2]):
        reach = f"{side}-far" if word in STOPS or word in ("but", "mais") else reach
        yield f"{reach}:{word}"
        if reach == side:
            yield f"{side}:{word} {words[place + 1]}"
