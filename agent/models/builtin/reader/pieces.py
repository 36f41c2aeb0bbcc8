"""Cuts a message into cues, known terms and unknown words, for the tastes to be read from."""

import re
from typing import NamedTuple

from agent.models.builtin.reader.message import Message
from data.catalog.fandoms import interests_in
from data.vocabulary import load

# Each is a pattern in cues.toml. Where two match the same words, the first wins.
CUES = (
    *("idiom", "aside", "i_like", "has_those", "those", "is_out", "is_loved", "likes", "does", "avoids"),
    *("owns", "has", "wants", "denies", "except", "stop", "clause", "comma", "gear", "choice"),
)
SMALL_WORDS = ("filler", "link")
UNKNOWN = re.compile(r"[^\W_]+(?:[-&.][^\W_]+|(?<=\w\w)(?<!qu)'(?!s\b|ve\b)[^\W_]+)*")
# Such as "Pink Floyd", when not at the start of a sentence.
NAME_WORD = r"(?:O['’]|Ma?c)?[A-Z][a-z]+\b"
TITLE = re.compile(rf"(?<=[a-z,:] ){NAME_WORD}(?: (?:(?:of the|of|the|de|du|des) )?{NAME_WORD}){{1,3}}")


class Piece(NamedTuple):
    start: int
    end: int
    kind: str  # a cue's name, or interest, thing, taboo, number or word
    name: str = ""
    needs_cue: bool = False


def cut(message: Message) -> list[Piece]:
    """From left to right, the longest piece that starts at each place."""
    languages = ("fr", "en") if message.language == "fr" else message.languages
    found = [Piece(*match.span(), kind) for kind in CUES for match in message.find(kind)]
    for name, taboo in load("en/terms")["taboos"].items():
        found += [Piece(*match.span(), "taboo", taboo) for match in message.find(name)]
    found += [Piece(*match.span(), kind) for kind in SMALL_WORDS for match in message.find(kind)]
    found += [Piece(start, end, "interest", name) for start, end, name in interests_in(message.said)]
    for table, kind in (("things", "thing"), ("interests", "interest"), ("travel", "interest")):
        found += [
            Piece(each.start, each.end, kind, each.name, each.needs_cue or kind == "thing")
            for each in message.mentions(table, languages)
        ]
    for table in ("relations", "occasions", "professions", "days"):
        found += [Piece(each.start, each.end, "link") for each in message.mentions(table)]
    found += [Piece(number.start, number.end, "number") for number in message.numbers]
    found += [Piece(*match.span(), "word") for match in UNKNOWN.finditer(message.text)]
    grammar = {at.start for at in found if at.kind in (*CUES, "link") and message.said[at.start].isupper()}
    titles = (match.span() for match in TITLE.finditer(message.said))
    found += [Piece(*span, "word") for span in titles if grammar.isdisjoint(range(*span))]
    pieces: list[Piece] = []
    for piece in sorted(found, key=lambda each: (each.start, -each.end)):
        if not pieces or piece.start >= pieces[-1].end:
            pieces.append(piece)
    return pieces
