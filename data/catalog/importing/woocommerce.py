"""WooCommerce's product export, and replies from its Store API."""

import re
from collections import defaultdict
from decimal import Decimal

from data.catalog.importing import listing as read
from data.catalog.importing.listing import Json, Listing, Offer, cell
from data.catalog.importing.table import Row, Table
from data.catalog.product import Shop
from data.text import plain

GROUPED = "a group, whose products are listed on their own"
FROM_PRICE = "This is the price of its cheapest option, to be chosen at the shop."


def is_export(table: Table) -> bool:
    return {"type", "name", "regular price"} <= set(table.columns)


def from_export(table: Table, address: str | None) -> list[Listing]:
    variations: dict[str, list[Row]] = defaultdict(list)
    products: list[Row] = []
    for row in table.rows:
        (variations[plain(row["parent"])] if "variation" in plain(row["type"]) else products).append(row)
    listings = [
        _exported(
            row,
            variations.pop(plain(row["sku"]) or "\0", []) + variations.pop(f"id:{row['id']}", []),
            address,
        )
        for row in products
    ]
    orphans = [row for rows in variations.values() for row in rows]
    return listings + [
        Listing("", "", row.place, skip="a variation whose parent is missing") for row in orphans
    ]


def _exported(row: Row, variations: list[Row], address: str | None) -> Listing:
    kind, hidden = plain(row["type"]), _is_unpublished(row) or plain(row["visibility in catalog"]) == "hidden"
    return Listing(
        key=row.any("id", "sku"),
        title=row["name"],
        place=row.place,
        offers=[_exported_offer(variation, row) for variation in variations or [row]],
        description=f"<p>{row['short description']}</p>{row['description']}".replace("\\n", " "),
        category=row["categories"].partition(",")[0],
        tags=read.split(row["tags"]),
        url=row["external url"] or (f"{address}/?p={row['id']}" if address and row["id"].isdecimal() else ""),
        image=read.first_link(row["images"]),
        shop=Shop(platform="woocommerce", address=address) if address and "external" not in kind else None,
        skip=read.UNPUBLISHED if hidden else GROUPED if "grouped" in kind else "",
    )


def _exported_offer(row: Row, parent: Row) -> Offer:
    dates = row["date sale price starts"], row["date sale price ends"]
    price = read.price_today(row["regular price"], row["sale price"], *dates)
    values = [
        row[f"attribute {n} value s"]
        for n in range(1, 10)
        if row[f"attribute {n} name"] and row is not parent
    ]
    quantity = parent["stock"] if plain(row["stock"]) == "parent" else row["stock"]
    backorders = row["backorders allowed"] and not read.is_no(row["backorders allowed"])
    return Offer(
        price=price or "",
        place=row.place,
        name=" / ".join(filter(None, values)),
        stock=read.stock(row["in stock"], "" if backorders else quantity),
        ref=row["id"] if all(values) else "",  # a link cannot add a variation that leaves something unchosen
        skip=read.UNPUBLISHED if _is_unpublished(row) else read.SALE_DATES if price is None else "",
    )


def _is_unpublished(row: Row) -> bool:
    return read.is_no(row["published"].lstrip("'"))


def from_reply(product: Json, address: str | None, variations: list[Json] | None = None) -> Listing:
    """`variations` are the full entries, which a saved list of products does not hold."""
    place, link = f"product {cell(product['id'])[:20]}", cell(product.get("permalink"))
    address = address or next(iter(re.findall(r"^(https?://[^?#@\s]+?)/product/", link)), None)
    listing = Listing(
        key=cell(product["id"]),
        title=cell(product.get("name")),
        place=place,
        description=f"<p>{cell(product.get('short_description'))}</p>{cell(product.get('description'))}",
        category=cell((product.get("categories") or [{}])[0].get("name")),
        tags=[cell(tag.get("name")) for tag in product.get("tags") or []],
        url=link,
        image=cell((product.get("images") or [{}])[0].get("src")),
        shop=Shop(platform="woocommerce", address=address) if address else None,
        skip={"grouped": GROUPED, "external": "sold by another shop"}.get(cell(product.get("type")), ""),
    )
    choices = product.get("variations") or []
    if variations is None and product["prices"].get("price_range"):
        listing.offers, listing.tip = [_offer(product, place)], FROM_PRICE
    elif choices:
        by_id = {variation["id"]: variation for variation in variations or []}
        listing.offers = [
            _offer(by_id.get(choice["id"], product), place, *_choice(choice, product))
            for choice in choices
            if variations is None or choice["id"] in by_id
        ]
    else:
        listing.offers = [_offer(product, place, ref=cell(product["id"]))]
    return listing


def _choice(choice: Json, product: Json) -> tuple[str, str]:
    """A variation's name, and its id if a link can add it."""
    names = {
        (attribute.get("name"), term.get("slug")): cell(term.get("name"))
        for attribute in product.get("attributes") or []
        for term in attribute.get("terms") or []
    }
    values = [
        names.get((chosen["name"], chosen["value"]), cell(chosen["value"])) for chosen in choice["attributes"]
    ]
    return " / ".join(filter(None, values)), cell(choice["id"]) if all(values) else ""


def _offer(entry: Json, place: str, name: str = "", ref: str = "") -> Offer:
    prices = entry["prices"]
    minor, on_sale = (
        cell(prices.get("price")),
        entry.get("is_in_stock", True) and entry.get("is_purchasable", True),
    )
    return Offer(
        price=f"{Decimal(minor).scaleb(-int(prices['currency_minor_unit'])):f}"
        if minor.isdecimal()
        else minor,
        place=place,
        name=name,
        currency=cell(prices.get("currency_code")),
        stock=read.count(cell(entry.get("low_stock_remaining"))) if on_sale else 0,
        ref=ref,
        exact=True,
    )
