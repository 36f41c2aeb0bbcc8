"""get_gift_details: everything the catalog says about some products."""

from pydantic import Field

from tools.contract import Arguments, ListOf, Result, Tool, as_json
from tools.shopping.context import Context
from tools.shopping.effects import Found


class Ids(Arguments):
    ids: ListOf[str] = Field(min_length=1, max_length=10)


def get_gift_details(wanted: Ids, context: Context) -> Result:
    products = [context.product(product_id) for product_id in wanted.ids]
    rows = [
        product.model_dump(include={"id", "title", "category", "interests", "traits", "min_age", "tip"})
        | {"price": product.price.beside(context.shopping.brief.currency), "about": product.description[:600]}
        | (
            {"options": [option.name for option in product.variants if option.stock != 0][:30]}
            if product.variants
            else {}
        )
        for product in products
    ]
    return Result(
        text=as_json({"gifts": rows}),
        note=", ".join(product.title for product in products),
        effect=Found(prices={product.id: product.price for product in products}),
    )


GET_GIFT_DETAILS = Tool(
    name="get_gift_details",
    description="Read more about gifts, to compare them or answer a question.",
    arguments=Ids,
    run=get_gift_details,
    doing="Reading the details",
    checks=("ids",),
    read_only=True,
)
