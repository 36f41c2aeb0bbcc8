"""A message made ready for the rules, and the questions they all ask of it."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from agent.models.builtin.learned.language import detect
from agent.models.builtin.reader.dates import not_quantities
from agent.models.builtin.reader.spelling import respell
from data.numerals import GROUPING, numbers
from data.vocabulary import BOTH, WORD, Languages, cue, fold, phrases, singular

LONGEST_PHRASE = 5
GAP = re.compile(r"[ :=]*")


class Mention(NamedTuple):
    start: int
    end: int
    name: str
    needs_cue: bool


class Message:
    def __init__(self, text: str, as_typed: bool = False) -> None:
        """`as_typed` mends nothing, so that offsets hold for the text that was given."""
        self.language = detect(text)
        self.languages: Languages = tuple(each for each in BOTH if each == self.language) or BOTH
        self.said = text if as_typed else _mended(text, self.languages)
        self.text = fold(self.said)
        others = list(not_quantities(self.text))
        self.numbers = [
            number
            for number in numbers(self.said)
            if number.currency or not any(start <= number.start < end for start, end in others)
        ]
        self._words = list(WORD.finditer(self.text))
        self._keys = [singular(word[0]) for word in self._words]
        self._cue_ends: dict[str, set[int]] = {}

    def find(self, name: str) -> Iterator[re.Match[str]]:
        return cue(self.languages, name).finditer(self.text)

    def has(self, name: str) -> bool:
        return any(self.find(name))

    def before(self, position: int, name: str) -> bool:
        """Whether the cue comes just before this position."""
        if name not in self._cue_ends:
            self._cue_ends[name] = {self._skip_gap(match.end()) for match in self.find(name)}
        return position in self._cue_ends[name]

    def after(self, position: int, name: str) -> bool:
        """Whether the cue comes just after this position."""
        pattern = cue(self.languages, name)
        return any(pattern.match(self.text, start) for start in {position, self._skip_gap(position)})

    def spans(self, start: int, end: int, name: str) -> bool:
        """Whether the cue is all there is between these positions."""
        return bool(cue(self.languages, name).fullmatch(self.text, start, end))

    def within(self, start: int, end: int, name: str) -> bool:
        """Whether the cue is anywhere between these positions."""
        return bool(cue(self.languages, name).search(self.text, start, end))

    def sentence_around(self, position: int) -> tuple[int, int]:
        ends = [0, *(stop.end() for stop in self.find("stop")), len(self.text)]
        return max(end for end in ends if end <= position), min(end for end in ends if end > position)

    def mentions(self, table: str, languages: Languages | None = None) -> list[Mention]:
        """The table's phrases in the message: the longest at each place, with no overlaps."""
        known = phrases(languages or self.languages, table)
        found: list[Mention] = []
        for first, word in enumerate(self._words):
            if found and word.start() < found[-1].end:
                continue
            for last in reversed(range(first, min(first + LONGEST_PHRASE, len(self._words)))):
                entry = known.get(tuple(self._keys[first : last + 1]))
                end = self._words[last].end()
                if entry and not re.search(r"[,;!?(\n]|\w\w\. ", self.text[word.start() : end]):
                    found.append(Mention(word.start(), end, *entry))
                    break
        return found

    def _skip_gap(self, position: int) -> int:
        gap = GAP.match(self.text, position)
        return gap.end() if gap else position


def _mended(text: str, languages: Languages) -> str:
    text = unicodedata.normalize("NFC", text).replace("œ", "oe").replace("Œ", "Oe")
    text = re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", GROUPING.sub("'", text)).strip()
    text = respell(text, languages)
    note = cue(languages, "gift_note").search(fold(text))
    return text[: note.start()] if note else text  # what goes on the card is not about the brief
