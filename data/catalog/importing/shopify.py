"""Shopify's product export, with old or new headers, and its products.json."""

from urllib.parse import quote

from data.catalog.importing import listing as read
from data.catalog.importing.listing import Json, Listing, Offer, cell
from data.catalog.importing.table import Row, Table
from data.catalog.product import Shop
from data.text import plain

HANDLE, PRICE = ("handle", "url handle"), ("variant price", "price")
OPTIONS = ("option1 value", "option2 value", "option3 value")
NO_OPTIONS = "default title"


def is_export(table: Table) -> bool:
    return all(set(names) & set(table.columns) for names in (HANDLE, PRICE, ("title",)))


def from_export(table: Table, address: str | None) -> list[Listing]:
    """Rows that share a handle are one product. The export has no variant ids, so no cart link comes of it."""
    groups: dict[str, list[Row]] = {}
    for row in table.rows:
        groups.setdefault(row.any(*HANDLE, "title") or row.place, []).append(row)
    return [_exported(handle, rows, address) for handle, rows in groups.items()]


def _exported(handle: str, rows: list[Row], address: str | None) -> Listing:
    main = next((row for row in rows if row["title"]), rows[0])
    hidden = read.is_no(main.any("published", "published on online store")) or read.is_no(main["status"])
    return Listing(
        key=handle,
        title=main["title"],
        place=main.place,
        offers=[_exported_offer(row) for row in rows if row.any(*PRICE, *OPTIONS)],  # the rest add pictures
        description=main.any("body html", "description"),
        category=main.any("type", "product category"),
        tags=read.split(main["tags"]),
        ages=main["google shopping age group"],
        url=_page(address, handle),
        image=next(filter(None, (row.any("image src", "product image url") for row in rows)), ""),
        skip=read.UNPUBLISHED if hidden else "",
    )


def _exported_offer(row: Row) -> Offer:
    policy = row.any("variant inventory policy", "continue selling when out of stock")
    # Shopify sells an untracked product whatever its count says.
    limited = row.any("variant inventory tracker", "inventory tracker") or (policy == "")
    counted = limited and plain(policy) not in ("continue", "true")
    return Offer(
        price=row.any(*PRICE),
        place=row.place,
        name=" / ".join(row[name] for name in OPTIONS if plain(row[name]) not in ("", NO_OPTIONS)),
        stock=read.count(row.any("variant inventory qty", "inventory quantity")) if counted else None,
    )


def from_reply(product: Json, address: str | None) -> Listing:
    handle = cell(product.get("handle"))
    place, images = f"product {handle[:40]}", product.get("images") or [{}]
    return Listing(
        key=handle,
        title=cell(product.get("title")),
        place=place,
        offers=[
            Offer(
                price=cell(variant.get("price")),
                place=place,
                name="" if plain(name := cell(variant.get("title"))) == NO_OPTIONS else name,
                stock=0 if variant.get("available") is False else None,
                # A plain cart link cannot add what is sold only by subscription.
                ref=""
                if product.get("requires_selling_plan") or variant.get("requires_selling_plan")
                else cell(variant.get("id")),
                exact=True,
            )
            for variant in product["variants"]
        ],
        description=cell(product.get("body_html")),
        category=cell(product.get("product_type")),
        tags=read.split(product.get("tags")),
        url=_page(address, handle),
        image=cell(images[0].get("src")),
        shop=Shop(platform="shopify", address=address) if address else None,
        skip=read.UNPUBLISHED if product.get("published_at", True) is None else "",
    )


def _page(address: str | None, handle: str) -> str:
    return f"{address}/products/{quote(handle, safe='')}" if address else ""
