"""Whether the shopper's own words stand behind what a model writes down."""

import re
import unicodedata
from decimal import Decimal

from data.numerals import numbers
from data.text import stems
from tools.contract import Refusal
from tools.shopping.brief import Origin
from tools.shopping.state import Shopping

PASSAGES = re.compile(r"…|\.\.\.|[;|\n]| / ")
EDGE = r"(?!(?<=[a-z])[a-z]|(?<=\d)\d)"  # "5" is not in "50"
PLAIN_MARKS = str.maketrans("’‘“”«»–—", '\'\'""""--')


class Evidence:
    """`since` is always a number of messages: only those after it count."""

    def __init__(self, shopping: Shopping, quote: str | None = None, trusted: bool = False) -> None:
        """A button is `trusted`, as it is the shopper's own doing."""
        self.shopping, self.quote, self.trusted = shopping, quote or "", trusted
        self._said = [said.text for said in shopping.said]
        self._quoted_in = 0  # the latest message that it quotes, counted from 1
        if quote and not trusted:
            places = [self._find(quote)]
            places = (
                places if places[0] else [self._find(part) for part in PASSAGES.split(quote) if stems(part)]
            )
            if not (places and all(places)):
                why = f"The shopper never wrote {quote[:200]!r}, so nothing was changed."
                raise Refusal(f"{why} Copy their words exactly, with … between passages.", "said")
            self._quoted_in = max(places)

    def quotes(self, since: int = 0) -> bool:
        return self.trusted or self._quoted_in > since

    def for_figure(self, figure: Decimal | int, since: int = 0) -> Origin | None:
        """None where there is no evidence for it."""
        if self.trusted:
            return "said" if self.quote else "edited"
        if self.quotes(since):
            return "said" if _holds(self.quote, figure) else "derived"
        return "said" if any(_holds(text, figure) for text in self._said[since:]) else None

    def for_words(self, phrase: str) -> Origin:
        if self.trusted:
            return "said" if self.quote else "edited"
        return "said" if self.quote or self.mentions([phrase]) else "assumed"

    def mentions(self, phrases: list[str], since: int = 0) -> bool:
        return any(stems(phrase) & stems(text) for text in self._said[since:] for phrase in phrases)

    def currency_of(self, figure: Decimal) -> str | None:
        written = (number for text in (self.quote, *reversed(self._said)) for number in numbers(text))
        return next((n.currency for n in written if n.currency and n.value == figure), None) or next(
            (number.currency for number in numbers(self.quote) if number.currency), None
        )

    def _find(self, passage: str) -> int:
        wanted = "".join(_plain(passage).split()).strip("\"'.,!?。")
        pattern = EDGE + r"\s*".join(map(re.escape, wanted)) + EDGE
        places = (
            place
            for place in range(len(self._said), 0, -1)
            if re.search(pattern, _plain(self._said[place - 1]))
        )
        return next(places, 0) if wanted else 0


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().translate(PLAIN_MARKS)


def _holds(text: str, figure: Decimal | int) -> bool:
    return any(number.value == figure for number in numbers(text))
