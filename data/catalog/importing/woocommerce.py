"""WooCommerce's product export, and replies from its Store API."""

import itertools
import re
from collections import defaultdict
from dataclasses import replace
from decimal import Decimal
from itertools import groupby, islice

from data.catalog.importing import listing as read
from data.catalog.importing.builder import MAX_OPTIONS
from data.catalog.importing.listing import Json, Listing, Offer, cell
from data.catalog.importing.platforms import matching
from data.catalog.importing.rows import with_fields
from data.catalog.importing.table import Row, Table
from data.catalog.product import Shop
from data.text import plain, word_list

GROUPED = "a group, whose products are listed on their own"
FROM_PRICE = "This is the price of its cheapest option, to be chosen at the shop."


ANY = "a variation that leaves a size or an option open is offered in each, and links to the product's page"
TYPES = ("simple", "variable", "variation", "grouped", "external")
SHOWN = ("visible", "catalog", "search", "hidden")


def as_export(table: Table) -> Table | None:
    """Under English headers, whatever its language. None if it is no WooCommerce export."""
    known: dict[str, list[str]] = word_list("platforms")["woocommerce"]
    columns = table.columns
    names = {found[0]: name for name, each in known.items() if (found := matching(columns, each))}
    types = next((column for column in columns[:3] if _holds(table, column, TYPES)), None)
    if not (types or {"type", "name", "regular price"} <= {*columns}):
        return None
    names = _by_position(table, list(known)) | ({types: "type"} if types else {}) | names
    if not {"name", "regular price"} <= {*names.values()}:
        return None
    names |= _attributes(table)
    return Table(
        table.headers,
        [with_fields(row, {names[c]: text for c, text in row.items() if c in names}) for row in table.rows],
    )


def _holds(table: Table, column: str, words: tuple[str, ...]) -> bool:
    cells = [plain(row[column]).partition(",")[0] for row in table.rows[:200] if row[column]]
    return bool(cells) and sum(cell in words for cell in cells) > len(cells) / 2


def _by_position(table: Table, order: list[str]) -> dict[str, str]:
    """Only for a whole export, in which the visibility and the tax status are where they should be."""
    columns, anchor = table.columns, order.index("visibility in catalog")
    at = next((at for at, column in enumerate(columns[:9]) if _holds(table, column, SHOWN)), 0)
    rest = columns[at - 3 :]
    if (
        at < anchor
        or len(rest) < len(order) - 3
        or not _holds(table, columns[at + 5], ("taxable", "shipping", "none"))
    ):
        return {}
    return dict(zip((*columns[:3], *rest), order, strict=False))


def _attributes(table: Table) -> dict[str, str]:
    """Each is a run of headers with one number: its name, its values, and flags. A download's run holds an address."""
    names: dict[str, str] = {}
    for number, run in groupby(table.columns, lambda column: re.findall(r"\d+", column)):
        name, *others = run
        is_a_download = any("url" in column for column in others) or name.startswith("meta")
        if len(number) == 1 and others and not is_a_download:
            names |= {name: f"attribute {number[0]} name", others[0]: f"attribute {number[0]} values"}
    return names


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
        offers=_specific_first(
            [offer for each in variations or [row] for offer in _exported_offers(each, row)]
        ),
        notes=[ANY] * any(not all(_chosen(each, row).values()) for each in variations),
        description=f"<p>{row['short description']}</p>{row['description']}".replace("\\n", " "),
        category=row["categories"].partition(",")[0],
        tags=read.split(row["tags"]),
        url=row["external url"] or (f"{address}/?p={row['id']}" if address and row["id"].isdecimal() else ""),
        image=read.first_link(row["images"]),
        shop=Shop(platform="woocommerce", address=address) if address and "external" not in kind else None,
        skip=read.UNPUBLISHED if hidden else GROUPED if "grouped" in kind else "",
    )


def _chosen(variation: Row, parent: Row) -> dict[int, str]:
    """By the number of the parent's attribute. A variation numbers its own afresh."""
    own = {plain(variation[f"attribute {n} name"]): variation[f"attribute {n} values"] for n in range(1, 10)}
    own.pop("", None)
    numbers = {plain(parent[f"attribute {n} name"]): n for n in range(1, 10)}
    return {numbers.get(name, -place): value for place, (name, value) in enumerate(own.items(), 1)}


def _exported_offers(row: Row, parent: Row) -> list[Offer]:
    dates = row["date sale price starts"], row["date sale price ends"]
    price = read.price_today(row["regular price"], row["sale price"], *dates)
    quantity = parent["stock"] if plain(row["stock"]) == "parent" else row["stock"]
    backorders = row["backorders allowed"] and not read.is_no(row["backorders allowed"])
    is_late = plain(row["in stock"]) == "backorder" or bool(
        backorders and read.count(quantity.lstrip("'")) == 0
    )
    offer = Offer(
        price=price or "",
        place=row.place,
        stock=None if is_late else read.stock(row["in stock"], "" if backorders else quantity),
        ref=row["id"],
        skip=read.UNPUBLISHED if _is_unpublished(row) else read.SALE_DATES if price is None else "",
        on_back_order=is_late,
    )
    chosen = _chosen(row, parent) if row is not parent else {}
    return _spelt_out(
        offer,
        [
            (value, re.split(r"(?<!\\), ?| \| ", parent[f"attribute {n} values"]))
            for n, value in chosen.items()
        ],
    )


def _spelt_out(offer: Offer, attributes: list[tuple[str, list[str]]]) -> list[Offer]:
    """Each attribute is what was chosen, and all that could be. A link cannot add a variation of "any size"."""
    ref = offer.ref if all(chosen for chosen, _ in attributes) else ""
    combinations = itertools.product(
        *([chosen] if chosen else values or [""] for chosen, values in attributes)
    )
    return [
        replace(offer, name=" / ".join(filter(None, each)).replace("\\,", ","), ref=ref)
        for each in islice(combinations, MAX_OPTIONS + 1)
    ]


def _specific_first(offers: list[Offer]) -> list[Offer]:
    """Where "Red, any size" overlaps "Red, XL", the latter stands."""
    specific = {offer.name for offer in offers if offer.ref}
    return [offer for offer in offers if offer.ref or offer.name not in specific]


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
        listing.offers = _specific_first(
            [
                offer
                for choice in choices
                if variations is None or choice["id"] in by_id
                for offer in _spelt_out(
                    _offer(by_id.get(choice["id"], product), place, cell(choice["id"])),
                    _choice(choice, product),
                )
            ]
        )
    else:
        listing.offers = [_offer(product, place, ref=cell(product["id"]))]
    return listing


def _choice(choice: Json, product: Json) -> list[tuple[str, list[str]]]:
    terms = {
        attribute.get("name"): {
            term.get("slug"): cell(term.get("name")) for term in attribute.get("terms") or []
        }
        for attribute in product.get("attributes") or []
    }
    return [
        (known.get(chosen["value"], cell(chosen["value"])), list(known.values()))
        for chosen in choice["attributes"]
        for known in [terms.get(chosen["name"], {})]
    ]


def _offer(entry: Json, place: str, ref: str = "") -> Offer:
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
        currency=cell(prices.get("currency_code")),
        stock=(read.count(cell(entry.get("low_stock_remaining"))) or None) if on_sale else 0,
        ref=ref,
        exact=True,
        on_back_order=bool(on_sale and entry.get("is_on_backorder")),
    )
