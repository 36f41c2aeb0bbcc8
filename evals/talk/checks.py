"""What a turn can be expected to do. Each method of Checks is a key of `expect`: see docs/evaluation.md."""

from dataclasses import dataclass
from statistics import mean
from typing import Any

from data.catalog.product import Product
from data.money import Money
from evals.talk.replies import TALK, Reply, matches, named, referred_to, unquoted

Json = dict[str, Any]


@dataclass(frozen=True)
class Checks:
    now: Reply
    past: list[Reply]  # a blank one, then the reply to each earlier turn

    def failed(self, expect: Json) -> list[str]:
        """Raises LookupError where a check refers to a card that is not there."""
        return [name for name, wanted in expect.items() if not getattr(self, f"check_{name}")(wanted)]

    @property
    def old(self) -> Reply:
        return self.past[-1]

    @property
    def moved(self) -> bool:
        return bool(self.now.part("cards") != self.old.part("cards"))

    @property
    def has_none(self) -> bool:
        return matches(TALK["has_none"], self.now.text)

    def check_has(self, wanted: Json) -> bool:
        return all(_fits(self.now.part(name), value) for name, value in wanted.items())

    def check_lacks(self, wanted: Json) -> bool:
        return not any(_fits(self.now.part(name), value) for name, value in wanted.items())

    def check_same(self, names: list[str]) -> bool:
        return all(self.now.part(name) == self.old.part(name) for name in names)

    def check_changed(self, names: list[str]) -> bool:
        return all(self.now.part(name) != self.old.part(name) for name in names)

    def check_unmoved(self, _: object) -> bool:
        return self.check_same(["brief", "cards", "items", "note"])

    def check_needs(self, references: list[object]) -> bool:
        return all(referred_to(each, self.past) for each in references)

    def check_new(self, count: int) -> bool:
        return len({*self.now.part("cards")} - {*self.old.part("cards")}) >= count

    def check_back(self, turn: int) -> bool:
        then = referred_to(f"any@{turn}", self.past)
        return self.moved and 2 * sum(card.id in self.now.part("cards") for card in then) >= len(then)

    def check_gone(self, references: list[object]) -> bool:
        ids = self.now.part("cards")
        return bool(ids) and all(self._card(each).id not in ids for each in references)

    def check_cheaper(self, _: object) -> bool:
        now, before = self._prices(self.now.cards), self._prices(referred_to("any", self.past))
        return bool(now) and max(now) < max(before) and mean(now) < mean(before)

    def check_dearer(self, _: object) -> bool:
        now, before = self._prices(self.now.cards), self._prices(referred_to("any", self.past))
        return bool(now) and mean(now) > mean(before)

    def check_at_most(self, amount: float) -> bool:
        return max(self._prices(self.now.cards)) <= amount if self.now.cards else self.has_none

    def check_no_title(self, pattern: str) -> bool:
        return (
            not any(matches(pattern, card.title) for card in self.now.cards)
            if self.now.cards
            else self.has_none
        )

    def check_titles(self, wanted: Json) -> bool:
        return self._shows([card for card in self.now.cards if matches(wanted["match"], card.title)], wanted)

    def check_about(self, wanted: Json) -> bool:
        hits = [card for card in self.now.cards if matches(wanted["match"], [card.title, card.description])]
        return self._shows(hits, wanted)

    def check_sort(self, kind: str) -> bool:
        hits = [card for card in self.now.cards if kind in (card.kind, card.delivery_days == 0 and "digital")]
        return len(hits) >= max(1, len(self.now.cards) - 1) or (self.has_none and not self.now.cards)

    def check_picks(self, wanted: dict[str, int]) -> bool:
        items = self.now.items
        return len(items) == len(wanted) and all(
            any(items.get(card.id) == count for card in referred_to(reference, self.past))
            for reference, count in wanted.items()
        )

    def check_bundle(self, wanted: Json) -> bool:
        ordered = [line.product for line in self.now.order.lines] if self.now.order else []
        groups = (ordered, named(self.now.text, self.now.cards), self.now.cards * self.moved)
        return any(
            len(group) >= wanted["n"] and sum(self._prices(group)) <= wanted["total"] for group in groups
        )

    def check_says(self, pattern: str) -> bool:
        return matches(pattern, self.now.text)

    def check_answers(self, pattern: str) -> bool:
        return self.check_says(pattern) or self.check_says(TALK["cannot_tell"])

    def check_writes(self, pattern: str) -> bool:
        note = self.now.part("note")
        is_suggested = self.check_says(pattern) and unquoted(self.now.text) != self.now.text
        return (note != self.old.part("note") and matches(pattern, note)) or is_suggested

    def check_names(self, references: list[object]) -> bool:
        pointed = named(self.now.text, self.old.cards)
        return all(any(card in pointed for card in referred_to(each, self.past)) for each in references)

    def check_names_one(self, _: object) -> bool:
        return len(named(self.now.text, self.old.cards)) == 1

    def check_recommends(self, _: object) -> bool:
        return self.check_names(["any"]) and (
            self.check_names_one(True) or self.check_says(TALK["recommends"])
        )

    def check_quotes(self, references: list[object]) -> bool:
        cards = [self._card(each) for each in references]
        totals = (sum(self._prices(cards)), sum(card.price.amount for card in cards))
        return any(self.check_says(rf"(?<![\d.]){int(total)}(?!\d)") for total in totals)

    def check_plan(self, people: int) -> bool:
        return self.now.people == people

    def check_may_order(self, _: object) -> bool:
        return True

    def check_any(self, options: list[Json]) -> bool:
        return any(not self.failed(option) for option in options)

    def check_not(self, expect: Json) -> bool:
        return bool(self.failed(expect))

    def _card(self, reference: object) -> Product:
        return referred_to(reference, self.past)[0]

    def _prices(self, cards: Any) -> list[float]:
        prices: list[Money] = [card.price for card in cards]
        return [float(price.to(self.now.brief.get("currency") or price.currency).amount) for price in prices]

    def _shows(self, hits: list[Product], wanted: Json) -> bool:
        """Enough cards match and the reply acted on it; or else it says that it has none."""
        cards, text = self.now.cards, self.now.text
        enough = len(hits) >= (max(1, len(cards) - 1) if wanted["n"] == "most" else wanted["n"])
        has_acted = self.moved or any(card in hits for card in named(text, cards))
        return (enough and has_acted) or (
            matches(wanted.get("topic", "$^"), text) and (enough or self.has_none)
        )


def _fits(value: Any, wanted: Any) -> bool:
    if isinstance(wanted, str):
        return matches(wanted, value)
    low, high = wanted if isinstance(wanted, list) else (wanted, wanted)
    return value is not None and bool(low <= float(value) <= high)
