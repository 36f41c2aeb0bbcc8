"""Reads the public catalog of a Shopify or WooCommerce shop, and looks up one product in it."""

from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from itertools import count
from typing import Literal
from urllib.parse import quote

from data.catalog.fetch import FORBIDDEN, Fetcher
from data.catalog.importing import shopify, woocommerce
from data.catalog.importing.builder import MAX_PRODUCTS, build
from data.catalog.importing.files import unexpected_shapes
from data.catalog.importing.listing import Json, Listing
from data.catalog.importing.prices import currency_code
from data.catalog.origin import Origin
from data.catalog.product import Product
from data.errors import Problem, Unreachable

Platform = Literal["shopify", "woocommerce"]
PAGES: dict[Platform, str] = {
    "shopify": "/products.json?limit=250&page=",
    "woocommerce": "/wp-json/wc/store/v1/products?catalog_visibility=catalog&per_page=100&page=",
}
STORE_API = "/wp-json/wc/store/v1/products"
LAST_SHOPIFY_PAGE = 100  # Shopify serves 25,000 products at most
RECHECK_SECONDS = 10


def platform_at(address: str, fetcher: Fetcher) -> Platform | None:
    forbidden = None
    for platform, path in PAGES.items():
        try:
            reply = fetcher.get(f"{address}{path}1").json()
        except Unreachable as why:
            if str(why) != FORBIDDEN:
                raise
            forbidden = why  # a firewall that refuses one platform's path may allow the other's
            continue
        if (
            isinstance(reply, list)
            if platform == "woocommerce"
            else isinstance(reply, dict) and "products" in reply
        ):
            return platform
    if forbidden:
        raise forbidden
    return None


def read_shop(origin: Origin, fetcher: Fetcher) -> list[Listing]:
    listings, address = [], origin.location
    currency = _shopify_currency(address, fetcher) if origin.kind == "shopify" else ""
    with unexpected_shapes():
        if origin.kind == "shopify":
            found = (
                _priced_in(currency, shopify.from_reply(entry, address))
                for entry in _paged(address + PAGES["shopify"], fetcher, LAST_SHOPIFY_PAGE)
            )
        else:
            found = (
                _woo_listing(entry, address, fetcher)
                for entry in _paged(address + PAGES["woocommerce"], fetcher)
            )
        for listing in found:
            listings.append(listing)
            fetcher.progress(f"Read {len(listings):,} products")
    return listings


def look_up(origin: Origin, product: Product) -> Product | None:
    """None if the shop no longer sells it."""
    address, key = origin.location, quote(product.key or "", safe="")
    path = f"/products/{key}.js" if origin.kind == "shopify" else f"{STORE_API}/{key}"
    with closing(Fetcher(address, patience=RECHECK_SECONDS, pause=0.05)) as fetcher, unexpected_shapes():
        page = fetcher.get(address + path)
        if page.status in (404, 410):
            return None
        if not (entry := page.json()):
            raise Unreachable("The shop's answer was not a product.")
        if origin.kind == "woocommerce":
            listing = _woo_listing(entry, address, fetcher)
        else:  # here alone, Shopify gives hundredths, whatever the currency
            variants = [
                variant | {"price": Decimal(variant["price"]).scaleb(-2)} for variant in entry["variants"]
            ]
            listing = shopify.from_reply(
                {
                    "title": product.title,
                    "handle": product.key,
                    "variants": variants,
                    "requires_selling_plan": entry.get("requires_selling_plan"),
                },
                address,
            )
            listing = _priced_in(_shopify_currency(address, fetcher), listing)
    return next(iter(build(product.source, [listing], product.price.currency).products), None)


def _paged(address: str, fetcher: Fetcher, last: int = MAX_PRODUCTS) -> Iterator[Json]:
    seen: set[object] = set()
    for number in count(1):
        page = fetcher.get(f"{address}{number}")
        if (reply := page.json()) is None:  # half a catalog would look like a whole one
            raise Unreachable(f"Page {number} of the shop's catalog could not be read (HTTP {page.status}).")
        entries = [
            entry
            for entry in (reply["products"] if isinstance(reply, dict) else reply)
            if entry["id"] not in seen
        ]
        seen.update(entry["id"] for entry in entries)
        if max(len(seen), int(page.headers.get("x-wp-total", 0))) > MAX_PRODUCTS:
            raise Problem(f"The shop has more products than the limit of {MAX_PRODUCTS:,}.")
        yield from entries
        if not entries or number >= int(page.headers.get("x-wp-totalpages", last)):
            return


def _woo_listing(entry: Json, address: str, fetcher: Fetcher) -> Listing:
    query = f"{address}{STORE_API}?type=variation&parent={int(entry['id'])}&per_page=100&page="
    return woocommerce.from_reply(
        entry, address, list(_paged(query, fetcher)) if entry.get("variations") else None
    )


def _shopify_currency(address: str, fetcher: Fetcher) -> str:
    """The cart's comes first: prices are shown in the visitor's currency, which may not be the shop's."""
    try:
        cart = fetcher.get(f"{address}/cart.js").json()
    except Unreachable:  # it is throttled harder than the rest
        cart = None
    reply = (
        cart
        if isinstance(cart, dict) and cart.get("currency")
        else fetcher.get(f"{address}/meta.json").json()
    )
    return currency_code(str(reply["currency"])) if isinstance(reply, dict) and reply.get("currency") else ""


def _priced_in(currency: str, listing: Listing) -> Listing:
    for offer in listing.offers:
        offer.currency = currency
    return listing
