"""Makes products of a catalog service's documents, which follow the Universal Commerce Protocol."""

import re
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from itertools import product as combinations
from typing import Any

from babel.numbers import get_currency_precision
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from data.catalog.importing.ages import ages
from data.catalog.importing.builder import MAX_DESCRIPTION, MAX_OPTIONS, MAX_TITLE, as_text
from data.catalog.live.calls import Json, NoAnswer
from data.catalog.product import LIVE, Product, Rating, Variant
from data.links import picture_link, web_link
from data.money import Money
from data.text import content_hash

# The protocol counts in ISO 4217's minor units, which for these are not Babel's.
ISO_DIGITS = dict.fromkeys(
    ["AFN", "ALL", "COP", "HUF", "IDR", "IRR", "KPW", "LAK", "LBP", "MGA", "MMK", "SOS", "SYP", "YER"], 2
) | {"IQD": 3}


class Price(BaseModel):
    amount: int = Field(gt=0, lt=10**15, strict=True)
    currency: str = Field(pattern="^[A-Z]{3}$")

    @property
    def money(self) -> Money:
        return Money.of(Decimal(self.amount).scaleb(-digits(self.currency)), self.currency)


class Stars(BaseModel):
    value: float = Field(ge=0, le=1000)
    scale_max: float = Field(5, gt=0, le=1000)
    count: int | None = None


class Medium(BaseModel):
    type: str = ""
    url: str


class Label(BaseModel):
    name: str = ""
    label: str


class Option(BaseModel):
    name: str
    values: list[Label]


class Seller(BaseModel):
    id: str = ""
    name: str = ""


class Offer(BaseModel):
    """What the protocol calls a variant: one option of a product, at one seller."""

    id: str
    price: Price
    availability: dict[str, Any] = {}
    url: str | None = None
    checkout_url: str | None = None
    seller: Seller = Seller()
    options: list[Label] = []
    media: list[Medium] = []
    rating: Stars | None = None


class Listed(BaseModel):
    id: str
    title: str
    description: dict[str, str] = {}
    media: list[Medium] = []
    variants: list[Offer] = Field(min_length=1)
    options: list[Option] = []
    selected: list[Label] = []
    rating: Stars | None = None
    metadata: dict[str, Any] = {}


class Message(BaseModel):
    type: str
    content: str
    path: str = ""


def digits(currency: str) -> int:
    return ISO_DIGITS.get(currency, get_currency_precision(currency))


def listed_in(document: Json) -> list[tuple[Listed, tuple[str, ...]]]:
    """Each product with the warnings on it. One that cannot be read spoils only itself."""
    entries = [document["product"]] if "product" in document else document.get("products")
    try:
        messages = TypeAdapter(list[Message]).validate_python(document.get("messages") or [])
    except ValidationError:
        raise NoAnswer("malformed") from None
    found = []
    for place, entry in enumerate(entries if isinstance(entries, list) else ()):
        with suppress(ValidationError):
            found.append((Listed.model_validate(entry), _warnings(messages, place)))
    if not (found or entries == [] or (entries is None and messages)):
        raise NoAnswer("malformed")
    return found


def product_of(listed: Listed, offer: Offer, warnings: tuple[str, ...], own_host: str | None) -> Product:
    title = as_text(listed.title, MAX_TITLE)
    description = as_text(
        listed.description.get("plain") or listed.description.get("html", ""), MAX_DESCRIPTION
    )
    youngest, oldest = ages("", title, description)
    pictures = (picture_link(m.url, own_host) for m in (*offer.media, *listed.media) if m.type == "image")
    stars, points = offer.rating or listed.rating, listed.metadata.get("unique_selling_points")
    return Product(
        id=f"{LIVE}:{content_hash(ascii([listed.id, offer.seller.id or offer.seller.name]))[:10]}",
        key=as_text(listed.id, 255),
        ref=as_text(offer.id, 255),
        title=title,
        description=description,
        tip=as_text(str(points[0]), 160) if points and isinstance(points, list) else "",
        price=offer.price.money,
        stock=0 if offer.availability.get("available") is False else None,
        min_age=youngest,
        max_age=oldest,
        image=next(filter(None, pictures), None),
        url=_unchanged(offer.url),
        checkout_url=_unchanged(offer.checkout_url),
        seller=as_text(offer.seller.name, 60) or None,
        rating=stars and _rating(stars, of_variant=stars is offer.rating),
        warnings=warnings,
        variants=_variants(listed, offer),
    )


def _rating(stars: Stars, of_variant: bool) -> Rating:
    return Rating(stars=round(5 * stars.value / stars.scale_max, 1), count=stars.count, of_variant=of_variant)


def _variants(listed: Listed, featured: Offer) -> tuple[Variant, ...]:
    """A search prices only the featured one. Whether another exists, and at what price, is looked up once it is chosen."""
    own = {(each.name, each.label) for each in featured.options}
    choices = [[(option.name, value.label) for value in option.values] for option in listed.options]
    if all(label == "Default Title" for choice in choices for _, label in choice):
        return ()
    return tuple(
        Variant(
            name=as_text(" / ".join(label for _, label in selected), 100),
            price=featured.price.money,
            ref=as_text(featured.id, 255)
            if set(selected) == own or all(len(c) == 1 for c in choices)
            else None,
            selected=selected,
        )
        for selected in islice(combinations(*choices), MAX_OPTIONS)
    )


def _warnings(messages: list[Message], place: int) -> tuple[str, ...]:
    """One that names no product is about them all."""
    return tuple(
        as_text(message.content, 500)
        for message in messages
        if message.type == "warning"
        and re.findall(r"products\[(\d+)]", message.path)[:1] in ([], [str(place)])
    )


def _unchanged(link: str | None) -> str | None:
    """The terms ask for a link as it was given, with every parameter."""
    return link if link and re.fullmatch(r"https?://[!-~]+", link) and web_link(link) else web_link(link)
