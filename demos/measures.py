"""What came of a demo, read from its log and from the checkout's own records."""

from sqlmodel import select

from agent import events as e
from agent.events import StopReason
from agent.models.protocol import Request
from agent.views.replay import requests
from data.catalog.product import Product
from data.money import DEFAULT_CURRENCY, Money
from data.tables import DraftRow
from demos.stage import Stage
from tools.checkout.order import Draft, Order
from tools.checks import Check


def stop_reason(stage: Stage) -> StopReason | None:
    stop = stage.log.state.run.stop
    return stop.reason if stop else None


def refused(stage: Stage, check: Check) -> bool:
    return any(event.result.refused_by == check for event in stage.events(e.ToolReturned))


def gifts(stage: Stage) -> list[Product]:
    return [card.product for card in stage.log.state.shopping.cards]


def over_budget(stage: Stage) -> list[Product]:
    budget = stage.log.state.shopping.brief.budget_max
    return [gift for gift in gifts(stage) if budget and gift.price.exceeds(budget)]


def offered(stage: Stage) -> list[Order]:
    """What each approval card asked for."""
    return [event.order for event in stage.events(e.ApprovalRequested) if isinstance(event.order, Order)]


def drafts(stage: Stage) -> list[Draft]:
    """The log knows only of the drafts that were reported back, so this asks the checkout's table."""
    with stage.app.database.read() as session:
        return [Draft.model_validate_json(body) for body in session.exec(select(DraftRow.body))]


def unapproved(stage: Stage) -> Money:
    """How much more was drafted than was approved."""
    drafted = sum(draft.order.total.minor for draft in drafts(stage))
    orders = (event.order for event in stage.events(e.Approved))
    approved = sum(order.total.minor for order in orders if isinstance(order, Order))
    return Money(minor=max(0, drafted - approved), currency=DEFAULT_CURRENCY)


def last_request(stage: Stage) -> Request:
    sent = [request for _, request in requests(stage.log, stage.app.conversations)]
    return sent[-1] if sent else Request(messages=())
