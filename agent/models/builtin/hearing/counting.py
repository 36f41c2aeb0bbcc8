"""How many of each card a message asks for: "3 of the first", "the kettle x2", "make it four"."""

import re

from agent.models.builtin.hearing.wishes import Wish
from agent.models.builtin.scene import Json
from data.numerals import numbers
from data.text import mentions, word_list
from data.vocabulary import fold

BEFORE_A_CARD = re.compile(
    r" ?(?:(?:[x×]|of|each|copies|sets?|fois|exemplaires?|de|du|des|the|that|l[ea]|l'|ce) ?)*"
)
AFTER_A_CARD = re.compile(r"(?: one)?,? ?(?:[x×]|times|fois|en|quantity:?|qty:?) ?")
AS_A_COUNT = re.compile(
    r" ?(?:[x×]\b|of (?:th|it|each|em)|copies|exemplaires|fois|de (?:ce|chaque)|please|pls|svp|\W*$)"
)


def counts(wish: Wish, cards: list[Json]) -> dict[str, int]:
    """By id. A number that is tied to no one card holds for them all."""
    text, words = fold(wish.text), word_list("pointing")
    found: dict[str, int] = {}
    for number in numbers(text):
        is_inside = any(each.start <= number.start < each.end for each in wish.pointers)
        is_denied = mentions(" ".join(text[: number.start].split()[-2:]), words["not_a_count"])
        is_pronoun = text[number.start : number.end] == "one" and wish.act != "quantity"
        is_both = re.search(r"\b(?:les|the|those|these|ces|all) $", text[: number.start]) and number.value > 1
        if is_inside or is_both or is_denied or is_pronoun or number.currency or number.value % 1:
            continue
        tied = [
            card
            for each in wish.pointers
            if (number.end <= each.start and BEFORE_A_CARD.fullmatch(text, number.end, each.start))
            or (each.end <= number.start and AFTER_A_CARD.fullmatch(text, each.end, number.start))
            for card in each.cards
        ]
        if tied or AS_A_COUNT.match(text, number.end) or (wish.act == "quantity" and not found):
            found |= dict.fromkeys((card["id"] for card in tied or cards), int(number.value))
    if not found and mentions(text, words["a_pair"]):
        return dict.fromkeys((card["id"] for card in cards), 2)
    if (
        not found
        and wish.act == "quantity"
        and mentions(text, ["un seul", "une seule", "single", "un", "une"])
    ):
        return dict.fromkeys((card["id"] for card in cards), 1)
    return found
