"""check_availability: stock, region and arrival date, or "unknown" where the source does not say."""

from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE
from tools.contract import Result, Tool, as_json
from tools.shopping.context import Context
from tools.shopping.effects import Found
from tools.shopping.fit import arrival
from tools.shopping.get_gift_details import Ids


def check_availability(wanted: Ids, context: Context) -> Result:
    products = [context.product(product_id) for product_id in wanted.ids]
    rows = [_availability(product, context) for product in products]
    notice = context.say("sample_notice") if any(product.source == SAMPLE for product in products) else ""
    note = "; ".join(context.say("checked", **row) for row in rows)
    answer = {"today": str(context.today), "gifts": rows} | ({"notice": notice} if notice else {})
    found = Found(prices={product.id: product.price for product in products})
    return Result(text=as_json(answer), note=f"{note}. {notice}".strip(), effect=found)


def _availability(product: Product, context: Context) -> dict[str, object]:
    return {
        "id": product.id,
        "title": product.shown.title,
        "stock": "unknown" if product.stock is None else product.stock,
        "ships_to": product.ships_to or ("anywhere" if product.source == SAMPLE else "unknown"),
        "arrives": str(arrival(product, context.today) or "unknown"),
    }


CHECK_AVAILABILITY = Tool(
    name="check_availability",
    description="Check stock, shipping regions and arrival dates.",
    arguments=Ids,
    run=check_availability,
    doing="Checking stock and delivery",
    checks=("ids",),
    read_only=True,
)
