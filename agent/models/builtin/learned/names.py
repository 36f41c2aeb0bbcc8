"""Marks personal names, and the words for a gift. Names are too many to learn, so it goes by what is around one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from agent.models.builtin.learned.linear import model, shipped, softmax
from agent.models.builtin.reader.message import Message
from agent.models.builtin.reader.tagging import TOKEN
from data.vocabulary import singular

Span = tuple[int, int]
INSIDE = (" ", "-", "'", "’")


@dataclass(frozen=True)
class Lexicon:
    ordinary: frozenset[str]  # words that the sentences use for something else than a name
    things: frozenset[str]  # words of gifts

    def kind(self, word: str) -> str:
        return "thing" if singular(word) in self.things else "ordinary" if word in self.ordinary else "rare"


@cache
def lexicon() -> Lexicon:
    return Lexicon(
        *(frozenset(shipped("names")[name].tobytes().decode().split()) for name in ("ordinary", "things"))
    )


def name_features(text: str, words_known: Lexicon) -> Iterator[tuple[re.Match[str], list[str]]]:
    message = Message(text, as_typed=True)
    words, people = list(TOKEN.finditer(message.text)), message.mentions("relations")
    said = [
        "R" if any(p.start <= w.start() < p.end for p in people) else "0" if w[0].isdigit() else w[0]
        for w in words
    ]
    kinds = [word if word in ("R", "0") or not word.isalnum() else words_known.kind(word) for word in said]
    frame = (
        ["^"] * 3
        + [kind if kind in ("thing", "rare") else word for word, kind in zip(said, kinds, strict=True)]
        + ["$"] * 3
    )
    for at, word in enumerate(words):
        if word[0].isalnum():
            near, kind = frame[at : at + 7], kinds[at]
            capital = f"{text[word.start()].isupper()}:{near[2] in '^.!?'}:{text.islower()}"
            own = [
                f"is:{said[at]}",
                f"kind:{kind}",
                f"{kind}:{capital}",
                f"{kind}:then:{message.text[word.end() : word.end() + 2]}",
            ]
            own += [f"{kind}:{place}:{each}" for place, each in enumerate(near) if place != 3]
            yield (
                word,
                [*own, f"l:{near[2]}", f"r:{near[4]}", f"ll:{near[1]} {near[2]}", f"lr:{near[2]} {near[4]}"],
            )


@lru_cache(maxsize=256)
def tagged(text: str, label: str, least: float = 0.5) -> tuple[Span, ...]:
    tagger, spans = model("names"), list[Span]()
    for word, features in name_features(text, lexicon()):
        if softmax(tagger.scores(features))[tagger.labels.index(label)] > least:
            goes_on = spans and text[spans[-1][1] : word.start()] in INSIDE
            spans[-1:] = [(spans[-1][0], word.end())] if goes_on else [*spans[-1:], word.span()]
    return tuple(spans)
