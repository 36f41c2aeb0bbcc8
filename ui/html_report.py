"""A conversation as one HTML file, for people who will never run the app."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from functools import reduce
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic_core import to_jsonable_python

from agent import events as e
from agent.conversations import Conversations
from agent.log import IMPORTED, Log
from agent.models.protocol import Request, Usage
from agent.replay import requests
from agent.state import State, fold
from agent.timeline import Turn, last_turns
from data.catalog.product import Product
from tools.order import Order
from ui.wording import meter, small_print

UNFINISHED = {"working": "This run had not finished.", "paused": "This run was paused."}


@dataclass(frozen=True)
class Chapter:
    """One run, with what the timeline leaves out."""

    turn: Turn
    events: Sequence[e.Event]
    state: State  # as the run left it
    requests: list[Request]

    @property
    def orders(self) -> list[Order]:
        return [event.order for event in self.events if isinstance(event, e.ApprovalRequested)]

    @property
    def small_print(self) -> str:
        orders = [*self.orders, *(draft.order for draft in self.turn.drafts)]
        products: list[Product] = [card.product for card in self.turn.cards]
        products += [line.product for order in orders for line in order.lines]
        return small_print(products, self.state.shopping.brief.currency if self.turn.cards else None)


def render(log: Log, conversations: Conversations) -> str:
    events, row = list(log.events), conversations.row(log.id)
    chapters = list(_chapters(events, dict(requests(log, conversations))))
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(json=_json, meter=meter, models=_models, tokens=_tokens, cost=_cost)
    page = templates.get_template("html_report.html.jinja").render(
        title=row.title if row else "A conversation",
        began=f"{datetime.fromtimestamp(events[0].at, UTC):%d %B %Y, %H:%M} UTC" if events else None,
        imported=log.owner == IMPORTED,
        events=events,
        chapters=chapters,
        unfinished=UNFINISHED,
    )
    return page.encode(errors="replace").decode()  # a model's JSON can spell half a character


def _chapters(events: list[e.Event], sent: dict[int, Request]) -> Iterator[Chapter]:
    turns = last_turns(events, len(events))
    ends = [turn.sequence - 1 for turn in turns[1:]] + [len(events)]
    state = State()
    for turn, end in zip(turns, ends, strict=False):
        state = reduce(fold, events[state.sequence : end], state)
        own = [sent[sequence] for sequence in range(turn.sequence, end + 1) if sequence in sent]
        yield Chapter(turn, events[turn.sequence - 1 : end], state, own)


def _models(events: Sequence[e.Event]) -> str:
    labels = dict.fromkeys(event.model for event in events if isinstance(event, e.ModelCalled))
    return ", then ".join(labels) or "No model was called"


def _tokens(events: Sequence[e.Event]) -> str:
    usages = _usages(events)
    return f"{'about ' * any(usage.estimated for usage in usages)}{sum(usage.tokens for usage in usages):,}"


def _cost(events: Sequence[e.Event]) -> str:
    usages = _usages(events)
    known = sum((usage.cost_usd or 0 for usage in usages), Decimal(0))
    if any(usage.cost_usd is None for usage in usages):
        return f"unknown, at least ${known:.4f}" if known else "unknown"
    return f"about ${known:.4f}" if known else "$0"  # worked out from list prices, so never exact


def _usages(events: Sequence[e.Event]) -> list[Usage]:
    return [usage for event in events if (usage := getattr(event, "usage", None))]


def _json(value: object) -> str:
    return json.dumps(
        value, indent=2, ensure_ascii=False, default=lambda part: to_jsonable_python(part, exclude_none=True)
    )
