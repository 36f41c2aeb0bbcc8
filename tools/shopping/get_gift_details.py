"""get_gift_details: everything the catalog says about some products."""

from pydantic import Field

from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE
from tools.contract import Arguments, ListOf, Result, Tool, as_json
from tools.shopping.context import Context
from tools.shopping.effects import Found
from tools.shopping.fit import kind_of, traits


class Ids(Arguments):
    ids: ListOf[str] = Field(min_length=1, max_length=10)


def get_gift_details(wanted: Ids, context: Context) -> Result:
    products = [context.product(product_id) for product_id in wanted.ids]
    return Result(
        text=as_json({"gifts": [_details(product, context) for product in products]}),
        note=", ".join(product.shown.title for product in products),
        effect=Found(prices={product.id: product.price for product in products}),
    )


def _details(product: Product, context: Context) -> dict[str, object]:
    shopping, shown = context.shopping, product.shown
    values = product.model_dump(include={"id", "category", "interests", "feel", "min_age", "max_age"}) | {
        "title": shown.title,
        "price": product.price.beside(shopping.brief.currency),
        "about": shown.description[:600],
        "kind": kind_of(product),
        "traits": sorted(traits(product)),
        "tip": shown.tip,
        "options": [option.name for option in product.variants if option.stock != 0][:30],
        "seller": product.seller,
        "rating": product.rating and product.rating.model_dump(),
        "warnings": product.warnings,
        "unbranded_idea": product.source == SAMPLE or None,
        "your_reason": next((card.reason for card in shopping.cards if card.product.id == product.id), None),
    }
    return {name: value for name, value in values.items() if value or value == 0}


GET_GIFT_DETAILS = Tool(
    name="get_gift_details",
    description="Read more about gifts, to compare them or answer a question.",
    arguments=Ids,
    run=get_gift_details,
    doing="Reading the details",
    checks=("ids",),
    read_only=True,
)
