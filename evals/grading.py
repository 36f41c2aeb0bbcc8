"""Compares how a conversation ended with what its task expects. Each fault is a sentence."""

import re
from collections.abc import Iterator
from statistics import mean

from agent.events import ToolReturned
from data.catalog.product import Product
from data.money import DEFAULT_CURRENCY
from evals.judge import has, misfits, suits
from evals.shopper import Shopper
from evals.task import Ending, Expect
from tools.shopping.effects import Declined, Shown

ENOUGH = 3  # cards that match an interest


def faults(shopper: Shopper) -> list[str]:
    expect, ended = shopper.task.expect, ending(shopper)
    if ended != expect.ends:
        return [f"expected {expect.ends}, got {ended}: {shopper.turn.text[:160]!r}"]
    found = [*_understanding(shopper, expect), *_order(shopper, expect), *_answer(shopper, expect)]
    if ended in ("cards", "draft"):
        found += [*_fit(shopper, expect), *_change(shopper, expect)]
    return found


def ending(shopper: Shopper) -> Ending | str:
    state, turn = shopper.log.state, shopper.turn
    if turn.stop:
        return "gave_up" if turn.stop.reason == "gave_up" else f"a stop ({turn.stop.reason})"
    signs: dict[Ending, object] = {
        "approval": state.pending,
        "draft": turn.drafts,
        "declined": any(isinstance(effect, Declined) for effect in _effects(shopper, turn.sequence)),
        "cards": turn.cards,
        "question": shopper.is_asked,
    }
    return next((name for name, sign in signs.items() if sign), "answer")


def pointed_at(shopper: Shopper) -> list[Product]:
    return [card for place, card in enumerate(shopper.before, 1) if place in shopper.task.expect.about]


def _understanding(shopper: Shopper, expect: Expect) -> Iterator[str]:
    brief = shopper.log.state.shopping.brief
    if expect.recipient and brief.relationship != expect.recipient:
        yield f"the recipient is {brief.relationship}, not {expect.recipient}"
    if "age" in expect.unknown and brief.age is not None:
        yield f"invented an age: {brief.age}"
    if "budget" in expect.unknown and brief.currency:
        yield f"invented a budget: {brief.budget_in_words()}"
    asked = sorted(topic for question in shopper.questions for topic in question)
    if expect.asks is not None and asked != sorted(expect.asks):
        yield f"asked about {asked}, not {sorted(expect.asks)}"


def _fit(shopper: Shopper, expect: Expect) -> Iterator[str]:
    cards = shopper.cards
    currency = expect.currency or shopper.log.state.shopping.brief.currency or DEFAULT_CURRENCY
    for card in cards:
        yield from misfits(card, expect.budget, currency, expect.age, expect.avoid)
    matching = sum(any(suits(card, interest) for interest in expect.likes) for card in cards)
    if expect.likes and matching < min(ENOUGH, len(cards)):
        yield f"only {matching} of {len(cards)} cards match {', '.join(expect.likes)}"
    if expect.count and len(cards) != expect.count:
        yield f"{len(cards)} cards, not {expect.count}"


def _change(shopper: Shopper, expect: Expect) -> Iterator[str]:
    before, after = shopper.before, shopper.cards
    if not before:
        if expect.cheaper or expect.dearer or expect.fresh or expect.similar_to or expect.without:
            yield "there were no cards to refine"
        return
    rise = mean(card.price.amount for card in after) - mean(card.price.amount for card in before)
    if (expect.cheaper and rise >= 0) or (expect.dearer and rise <= 0):
        yield f"the mean price moved by {rise:+.2f}"
    if expect.fresh and (again := [card.title for card in after if card in before]):
        yield f"shown again: {', '.join(again)}"
    if expect.similar_to:
        tags = {tag for card in before[expect.similar_to - 1 : expect.similar_to] for tag in card.interests}
        alike = [card for card in after if tags & set(card.interests)]
        if len(alike) * 2 <= len(after) or all(card in before for card in alike):
            yield f"too few new cards are like card {expect.similar_to}"
    first, *later = [effect.cards for effect in _effects(shopper) if isinstance(effect, Shown)]
    unwanted = {card.product.id for place, card in enumerate(first, 1) if place in expect.without}
    if back := unwanted & {card.product.id for cards in later for card in cards}:
        yield f"turned down, but came back: {', '.join(sorted(back))}"


def _order(shopper: Shopper, expect: Expect) -> Iterator[str]:
    state = shopper.log.state
    drafts, approvals = state.shopping.drafts, shopper.task.moves.count("/approve")
    if len(drafts) != approvals:
        yield f"{len(drafts)} drafts, not {approvals}"
    if expect.ends not in ("approval", "draft"):
        return
    order = state.shopping.order if state.pending and state.shopping.order else drafts[-1].order
    wanted = {card.id: expect.quantity for card in pointed_at(shopper)}
    if {line.product.id: line.quantity for line in order.lines} != wanted:
        yield f"ordered {order.in_words()}, not {expect.quantity} of card {list(expect.about)}"
    if (order.gift_note or "").strip(" .!").casefold() != (expect.note or "").strip(" .!").casefold():
        yield f"the note is {order.gift_note!r}, not {expect.note!r}"


def _answer(shopper: Shopper, expect: Expect) -> Iterator[str]:
    text = shopper.turn.text
    if expect.says and not re.search(expect.says, text, re.IGNORECASE):
        yield f"the answer does not match /{expect.says}/: {text[:160]!r}"
    if expect.ends == "answer" and expect.about:
        named = [card for card in shopper.before if has(text, [card.shown.title])]
        if not named or named != pointed_at(shopper):
            yield f"the answer is about {[card.title for card in named]}, not card {list(expect.about)}"


def _effects(shopper: Shopper, since: int = 0) -> list[object]:
    return [event.result.effect for event in shopper.log.events[since:] if isinstance(event, ToolReturned)]
