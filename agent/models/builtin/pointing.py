"""Which cards a message points at: "the second one", "the first two", "the kettle", "the cheapest"."""

import re
from decimal import Decimal

from rapidfuzz import fuzz

from agent.models.builtin.reader import numbers
from agent.models.builtin.scene import Json
from data.text import mentions, plain, stems, word_list

NUMBERED = re.compile(
    r"(?:#|\b(?:number|numero|no\.?|n°|option|gift|card|idea|le|la)\s*)(\d+)\b(?!\s*(?:€|e\b|eur|ans))"
)
THEIR_OWN = re.compile(
    r"\b(?:his|her|their|son|sa|leur) (?!the\b|l[ea]\b|num)[a-z]+"
)  # "his second marriage"
# Bare digits name cards at the end of a message, alone or after a word that takes cards.
LISTED = re.compile(
    r"(?:^|\b(?:compare\w*|between|entre|not|pas|rid of|remove|drop|numbers?|options?)\s+)"
    r"(\d(?:\s*(?:,|and|et|&|or|ou|vs|with)\s*\d)*)\W*(?:please)?$"
)


def by_position(text: str, cards: list[Json]) -> list[int]:
    """Places from 0. One may lie past the last card."""
    words, text = word_list("wishes")["positions"], plain(text)
    for idiom in words["idioms"]:  # "on second thought" points at nothing
        text = text.replace(plain(idiom), "")
    text = THEIR_OWN.sub("", text)
    if mentions(text, words["all"]):
        return list(range(len(cards)))
    for count, phrases in enumerate(words["first_few"], 2):
        if mentions(text, phrases):
            return list(range(count))
    if mentions(text, words["last_two"]):
        return list(range(len(cards)))[-2:]
    places = [place for place, names in enumerate(words["ordinals"]) if mentions(text, names)]
    listed = LISTED.search(text)
    places += [
        int(digit) - 1 for digit in NUMBERED.findall(text) + re.findall(r"\d", listed[1] if listed else "")
    ]
    by_price = sorted(range(len(cards)), key=lambda place: price_of(cards[place]))
    extremes = {"last": len(cards) - 1, "cheapest": by_price[0], "dearest": by_price[-1]}
    places += [place for name, place in extremes.items() if mentions(text, words[name])]
    return [place for place in dict.fromkeys(places) if 0 <= place < 10]


def by_name(text: str, cards: list[Json]) -> list[list[int]]:
    """For each thing that the text names, the cards that fit it best. Several means it is unclear."""
    whole = [[place] for place, card in enumerate(cards) if plain(card["title"]) in plain(text)]
    named = []
    for part in [] if whole else re.split(r",|\b(?:and|et|or|ou|with|vs|plus)\b", text):
        shared = [len(title_words(part, card)) for card in cards]
        if max(shared):
            named.append([place for place, count in enumerate(shared) if count == max(shared)])
    return whole or named


def title_words(text: str, card: Json) -> set[str]:
    """The text's words that stand in the card's title, allowing for a typo."""
    title = stems(card["title"])
    words = stems(text) - stems(word_list("wishes")["filler"])
    return {
        word
        for word in words
        if word in title or any(len(word) > 4 and fuzz.ratio(word, t) > 84 for t in title)
    }


def price_of(card: Json) -> Decimal:
    """In the shopper's currency, which comes last where two are given."""
    return numbers(card["price"])[-1].value
