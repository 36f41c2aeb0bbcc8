"""Links that open a shop's own checkout with the order in its cart. They need no key."""

import re
from urllib.parse import quote, urlencode

from data.catalog.product import Shop
from data.catalog.sample_source import SAMPLE
from data.phrases import phrase
from tools.checkout.order import Line, Order


def cart_links(order: Order) -> tuple[tuple[str, ...], list[str]]:
    """One link for each shop, or a product's own page where no link can fill a cart, and what to know of them."""
    carts: dict[Shop, list[str]] = {}
    pages, caveats = [], []
    for line in order.lines:
        product = line.product
        if product.checkout_url:
            pages.append(sellers_link(line))
        elif product.shop and product.ref and product.ref.isdecimal():
            carts.setdefault(product.shop, []).append(f"{product.ref}:{line.quantity}")
        elif product.url and product.source != SAMPLE:
            pages.append(product.url)
    sold_live = [line for line in order.lines if line.product.checkout_url]
    if carts or sold_live:
        caveats.append(phrase("draft_tax", order.language))
    if any(line.quantity > 1 and sellers_link(line) == line.product.checkout_url for line in sold_live):
        caveats.append(phrase("draft_quantity", order.language))
    if sold_live and order.gift_note:
        caveats.append(phrase("draft_no_note", order.language))
    if any(shop.platform == "woocommerce" for shop in carts):
        caveats.append(phrase("draft_woocommerce", order.language))
    if len(pages) > len(sold_live):
        caveats.append(phrase("draft_page", order.language))
    links = [_link(shop, ",".join(items), order.gift_note) for shop, items in carts.items()]
    return (*links, *dict.fromkeys(pages)), caveats


def sellers_link(line: Line) -> str:
    """As the seller gave it, but for the quantity."""
    return re.sub(
        r"(/(?:cart|buy)/\d+):1(?=\?|$)", rf"\1:{line.quantity}", line.product.checkout_url or "", count=1
    )


def _link(shop: Shop, items: str, note: str | None) -> str:
    if shop.platform == "woocommerce":
        return f"{shop.address}/checkout-link/?products={items}"
    return f"{shop.address}/cart/{items}" + (f"?{urlencode({'note': note}, quote_via=quote)}" if note else "")
