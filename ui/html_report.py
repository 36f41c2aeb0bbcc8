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
from demos.demo import SCRIPTED_SHOPPER, Performance
from ui.chapters import chapters
from ui.findings import drafts_in, outcome
from ui.templating import TEMPLATES
from ui.wording import meter


def render(log: Log, conversations: Conversations, performance: Performance | None = None) -> str:
    events, row = list(log.events), conversations.row(log.id)
    runs = list(chapters(events))
    state = runs[-1].state if runs else State()
    TEMPLATES.filters.update(meter=meter, models=_models, tokens=_tokens, cost=_cost)
    return TEMPLATES.get_template("html_report.html.jinja").render(
        title=row.title if row else "A conversation",
        began=f"{datetime.fromtimestamp(events[0].at, UTC):%d %B %Y, %H:%M} UTC" if events else None,
        imported=log.owner == IMPORTED,
        outcome=outcome(events, state),
        performance=performance,
        asides=performance.stage.asides if performance else [],
        scripted_shopper=SCRIPTED_SHOPPER,
        briefs=list(state.shopping.briefs.values()) or [state.shopping.brief],
        made={each.draft.id: each for each in drafts_in(events)},
        events=events,
        chapters=runs,
        requests=dict(requests(log, conversations)),
    )


def of_demo(performance: Performance) -> str:
    return render(performance.stage.log, performance.stage.app.conversations, performance)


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
