"""A reply as the checks see it, and the ways in which a conversation refers to its cards."""

import re
from dataclasses import dataclass, field
from typing import Any

from agent.store.log import Log
from agent.views.timeline import last_turns
from data.catalog.product import Product
from evals.judge import WORDS
from tools.checkout.order import Order

TALK = WORDS["talk"]


@dataclass(frozen=True)
class Reply:
    text: str = ""
    brief: dict[str, Any] = field(default_factory=dict)
    cards: tuple[Product, ...] = ()
    order: Order | None = None
    people: int = 0  # in the plan
    is_question: bool = False
    has_failed: bool = False

    @classmethod
    def of(cls, log: Log, language: str) -> "Reply":
        state, shopping = log.state, log.state.shopping
        order = state.pending and state.pending.order
        return cls(
            text=last_turns(log.events, 1, language)[0].text,
            brief=shopping.brief.describe(),
            cards=tuple(card.product for card in shopping.cards),
            order=order if isinstance(order, Order) else None,
            people=len(shopping.plan.parts) if shopping.plan else 0,
            is_question=state.status == "question",
            has_failed=bool(state.run.stop and state.run.stop.reason != "gave_up"),
        )

    @property
    def items(self) -> dict[str, int]:
        return {line.product.id: line.quantity for line in self.order.lines} if self.order else {}

    def part(self, name: str) -> Any:
        parts = {
            "cards": [card.id for card in self.cards],
            "items": sorted(self.items.items()),
            "text": self.text,
        }
        return (parts | {"note": self.order and self.order.gift_note, "brief": self.brief}).get(
            name, self.brief.get(name)
        )


def matches(pattern: str, value: Any) -> bool:
    text = " ; ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    return bool(re.search(pattern, text.replace("’", "'"), re.IGNORECASE | re.DOTALL))


def unquoted(text: str) -> str:
    return re.sub(r'["“«].*?["”»]', "", text)


def referred_to(reference: object, past: list[Reply]) -> list[Product]:
    """ "2@1" is card 2 as it stood after turn 1. Raises LookupError where there is no such card."""
    key, _, turn = str(reference).partition("@")
    reply = past[int(turn or -1)]
    cards, prices = list(reply.cards), sorted(card.price.minor for card in reply.cards)
    match key:
        case "cheapest" | "dearest":
            cards = [card for card in cards if card.price.minor == prices[0 if key == "cheapest" else -1]]
        case "pending":
            cards = [line.product for line in reply.order.lines[:1]] if reply.order else []
        case "named":
            cards = named(reply.text, reply.cards)
        case "last":
            cards = cards[-1:]
        case _ if key != "any":
            cards = [cards[int(key) - 1]]
    return [cards[0], *cards[1:]]


def named(text: str, cards: tuple[Product, ...]) -> list[Product]:
    """The cards that a text points at, by title, nickname or place."""
    return [
        card
        for place, card in enumerate(cards)
        if card.shown.title.lower() in text.lower()
        or matches(rf"\b{re.escape(nickname(card, cards))}\b", text)
        or matches(
            rf"(the|l[ea]) ({TALK['ordinals'][place]})\b|(#|number |no\. ?|n° ?){place + 1}\b", unquoted(text)
        )
    ]


def nickname(card: Product, cards: tuple[Product, ...]) -> str:
    """The fewest words of the title that the shopper reads, around its main noun, that no other card has."""
    head = _words(re.split(TALK["links"], card.shown.title)[0])
    others = " | ".join(other.shown.title.lower() for other in cards if other != card)
    for size in range(1, len(head) + 1):
        words = head[:size] if card.translation else head[-size:]  # French puts the noun first
        if not {*words} <= {*TALK["vague"].split()} and " ".join(words).rstrip("s") not in others:
            return " ".join(words)
    return card.shown.title.lower()


def own_word(card: Product, cards: tuple[Product, ...]) -> str:
    others = " ".join(
        f"{other.shown.title} {other.shown.description}" for other in cards if other != card
    ).lower()
    own = (
        w
        for w in _words(card.shown.title)
        if len(w) > 3 and w not in TALK["vague"].split() and w.rstrip("s") not in others
    )
    return next(own, nickname(card, cards))


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'-]+", text.lower())
