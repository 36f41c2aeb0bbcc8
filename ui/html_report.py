"""A conversation as one HTML file, for people who will never run the app."""

from collections.abc import Sequence
from datetime import UTC, datetime
from decimal import Decimal

from agent import events as e
from agent.models.protocol import Usage
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import IMPORTED, Log
from agent.views.replay import requests
from tools.checkout.order import Order
from ui.chapters import chapters
from ui.templating import TEMPLATES
from ui.wording import meter


def render(log: Log, conversations: Conversations) -> str:
    events, row = list(log.events), conversations.row(log.id)
    runs = list(chapters(events))
    state = runs[-1].state if runs else State()
    TEMPLATES.filters.update(meter=meter, models=_models, tokens=_tokens, cost=_cost)
    return TEMPLATES.get_template("html_report.html.jinja").render(
        title=row.title if row else "A conversation",
        began=f"{datetime.fromtimestamp(events[0].at, UTC):%d %B %Y, %H:%M} UTC" if events else None,
        imported=log.owner == IMPORTED,
        outcome=_outcome(state),
        briefs=list(state.shopping.briefs.values()) or [state.shopping.brief],
        drafts=state.shopping.drafts,
        events=events,
        chapters=runs,
        requests=dict(requests(log, conversations)),
    )


def _outcome(state: State) -> str:
    shopping = state.shopping
    if count := len(shopping.drafts):
        made = "one checkout draft" if count == 1 else f"{count} checkout drafts"
        return f"The shopper approved {made}. The agent takes no payment."
    if state.pending:
        order = state.pending.order
        what = f"An order of {order.total}" if isinstance(order, Order) else f"“{order.terms()}”"
        return f"{what} is waiting for the shopper’s approval."
    if state.run.stop:
        return f"The agent stopped, with no checkout draft: “{state.run.stop.text}”"
    if count := len(shopping.cards):
        return f"The agent suggested {count} gift{'s' * (count > 1)}. No checkout draft was made."
    return "No gift is on show, and no checkout draft was made."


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
