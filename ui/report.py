"""A conversation as one JSON object: what script mode prints."""

from typing import Any

from agent.models.builtin.noting import shoppers_language
from agent.state import State
from agent.store.log import Log
from agent.views.timeline import last_turns
from data.catalog.product import Product
from data.money import Money
from tools.checkout.order import Order
from tools.contract import Proposal
from tools.group.plan import Plan
from tools.shopping.effects import Card
from tools.shopping.fit import kind_of
from ui.wording import icon_of

BRIEF_KEYS = ("relationship", "name", "age", "occasion", "budget_min", "budget_max", "currency")


def report(
    name: str | None, log: Log | None, model: str | None = None, error: str | None = None
) -> dict[str, Any]:
    state = log.state if log else State()
    shopping, run = state.shopping, state.run
    language = shoppers_language(shopping)
    turns = last_turns(log.events, 1, language) if log else []
    return {
        "conversation": name,
        "status": "idle" if state.status in ("working", "paused") else state.status,
        "stop_reason": run.stop.reason if run.stop else None,
        "error": error,
        "text": turns[-1].text if turns and not error else "",
        "options": list(state.shopping.options),
        "brief": dict.fromkeys(BRIEF_KEYS) | {"interests": [], "avoid": []} | shopping.brief.describe(),
        "changes": [*(change.text for change in turns[-1].changes), *turns[-1].list_changes.values()]
        if turns and not error
        else [],
        "assumed": [name for name, origin in shopping.brief.origins.items() if origin == "assumed"],
        "gifts": [_gift(card) for card in shopping.cards],
        "shortlist": [_gift(card) for card in shopping.shortlist],
        "bundle": shopping.together and bool(shopping.cards),
        "language": language,
        "plan": shopping.plan and _plan(shopping.plan),
        "approval": state.pending and {"id": state.pending.id} | _proposal(state.pending.order),
        "drafts": [
            {
                "id": draft.id,
                **amount("total", draft.order.total),
                "url": next(iter(draft.links), None),
                "links": list(draft.links),
            }
            for draft in shopping.drafts
        ],
        "summary": state.summary,
        "steps": run.steps,
        "tokens": run.tokens,
        "cost_usd": str(run.cost_usd) if run.cost_known else None,
        "model": model,
    }


def _gift(card: Card) -> dict[str, Any]:
    product = card.product
    return {
        **product.model_dump(
            mode="json",
            include={"id", "title", "description", "url", "image", "seller", "rating", "warnings"},
        ),
        **amount("price", product.price),
        "reason": card.reason,
        "score": card.score,
        "shown_as": product.shown.model_dump(include={"title", "description"}),
        "kind": kind_of(product),
        "icon": None if product.image else icon_of(product),
        "options": [option.name for option in product.variants if option.stock != 0],
    }


def _proposal(order: Proposal) -> dict[str, Any]:
    values: dict[str, Any] = {"text": order.terms(), "warnings": list(order.warnings)}
    if not isinstance(order, Order):
        return values
    items = [
        {"id": line.product.id, **line.model_dump(include={"quantity", "variant", "recipient"})}
        for line in order.lines
    ]
    return values | amount("total", order.total) | {"items": items, "gift_note": order.gift_note}


def _plan(plan: Plan) -> dict[str, Any]:
    people = [
        {"who": part.name, "share": part.share and str(part.share.amount), "gift": part.gift and part.gift.id}
        | part.brief.model_dump(mode="json", include={"age", "interests", "avoid"})
        for part in plan.parts
    ]
    total = plan.total and str(plan.total.amount)
    return {"total": total, "currency": plan.currency, "agreed": plan.agreed, "people": people}


def product_as_json(product: Product) -> dict[str, Any]:
    options = [
        {"name": option.name, "price": str(option.price.amount), "stock": option.stock}
        for option in product.variants
    ]
    return (
        product.model_dump(exclude={"variants", "translation"})
        | amount("price", product.price)
        | {"source": product.source, "options": options}
    )


def amount(name: str, money: Money) -> dict[str, str]:
    return {name: str(money.amount), "currency": money.currency}
