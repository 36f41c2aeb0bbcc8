"""Which cards a message points at: "the second one", "the kettle", "the $40 one", "the cheapest"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rapidfuzz import fuzz

from agent.models.builtin.learned.sentences import CARD
from agent.models.builtin.scene import Json, Scene
from data.numerals import numbers
from data.text import mentions, stems, word_list
from data.vocabulary import fold

WORD = re.compile(r"[^\W_]+")
LONE_DIGIT = re.compile(
    r"(?<![\w$£€.,/-])[1-9](?![\w$£€%/-]|[.,]\d| ?(?:[$£€x]|of|years?|yrs?|yo|ans|days?|jours?)\b)"
)


@dataclass(frozen=True)
class Pointer:
    start: int
    end: int
    cards: tuple[Json, ...]  # none for "the ninth" of five
    by: str = "place"  # or "price", "name", or "word": one of a title's, which may be there by chance
    is_unclear: bool = False  # it means one of these


def pointers(text: str, scene: Scene) -> list[Pointer]:
    """In the order said. Of two that overlap, the longer."""
    text, cards = fold(text), scene.as_it_was
    if scene.earlier_cards and mentions(text, _words("earlier")):
        cards = scene.earlier_cards[-1 if mentions(text, _words("from_the_start")) else 0]
    known = list({card["id"]: card for each in (*scene.earlier_cards[::-1], cards) for card in each}.values())
    found = (
        [*_places(text, cards, scene), *_prices(text, cards), *_names(text, cards, known)] if cards else []
    )
    kept: list[Pointer] = []
    for pointer in sorted(found, key=lambda each: (each.by == "word", each.start - each.end)):
        if all(pointer.end <= other.start or other.end <= pointer.start for other in kept):
            kept.append(pointer)
    return sorted(kept, key=lambda each: each.start)


def lone_digits(text: str, cards: list[Json]) -> list[Pointer]:
    """ "1 and 3" are cards only in a message that is known to be about cards."""
    return [_at(digit, cards, [int(digit[0]) - 1]) for digit in LONE_DIGIT.finditer(text)]


def masked(text: str, found: list[Pointer]) -> str:
    for pointer in reversed(found):
        text = f"{text[: pointer.start]}{CARD}{text[pointer.end :]}"
    return text


def places_in(text: str) -> list[tuple[re.Match[str], str | int]]:
    """Each phrase that names a place, with its index or its name in pointing.toml. None overlaps another."""
    named: dict[str | int, list[str]] = _words("places") | dict(enumerate(_words("ordinals")))
    found = [
        (match, name)
        for name, phrases in named.items()
        for match in _any_of(*phrases).finditer(text)
        if not _ends_with(text[: match.start()], "possessives")
        if not _any_of(*_words("not_a_card")).match(text[match.end() :].lstrip(" -"))
    ]
    leads = "|".join(re.escape(fold(each)) for each in _words("numbered"))
    numbered = rf"(?<![a-z])(?:{leads}) ?([1-9])(?![\w/]|[.,]\d| ?(?:[$£€]|eur|ans|years?))"
    found += [(match, int(match[1]) - 1) for match in re.finditer(numbered, text)]
    kept: list[tuple[re.Match[str], str | int]] = []
    for match, name in sorted(found, key=lambda each: (each[0].start(), -each[0].end())):
        kept += [(match, name)] * (not kept or kept[-1][0].end() <= match.start())
    return kept


def _places(text: str, cards: list[Json], scene: Scene) -> Iterator[Pointer]:
    by_price, focus = sorted(cards, key=lambda card: scene.price(card).minor), scene.in_focus
    meant = {
        **{"first_two": cards[:2], "first_three": cards[:3], "last_two": cards[-2:]},
        **{"next_to_last": cards[-2:-1], "last": cards[-1:], "former": focus[:1], "latter": focus[-1:]},
        **{"cheapest": by_price[:1], "dearest": by_price[-1:], "two_cheapest": by_price[:2]},
    }
    compared = [card for card in by_price if card in focus] if len(focus) > 1 else by_price
    meant |= {"cheaper": compared[:1], "dearer": compared[-1:]}
    for match, name in places_in(text):
        chosen = cards[name : name + 1] if isinstance(name, int) else meant[name]
        yield Pointer(*match.span(), tuple(chosen), "price" if name in ("cheapest", "dearest") else "place")


def _prices(text: str, cards: list[Json]) -> Iterator[Pointer]:
    for number in numbers(text):
        lead = re.search(
            r"(?:\bthe|\bthat|one (?:for|at)|(?:celui|celle|truc|idee) a) [$£€]?$", text[: number.start]
        )
        costing = [c for c in cards if any(abs(n.value - number.value) < 1 for n in numbers(c["price"]))]
        if lead and costing and (number.currency or number.value > 9):
            yield Pointer(number.start, number.end, tuple(costing), is_unclear=len(costing) > 1)


def _names(text: str, on_show: list[Json], known: list[Json]) -> Iterator[Pointer]:
    """For each run of words from a title, the cards that fit it best. Those on show come first."""
    words = list(WORD.finditer(text))
    runs: dict[tuple[int, int], list[tuple[tuple[int, bool, bool], Json]]] = {}
    for card in known:
        for title in dict.fromkeys([card["title"], str(card.get("in_english", card["title"]))]):
            for span, count in _runs(words, title):
                fit = (count, card in on_show, _is_head(text[span[0] : span[1]], title))
                runs.setdefault(span, []).append((fit, card))
    for (start, end), fitting in runs.items():
        best = max(fit for fit, _ in fitting)
        cards = tuple({card["id"]: card for fit, card in fitting if fit == best}.values())
        noun = _any_of(*_words("nouns")).match(text, end + 1)
        is_name = best[0] > 1 or noun or _ends_with(text[:start], "determiners")
        if is_name or best[1]:
            pointer = Pointer(start, end, cards, "name" if is_name else "word", len(cards) > 1)
            yield replace(pointer, end=noun.end()) if noun else pointer


def _runs(words: list[re.Match[str]], title: str) -> Iterator[tuple[tuple[int, int], int]]:
    """Where each stands, and how many of its words are more than filler. A typo is allowed for."""
    own, small, filler = stems(title), set(WORD.findall(fold(title))), stems(_words("filler"))
    run: list[re.Match[str]] = []
    for word in (*words, None):
        stem = next(iter(stems(word[0]) - filler), "") if word and not word[0].isdigit() else ""
        if word and (stem in own or (len(stem) > 4 and any(fuzz.ratio(stem, each) > 84 for each in own))):
            run.append(word)
        elif run and not (word and word[0] in small):
            yield (run[0].start(), run[-1].end()), len(run)
            run = []


def _is_head(said: str, title: str) -> bool:
    """ "The book" is the birdwatching book before it is the book light."""
    head = re.split(r" (?:for|with|of|in|from|on|about|de|du|des|en|a|pour|avec) |,", fold(title))[0].split()
    return bool(stems(said) & stems(head[-1]))


def _at(match: re.Match[str], cards: list[Json], places: list[int]) -> Pointer:
    return Pointer(*match.span(), tuple(cards[place] for place in places if place < len(cards)))


def _ends_with(text: str, name: str) -> bool:
    return any(re.search(rf"(?<![a-z]){re.escape(fold(each))} ?$", text[-12:]) for each in _words(name))


@cache
def _any_of(*phrases: str) -> re.Pattern[str]:
    longest_first = sorted(map(fold, phrases), key=len, reverse=True)
    return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")


def _words(name: str) -> Any:
    return word_list("pointing")[name]
