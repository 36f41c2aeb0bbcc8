"""A product as its source words it. Every format is read into this, and nothing here is checked yet."""

import re
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from data.catalog.product import Shop
from data.text import plain, word_list

Json = dict[str, Any]


@dataclass
class Offer:
    """One thing to put in a cart: the product itself, or one of its options."""

    price: str
    place: str  # such as "row 12", for messages
    name: str = ""
    currency: str = ""
    stock: int | None = None
    ref: str = ""
    exact: bool = False  # written by a program, with a decimal point and no grouping
    skip: str = ""  # why it is not for sale


@dataclass
class Listing:
    key: str
    title: str
    place: str
    offers: list[Offer] = field(default_factory=list)
    description: str = ""
    category: str = ""
    tags: list[str] = field(default_factory=list)
    ages: str = ""  # "kids", "3+" or "5-8"
    traits: list[str] = field(default_factory=list)
    url: str = ""
    image: str = ""
    tip: str = ""
    shop: Shop | None = None
    skip: str = ""


UNPUBLISHED = "not published"


def cell(value: object) -> str:
    return "" if value is None else str(value).strip()


def split(value: object) -> list[str]:
    parts = value if isinstance(value, list) else re.split(r"[,;|]", cell(value))
    return [cell(part) for part in parts if cell(part)]


def first_link(links: str) -> str:
    return re.split(r"[,;|]\s*(?=https?:)", links)[0]


def is_no(answer: str) -> bool:
    return " ".join(re.split(r"[\s_]+", plain(answer))) in word_list("columns")["no"]


def count(text: str) -> int | None:
    """A stock count. An oversold product has none left."""
    whole = re.fullmatch(r"(-?\d{1,9})([.,]0{1,2})?", re.sub(r"[\s']|[.,](?=\d{3}$)", "", text))
    return max(0, int(whole[1])) if whole else None


def stock(available: str, quantity: str) -> int | None:
    return 0 if is_no(available) or is_no(quantity) else count(quantity)


def price_today(regular: str, sale: str, starts: str = "", ends: str = "") -> str | None:
    """None if the sale's dates cannot be read, as either price could then be wrong."""
    if not re.search(r"[1-9]", sale):
        return regular
    try:
        first, last = (date.fromisoformat(day[:10]) if day else date.today() for day in (starts, ends))
    except ValueError:
        return None
    return sale if first <= date.today() <= last else regular


SALE_DATES = "its sale dates are not written as 2026-12-31"
