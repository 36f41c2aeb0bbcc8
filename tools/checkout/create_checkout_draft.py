"""create_checkout_draft: the one tool with an effect outside the conversation.

Calling it only prices an order. `recheck` and `create_draft` run after the shopper approves that order.
"""

from collections import Counter
from collections.abc import Iterable

from pydantic import Field

from data.catalog.product import Product
from data.text import plain
from tools.checkout import Requoted
from tools.checkout.order import MAX_NOTE, MAX_QUANTITY, Line, Order
from tools.contract import Arguments, ListOf, Refusal, Result, Tool
from tools.shopping.context import Context
from tools.shopping.effects import Drafted
from tools.shopping.fit import misfit

CHECKOUT = "create_checkout_draft"


class Item(Arguments):
    id: str
    quantity: int = Field(1, ge=1, le=MAX_QUANTITY)
    variant: str | None = Field(None, description="The option chosen, if the gift has options")


class Basket(Arguments):
    items: ListOf[Item] = Field(min_length=1, max_length=20)
    gift_note: str | None = Field(None, max_length=MAX_NOTE)


def price_order(basket: Basket, context: Context) -> Order:
    products = _current((item.id for item in basket.items), context)
    quantities: Counter[tuple[Product, str | None]] = Counter()
    for item in basket.items:
        product, variant = _chosen(products[item.id], item.variant)
        quantities[product, variant] += item.quantity
    lines = [
        _line(product, variant, quantity, context) for (product, variant), quantity in quantities.items()
    ]
    return _order(lines, basket.gift_note, context)


def recheck(order: Order, context: Context) -> Order | None:
    """The order at today's prices if any has moved, which needs a new approval."""
    products = _current((line.product.id for line in order.lines), context)
    lines = [
        line.model_copy(update={"product": _chosen(products[line.product.id], line.variant)[0]})
        for line in order.lines
    ]
    current = _order(lines, order.gift_note, context)
    changes = tuple(
        context.say("repriced", title=now.product.shown.title, then=then.product.price, now=now.product.price)
        for then, now in zip(order.lines, lines, strict=True)
        if then.product.price != now.product.price
    )
    return current.model_copy(update={"warnings": changes + current.warnings}) if changes else None


def create_draft(key: str, order: Order, context: Context) -> Result | Order:
    try:
        draft = context.checkout.create(key, order, context.conversation_id)
    except Requoted as merchant:
        return merchant.order
    if context.people:
        planned = [part.brief for part in plan.parts] if (plan := context.shopping.plan) else []
        context.people.note_order(order, planned or context.shopping.briefs.values())
    outcome = context.say("draft_created", items=draft.order.in_words(), total=draft.order.total)
    return Result.of("approved", f"{outcome} {draft.notice}", effect=Drafted(draft=draft))


def _current(ids: Iterable[str], context: Context) -> dict[str, Product]:
    return {product_id: context.current(product_id) for product_id in dict.fromkeys(ids)}


def _line(product: Product, variant: str | None, quantity: int, context: Context) -> Line:
    plan = context.shopping.plan
    recipient, label = context.shopping.brief.who or None, None
    if plan and (part := plan.part_with(product.id)):
        recipient, label = part.name, plan.label(part)
    return Line(product=product, quantity=quantity, variant=variant, recipient=recipient, label=label)


def _chosen(product: Product, option: str | None) -> tuple[Product, str | None]:
    """The product at the price and stock of the chosen option, and that option's name."""
    if not product.variants or product.stock == 0:
        return product, None
    for variant in product.variants:
        if plain(variant.name) == plain(option or ""):
            return product.as_variant(variant), variant.name
    names = [variant.name for variant in product.variants if variant.stock != 0]
    why = f"{product.title} has options. Ask the shopper which, and give it as variant."
    raise Refusal(why, "stock", needs_option=product.id, options=names)


def _order(lines: list[Line], gift_note: str | None, context: Context) -> Order:
    plan = context.shopping.plan
    budget, warnings = (plan.total, plan.gaps()) if plan else (context.shopping.brief.budget_max, [])
    for line in lines:
        product, part = line.product, plan and plan.part_with(line.product.id)
        brief = part.brief if part else context.shopping.brief
        if product.stock is not None and line.quantity > product.stock:
            key = "only_left" if product.stock else "none_left"
            raise Refusal(context.say(key, title=product.shown.title, stock=product.stock), "stock")
        limits = brief.model_copy(update={"budget_max": None, "kind": None})
        if why := misfit(product, limits, context.today, context.language):
            warnings.append(f"{product.shown.title} {why}.")
    if len({line.product.price.currency for line in lines}) > 1:
        raise Refusal(context.say("mixed_currencies"), "stock")
    currency = (plan or context.shopping.brief).currency
    order = Order(
        lines=tuple(lines), gift_note=gift_note, language=context.language, shoppers_currency=currency
    )
    if budget and order.total.converts_to(budget.currency) and order.total.exceeds(budget):
        warnings.append(context.say("over_budget", budget=budget))
    return order.model_copy(update={"warnings": tuple(warnings)})


CREATE_CHECKOUT_DRAFT = Tool(
    name=CHECKOUT,
    description="Once the shopper has chosen, show them an approval card. Only their button creates the draft.",
    arguments=Basket,
    run=price_order,
    doing="Preparing a checkout draft",
    checks=("ids", "stock"),
    recheck=recheck,
    on_approval=create_draft,
)
