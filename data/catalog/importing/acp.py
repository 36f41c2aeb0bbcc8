"""The Agentic Commerce Protocol's feed: products with nested variants, priced in minor units."""

from data.catalog.importing.listing import Json, Listing, Offer, cell
from data.money import Money


def listing(product: Json, place: str) -> Listing:
    variants = product["variants"]
    first = variants[0] if variants else {}
    description = product.get("description") or first.get("description") or {}
    media = [*(product.get("media") or []), *(first.get("media") or [])]
    return Listing(
        key=cell(product.get("id")),
        title=cell(product.get("title") or first.get("title")),
        place=place,
        offers=[_offer(variant, place) for variant in variants],
        description=cell(description.get("plain") or description.get("html") or description.get("markdown")),
        category=cell((first.get("categories") or [{}])[0].get("value")),
        url=cell(product.get("url") or first.get("url")),
        image=next((cell(entry.get("url")) for entry in media if entry.get("type") == "image"), ""),
    )


def _offer(variant: Json, place: str) -> Offer:
    price, availability = variant.get("price"), variant.get("availability") or {}
    money = price and Money(minor=price["amount"], currency=price["currency"].upper())
    available = availability.get(
        "available", availability.get("status") not in ("out_of_stock", "discontinued")
    )
    options = " / ".join(cell(option.get("value")) for option in variant.get("variant_options") or [])
    return Offer(
        price=f"{money.amount:f} {money.currency}" if money else "",
        place=place,
        name=options or cell(variant.get("title")),
        stock=None if available else 0,
        ref=cell(variant.get("id")),
        exact=True,
    )
