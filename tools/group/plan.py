"""A plan for several people: a share of the budget for each and, once it is carried out, a gift."""

import re
from collections.abc import Iterable
from typing import Any

from babel.lists import format_list

from data.catalog.product import Product
from data.errors import Problem
from data.frozen import Frozen
from data.money import DEFAULT_CURRENCY, Money
from data.phrases import phrase
from data.text import plain
from data.vocabulary import relationship_named, term_in
from tools.checkout.order import Order
from tools.shopping.brief import Brief, Origin

MAX_PEOPLE = 10


class Part(Frozen):
    """One person's."""

    name: str  # "mother", "coworker 2"
    brief: Brief  # its budget is their share
    candidates: tuple[str, ...] | None = None  # product ids, once they have been searched for
    chosen: bool = False  # also when nothing fitted
    gift: Product | None = None
    reason: str = ""
    quantity: int = 1
    swapped: Product | None = None  # comes back if nothing else fits

    @property
    def share(self) -> Money | None:
        return self.brief.budget_max

    @property
    def is_fixed(self) -> bool:
        """Whether the shopper set this share, so that it stays put when the rest are split again."""
        return self.share is not None and self.brief.origins.get("budget_max") != "derived"

    def with_share(self, share: Money | None, origin: Origin) -> "Part":
        values = {"budget_max": share, "origins": self.brief.origins | {"budget_max": origin}}
        return self.model_copy(update={"brief": self.brief.model_copy(update=values)})

    def afresh(self) -> "Part":
        return Part(name=self.name, brief=self.brief, swapped=self.swapped)


class Plan(Frozen):
    parts: tuple[Part, ...]
    limit: Money | None = None  # for them all, where the shopper gave one
    each: Money | None = None
    currency: str = DEFAULT_CURRENCY
    language: str = "en"
    agreed: bool = False  # leave to search, and no approval of a draft
    gift_note: str | None = None
    list_id: str | None = None  # of the list that it is drawn from, or kept as

    @property
    def total(self) -> Money | None:
        shares = [part.share for part in self.parts if part.share]
        return self.limit or (self._sum(shares) if shares and len(shares) == len(self.parts) else None)

    @property
    def first_names(self) -> tuple[str, ...]:
        return tuple(part.name for part in self.parts if part.name[0].isupper())

    def label(self, part: Part) -> str:
        relationship = part.brief.relationship or ""
        if self.language == "en" or not (relationship and part.name.startswith(relationship)):
            return part.name
        names = [term_in(self.language, each) for each in relationship.split(" and ")]
        return format_list(names, locale=self.language) + part.name.removeprefix(relationship)

    def names(self, parts: list[Part] | None = None) -> str:
        return ", ".join(map(self.label, parts or self.parts))

    def called(self, who: str) -> list[Part]:
        """ "Mum" is the mother, "colleague 2" one coworker, and "colleagues" all of them."""
        if exact := [
            part for part in self.parts if plain(who) in (plain(part.name), plain(self.label(part)))
        ]:
            return exact
        number = re.search(r" \d+$", who)
        relationship = relationship_named(who.removesuffix(number[0]) if number else who) or who
        alike = [
            part for part in self.parts if relationship in (part.brief.relationship or "").split(" and ")
        ]
        return [part for part in alike if not number or part.name.endswith(number[0])]

    def part_with(self, product_id: str) -> Part | None:
        return next((part for part in self.parts if part.gift and part.gift.id == product_id), None)

    def with_part(self, part: Part) -> "Plan":
        parts = tuple(part if other.name == part.name else other for other in self.parts)
        return self.model_copy(update={"parts": parts})

    def with_candidates(self, name: str, ids: Iterable[str]) -> "Plan":
        return self.with_part(self.called(name)[0].model_copy(update={"candidates": tuple(ids)}))

    def with_person(self, brief: Brief) -> "Plan":
        """A second colleague makes the first one "coworker 1"."""
        name = brief.who
        parts = [p.model_copy(update={"name": f"{name} 1"}) if p.name == name else p for p in self.parts]
        taken = [
            int(number[1])
            for part in parts
            if (number := re.fullmatch(rf"{re.escape(name)} (\d+)", part.name))
        ]
        new = Part(name=f"{name} {max(taken) + 1}" if taken else name, brief=brief)
        return self.model_copy(update={"parts": (*parts, new)})

    def split(self) -> "Plan":
        """Share out evenly what the fixed shares leave, or raise Problem. The shares never exceed the total."""
        if not self.parts:
            raise Problem(self.say("plan_nobody"))
        if len(self.parts) > MAX_PEOPLE:
            raise Problem(self.say("plan_too_many", most=MAX_PEOPLE, count=len(self.parts)))
        parts = [p.with_share(self.each, "said") if self.each and not p.is_fixed else p for p in self.parts]
        if self.limit:
            fixed = self._sum([part.share for part in parts if part.share and part.is_fixed])
            rest = [part for part in parts if not part.is_fixed]
            if fixed.exceeds(self.limit):
                raise Problem(self.say("plan_over", shares=fixed, total=self.limit))
            share = Money(minor=(self.limit.minor - fixed.minor) // (len(rest) or 1), currency=self.currency)
            if rest and not share.minor:
                raise Problem(self.say("plan_nothing_left", total=self.limit, names=self.names(rest)))
            parts = [part if part.is_fixed else part.with_share(share, "derived") for part in parts]
        return self.model_copy(update={"parts": tuple(parts)})

    def as_ordered(self, order: Order) -> "Plan":
        """With the quantities and the note on an approval card, so that the next card keeps them."""
        quantities = {line.product.id: line.quantity for line in order.lines}
        parts = tuple(
            part.model_copy(update={"quantity": quantities.get(part.gift.id, 0)}) if part.gift else part
            for part in self.parts
        )
        return self.model_copy(update={"parts": parts, "gift_note": order.gift_note})

    def gaps(self) -> list[str]:
        """A sentence for each person whom nothing fitted."""
        empty = [part for part in self.parts if part.chosen and not part.gift]
        return [
            self.say(
                "plan_no_gift", name=self.label(p), brief=p.brief.in_words(self.language).partition("; ")[2]
            )
            for p in empty
        ]

    def say(self, key: str, **values: object) -> str:
        return str(phrase(key, self.language, **values))

    def in_words(self) -> str:
        if not self.total:
            return self.say("plan_no_budget", names=self.names())
        shares = ", ".join(
            f"{self.label(part)} {part.share and part.share.written(self.language)}" for part in self.parts
        )
        return self.say("plan", total=self.total, shares=shares)

    def describe(self) -> dict[str, Any]:
        """As plain JSON, for the prompt."""
        people = [
            {"who": part.name}
            | part.brief.describe()
            | ({"gift": _described(part.gift)} if part.gift else {})
            for part in self.parts
        ]
        total = self.total and str(self.total.amount)
        return {"total": total, "currency": self.currency, "agreed": self.agreed, "people": people}

    def _sum(self, shares: list[Money]) -> Money:
        return Money(minor=sum(share.minor for share in shares), currency=self.currency)


def _described(gift: Product) -> dict[str, str]:
    return {
        "id": gift.id,
        "title": gift.shown.title,
        "price": str(gift.price.amount),
        "currency": gift.price.currency,
    }
