"""Cuts a message where each part is surer of its own act than the whole is."""

import math
import re
from functools import lru_cache
from itertools import pairwise

from agent.models.builtin.learned.acts import Odds, guess
from agent.models.builtin.learned.sentences import CARD

SENTENCE_END = re.compile(r"(?<!\bno)(?<!\bNo)[.!?…]+[\"”»]?\s+|\s*[;\n]\s*")
JOINT = re.compile(
    r",\s+|\s[-–—]\s|\s(?=(?:and|but|also|plus|so|then|et|mais|donc|puis|sinon|with a (?:note|card|message)|avec (?:le|un|ce)(?: petit)? mot|for (?:my|a)|pour (?:m\w\w?|une?))\s)",
    re.IGNORECASE,
)
QUOTED = re.compile(r"[\"“«]\s*([^\"”»]+?)\s*[\"”»]|(?<![\w])['‘](\w.*?)['’](?!\w)")
RANGE = re.compile(r"\d\S* (?:and|et) \S?\d")
LISTED = re.compile(r"(?: ones?)?(?:, ?|,? (?:and|et|or|ou|plus) )(?:the |l[ea] |l')?")
MOST_PIECES = 10
FOR_AN_ACT = 0.25  # what a part earns by asking for something, in log probability
ORDERING = ("choose", "add", "remove", "quantity")
Span = tuple[int, int]


def split(text: str, cards: list[Span]) -> list[Span]:
    """No cut falls inside a quotation, a range, a card's name or a list of cards."""
    whole = [*cards, *(found.span() for pattern in (QUOTED, RANGE) for found in pattern.finditer(text))]
    whole += [
        (one[0], other[1]) for one, other in pairwise(cards) if LISTED.fullmatch(text, one[1], other[0])
    ]

    def cuts(pattern: re.Pattern[str]) -> set[int]:
        found = (each.end() for each in pattern.finditer(text) if 0 < each.end() < len(text))
        return {at for at in found if not any(start < at < end for start, end in whole)}

    sentences = cuts(SENTENCE_END)
    inner = sentences | cuts(JOINT)
    points = [0, *sorted(inner if len(inner) < MOST_PIECES else sentences)[: 3 * MOST_PIECES], len(text)]
    pieces = []
    for start, end in pairwise(points):
        piece = text[start:end]
        for first, last in (card for card in reversed(cards) if start <= card[0] < end):
            piece = piece[: first - start] + CARD + piece[last - start :]
        pieces.append(piece)
    return [(points[first], points[last]) for first, last in _best(tuple(pieces))]


@lru_cache(maxsize=256)
def _best(pieces: tuple[str, ...]) -> tuple[Span, ...]:
    best: list[tuple[float, tuple[Span, ...]]] = [(0, ())]  # for the first so many pieces
    for end in range(1, len(pieces) + 1):
        starts = range(max(0, end - MOST_PIECES), end)
        merits = map(_merit, guess(["".join(pieces[start:end]) for start in starts]))
        best.append(
            max(
                (best[at][0] + merit, (*best[at][1], (at, end)))
                for at, merit in zip(starts, merits, strict=True)
            )
        )
    return best[-1][1]


def _merit(odds: Odds) -> float:
    act = max(odds, key=odds.__getitem__)
    for acts in (ORDERING, ("note/set", "note/write")):  # often said together, and neither may be lost
        if act in acts and (share := sum(odds[each] for each in acts)) > 0.7:
            return math.log(share) + 2 * FOR_AN_ACT
    return math.log(odds[act]) + FOR_AN_ACT * (act not in ("chatter", "yes", "no", "hello", "thanks"))
