"""What a list's name says: "xmas", "Noël 2026" and "my Christmas list" are one occasion."""

import re
from dataclasses import dataclass
from datetime import date, timedelta

from data.text import plain, word_list
from data.vocabulary import occasion_in, term_in

GRACE = timedelta(days=60)  # after its date, a list is still the one that is meant


@dataclass(frozen=True)
class Occasion:
    words: str  # less the year and "my list"
    known: str | None  # in English
    year: int | None

    @classmethod
    def named(cls, name: str) -> "Occasion":
        year = re.search(r"\b20\d\d\b", name)
        filler = word_list("lists")["filler"]
        words = " ".join(
            word for word in name.split() if plain(word) not in filler and not (year and word == year[0])
        )
        return cls(words, occasion_in(words), int(year[0]) if year else None)

    @staticmethod
    def is_long_over(day: date | None, today: date) -> bool:
        return bool(day and day + GRACE < today)

    def covers(self, name: str, day: date | None, today: date) -> bool:
        other = Occasion.named(name)
        is_same = plain(self.words) == plain(other.words) or (
            self._is_only(self.known) and other._is_only(self.known)
        )
        year = other.year or (day and day.year)
        return is_same and (self.year == year if self.year and year else not self.is_long_over(day, today))

    def day(self, today: date) -> date | None:
        """Of a feast that has one date."""
        if not (fixed := word_list("lists")["dates"].get(self.known or "")):
            return None
        this_year = date.fromisoformat(f"{self.year or today.year}-{fixed}")
        return this_year if self.year or this_year >= today else this_year.replace(year=today.year + 1)

    def title(self, day: date | None, language: str) -> str:
        words = term_in(language, self.known) if self.known and self._is_only(self.known) else self.words
        year = self.year or (day and day.year)
        return f"{words[:1].upper()}{words[1:]} {year or ''}".strip()

    def _is_only(self, known: str | None) -> bool:
        """ "Office Christmas" is a list of its own."""
        return bool(known) and occasion_in(self.words, whole=True) == known
