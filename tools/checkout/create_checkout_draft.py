"""create_checkout_draft: the one tool with an effect outside the conversation.

Calling it only prices an order. `recheck` and `create_draft` run after the shopper approves that order.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, Field

from data.catalog.product import LIVE, Product, Variant
from data.money import Money
from data.text import plain, printable
from tools.checkout import Requoted
from tools.checkout.order import MAX_NOTE, MAX_QUANTITY, Line, Order
from tools.contract import Arguments, ListOf, Refusal, Result, Tool
from tools.lists.keeping import with_order
from tools.lists.reporting import listed
from tools.shopping.brief import Brief
from tools.shopping.context import Context, Unchecked, unless_unreachable
from tools.shopping.effects import Drafted
from tools.shopping.elsewhere import unchecked
from tools.shopping.fit import misfit

CHECKOUT = "create_checkout_draft"


class Item(Arguments):
    id: str
    quantity: int = Field(1, ge=1, le=MAX_QUANTITY)
    variant: str | None = Field(None, description="The option chosen, if the gift has options")


class Basket(Arguments):
    items: ListOf[Item] = Field(min_length=1, max_length=20)
    gift_note: Annotated[str, AfterValidator(printable)] | None = Field(None, max_length=MAX_NOTE)


def price_order(basket: Basket, context: Context) -> Order:
    products = _current((item.id for item in basket.items), context)
    quantities: Counter[tuple[Product, Variant | None]] = Counter()
    for item in basket.items:
        quantities[products[item.id], _option(products[item.id], item.variant)] += item.quantity
    lines = [
        _line(_as_sold(product, variant, context), variant.name if variant else None, quantity, context)
        for (product, variant), quantity in quantities.items()
    ]
    return _order(lines, basket.gift_note, context, [_price_shown(line, context) for line in lines])


def recheck(order: Order, context: Context) -> Order | None:
    """The order again, for a new approval, if a price has moved or a shop does not answer."""
    try:
        products = _current((line.product.id for line in order.lines), context)
        lines = [_again(line, products[line.product.id], context) for line in order.lines]
    except Unchecked as why:
        others = [warning for warning in order.warnings if not warning.endswith(context.say("approve_again"))]
        return order.model_copy(update={"warnings": (f"{why} {context.say('approve_again')}", *others)})
    approved = [line.product.price for line in order.lines]
    current = _order(lines, order.gift_note, context, approved)
    if [line.product.price for line in lines] != approved:
        return current
    if any(then.product.ref != now.product.ref for then, now in zip(order.lines, lines, strict=True)):
        return current.model_copy(update={"warnings": (context.say("relisted"), *current.warnings)})
    return None


def create_draft(key: str, order: Order, context: Context) -> Result | Order:
    try:
        draft = context.checkout.create(key, order, context.conversation_id)
    except Requoted as merchant:
        return merchant.order
    shopping = context.shopping
    briefs = (
        [
            part.brief.model_copy(update={"called": part.name})
            for part in shopping.plan.parts
            if part.brief.person or part.name == part.brief.who
        ]
        if shopping.plan
        else shopping.briefs.values()
    )
    before, after = context.the_people.change(lambda book: with_order(book, order, briefs, context.today))
    noted = listed(key, before, after, context) if before != after else None
    outcome = context.say("draft_created", items=draft.order.in_words(), total=draft.order.total)
    return Result.of(
        "approved",
        f"{outcome} {draft.notice}",
        effect=Drafted(draft=draft, listed=noted),
        says=noted.says if noted and noted.list_id else "",
    )


def _current(ids: Iterable[str], context: Context) -> dict[str, Product]:
    return {product_id: context.current(product_id) for product_id in dict.fromkeys(ids)}


def _line(product: Product, variant: str | None, quantity: int, context: Context) -> Line:
    plan = context.shopping.plan
    recipient, label = context.shopping.brief.who or None, None
    if plan and (part := plan.part_with(product.id)):
        recipient, label = part.name, plan.label(part)
    return Line(product=product, quantity=quantity, variant=variant, recipient=recipient, label=label)


def _option(product: Product, name: str | None) -> Variant | None:
    if not product.variants or product.stock == 0:
        return None
    for variant in product.variants:
        if plain(variant.name) == plain(name or "") or (len(product.variants) == 1 and not name):
            return variant
    names = [variant.name for variant in product.variants if variant.stock != 0]
    why = f"{product.title} has options. Ask the shopper which, and give it as variant."
    raise Refusal(why, "stock", needs_option=product.id, options=names)


def _as_sold(product: Product, variant: Variant | None, context: Context) -> Product:
    """At the price and stock of the chosen option."""
    if product.source != LIVE:
        return product.as_variant(variant) if variant else product
    if not context.shops:
        raise Refusal(context.say("shops_not_asked", title=product.title), "stock")
    with unless_unreachable():
        market = context.market(product.price.currency, _brief_for(product, context))
        return context.shops.look_up(product, variant, market)


def _again(line: Line, current: Product, context: Context) -> Line:
    if current.source == LIVE:  # the line holds the very variant that was approved
        return line.model_copy(update={"product": _as_sold(line.product, None, context)})
    if line.variant and not _is_an_option(
        line.variant, current
    ):  # whatever the shop has left is something else
        raise Refusal(context.say("none_left", title=line.name), "stock")
    option = _option(current, line.variant)
    return line.model_copy(
        update={
            "product": _as_sold(current, option, context),
            "variant": option.name if option else line.variant,
        }
    )


def _is_an_option(name: str, product: Product) -> bool:
    return plain(name) in (plain(variant.name) for variant in product.variants)


def _price_shown(line: Line, context: Context) -> Money:
    """On its card, where it had one."""
    cards = (*context.shopping.cards, *context.shopping.shortlist)
    shown = next((card.product for card in cards if card.product.id == line.product.id), line.product)
    return next((option.price for option in shown.variants if option.name == line.variant), shown.price)


def _brief_for(product: Product, context: Context) -> Brief:
    part = (plan := context.shopping.plan) and plan.part_with(product.id)
    return part.brief if part else context.shopping.brief


def _order(lines: list[Line], gift_note: str | None, context: Context, before: list[Money]) -> Order:
    """`before` is what the shopper last saw each line's product priced at."""
    plan = context.shopping.plan
    budget, warnings = (plan.total, plan.gaps()) if plan else (context.shopping.brief.budget_max, [])
    for line, then in zip(lines, before, strict=True):
        product, brief = line.product, _brief_for(line.product, context)
        if product.stock is not None and line.quantity > product.stock:
            key = "only_left" if product.stock else "none_left"
            raise Refusal(context.say(key, title=line.name, stock=product.stock), "stock")
        if product.price != then:
            warnings.append(context.say("repriced", title=line.name, then=then, now=product.price))
        limits = brief.model_copy(update={"budget_max": None, "kind": None})
        if why := misfit(product, limits, context.today, context.language):
            warnings.append(f"{product.shown.title} {why}.")
        warnings += [f"{product.shown.title}: {warning}" for warning in product.warnings]
        warnings += [unchecked([product], brief, context)] * (product.source == LIVE)
    if len({line.product.price.currency for line in lines}) > 1:
        raise Refusal(context.say("mixed_currencies"), "stock")
    currency = (plan or context.shopping.brief).currency
    order = Order(
        lines=tuple(lines), gift_note=gift_note, language=context.language, shoppers_currency=currency
    )
    if budget and order.total.converts_to(budget.currency) and order.total.exceeds(budget):
        warnings.append(context.say("over_budget", budget=budget))
    return order.model_copy(update={"warnings": tuple(dict.fromkeys(warnings))})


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
