"""Finds numbers, in digits or words, and the currency written beside them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import pairwise

from babel import Locale
from babel.numbers import get_territory_currencies
from price_parser.parser import parse_number
from text_to_num import Token, find_numbers  # type: ignore[import-untyped]

from data.vocabulary import BOTH, EDGE, cue, fold, load

DIGITS = re.compile(
    r"""(?: [1-9]\d{0,2} (?:[,.']\d{3}){1,4} (?!\d)        # 1,200
          | [1-9] \ \d{3} (?=[,.]\d\d|\ ?[€$]|\ eur)       # 1 299 €, but "dad 60 100€" is two numbers
          | (?:^|(?<=budget\ )|(?<=\bde\ )|(?<=\ba\ )) [1-9]\d \ \d{3} (?=\ €|\ eur)
          | [1-9]\d{0,2} (?:\ 000){1,3} (?!\d)             # 15 000
          | \d{1,15}
        ) (?:[.,]\d\d?(?!\d))?""",
    re.VERBOSE | re.ASCII,
)
GROUPING = re.compile(r"(?<=\d)[\u00a0\u2009\u202f](?=\d{3}(?!\d))")  # a no-break space inside a number
RANGE = re.compile(r" ?(?:-+|~|to) ?")
CENTS = re.compile(r"€(\d\d)(?![\d€])")  # "25€50"

Span = tuple[int, int, Decimal]


@dataclass(frozen=True)
class Number:
    value: Decimal
    currency: str | None
    start: int
    end: int
    or_else: tuple[str, ...] = ()  # what else its mark may stand for


@dataclass
class _Word(Token):  # type: ignore[misc]
    """A token as text2num wants it."""

    word: str

    def text(self) -> str:
        return self.word


@cache
def _currencies() -> tuple[dict[str, str], re.Pattern[str], re.Pattern[str]]:
    """Each mark's ISO code, and the patterns for a mark before and after an amount."""
    table = load("currencies")
    in_use = {code for country in Locale("en").territories for code in get_territory_currencies(str(country))}
    signs = {code.lower(): code for code in in_use}
    signs |= {mark: code for code, marks in table["signs"].items() for mark in marks}
    codes = signs | {mark: code for code, marks in table["names"].items() for mark in marks}
    before, after = ("|".join(map(re.escape, sorted(each, key=len, reverse=True))) for each in (signs, codes))
    return (
        codes,
        re.compile(rf"{EDGE}({before}) ?$"),
        re.compile(rf"(?:[ -]?ish|\+)?[ -]?(?:d'|de )?({after}){EDGE}(?!\d|(?<=\be)-|(?<=\bus)-)"),
    )


def _in_digits(text: str) -> Iterator[Span]:
    for match in DIGITS.finditer(text):
        value, end = parse_number(match[0].replace("'", "")) or Decimal(0), match.end()
        if cue(BOTH, "thousands").match(text, end):
            value, end = Decimal(int(value * 1000)), end + (text[end] == "k")
        yield match.start(), end, value


def _in_words(text: str) -> Iterator[Span]:
    for language in BOTH:
        for run in cue((language,), "numerals").finditer(text):
            if cue((language,), "false_numeral").match(text, run.start()):
                continue
            words = list(re.finditer(r"[a-z]+", run[0]))
            for found in find_numbers([_Word(word[0]) for word in words], language, 0):
                first = 0 if words[0][0] == "a" else found.start  # "a hundred"
                start, end = words[first].start(), words[found.end - 1].end()
                yield run.start() + start, run.start() + end, Decimal(int(found.value))
    rough = load("en/terms")["rough_numbers"] | load("fr/terms")["rough_numbers"]
    for match in re.finditer(rf"\b(?:{'|'.join(rough)})\b", text):
        yield match.start(), match.end(), Decimal(rough[match[0]])


def numbers(text: str) -> list[Number]:
    """Every number in the text, in order. The offsets leave out the currency."""
    typed, text = text, fold(GROUPING.sub("'", text))
    codes, before, after = _currencies()
    found: list[Number] = []
    taken = 0  # a sign serves one amount: in "50€ 30 ans" it is not the 30's
    for start, end, value in sorted([*_in_digits(text), *_in_words(text)], key=lambda at: (at[0], -at[1])):
        if found and start < found[-1].end:
            continue
        sign = _unless_a_word(before.search(text, max(taken, start - 5), start), typed)
        if not sign and (cents := CENTS.match(text, end)):
            found.append(Number(value + Decimal(cents[1]) / 100, "EUR", start, cents.end()))
            continue
        name = _unless_a_word(after.match(text, end), typed)
        marks = [codes[mark[1]] for mark in (sign, name) if mark]
        slang = codes.get(text[start:end])  # "a tenner"
        currency = min(marks, key=lambda code: code == "USD", default=slang)  # "$50 CAD" is Canadian
        taken = name.end() if name else end
        or_else = _sharing(frozenset(mark[1] for mark in (sign, name) if mark))
        found.append(Number(value, currency, start, end, or_else))
    return _complete_ranges(text, found)


def as_meant(named: str, in_hand: str | None, text: str) -> str:
    """ "$30" is Canadian where the budget was, unless the text says which dollars."""
    marked = [number for number in numbers(text) if number.currency == named]
    return in_hand if in_hand and marked and all(in_hand in each.or_else for each in marked) else named


@cache
def _sharing(marks: frozenset[str]) -> tuple[str, ...]:
    shared = load("currencies")["shared"]
    return tuple(code for words in shared for code in shared[words] if marks and marks <= {*words.split()})


def _unless_a_word(mark: re.Match[str] | None, typed: str) -> re.Match[str] | None:
    """ "500 MAD" is money; "he's 6, mad on trains" is not, even when shouted."""
    is_word = mark and mark[1] in load("currencies")["also_words"]
    return (
        None if mark and is_word and (typed.isupper() or not typed[slice(*mark.span(1))].isupper()) else mark
    )


def _complete_ranges(text: str, found: list[Number]) -> list[Number]:
    """In "50-100 bucks" both ends are money, and "3-400" starts at 300."""
    for index, (low, high) in enumerate(pairwise(found)):
        gap = text[low.end : high.start]
        between = gap in (" and ", " et ") and text.endswith(("between ", "entre "), 0, low.start)
        loose = gap in (" a ", " or ", " ou ") and high.currency
        if low.value < high.value and (RANGE.fullmatch(gap) or between or loose):
            short = (
                low.value < 10 and high.value % 100 == 0 and low.value * 100 < high.value <= low.value * 200
            )
            marked = high if high.currency else low
            value = low.value * (100 if short else 1)
            found[index] = replace(low, value=value, currency=marked.currency, or_else=marked.or_else)
            found[index + 1] = replace(high, currency=marked.currency, or_else=marked.or_else)
    return found
