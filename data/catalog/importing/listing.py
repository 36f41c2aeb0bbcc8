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
    url: str = ""  # where it has a page of its own
    surcharge: str = ""
    discount: str = ""  # "5" or "10%", taken off after the surcharge
    on_back_order: bool = False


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
    warnings: list[str] = field(default_factory=list)  # for the shopper
    notes: list[str] = field(default_factory=list)  # for whoever imports it: what was guessed
    shares_stock: bool = False  # its options have one count between them


UNPUBLISHED = "not published"


def cell(value: object) -> str:
    return "" if value is None else str(value).strip()


def split(value: object) -> list[str]:
    parts = value if isinstance(value, list) else re.split(r"[,;|]", cell(value))
    return [cell(part) for part in parts if cell(part)]


def first_link(links: str) -> str:
    return re.split(r"[,;|\s]\s*(?=https?:)", links)[0]


def is_no(answer: str) -> bool:
    return " ".join(re.split(r"[\s_]+", plain(answer))) in word_list("columns")["no"]


def is_yes(answer: str) -> bool:
    return plain(answer) in ("yes", "true", "1", "y")


def positive(amount: str) -> str:
    """Exports write 0.00 for "none"."""
    return amount if re.search(r"[1-9]", amount) else ""


def count(text: str) -> int | None:
    """A stock count. An oversold product has none left."""
    whole = re.fullmatch(r"(-?\d{1,9})([.,]0{1,2})?", re.sub(r"[\s']|[.,](?=\d{3}$)", "", text))
    return max(0, int(whole[1])) if whole else None


def stock(available: str, quantity: str) -> int | None:
    return 0 if is_no(available) or is_no(quantity) else count(quantity)


def is_running(starts: str, ends: str) -> bool | None:
    """None if a sale's dates cannot be read, as either price could then be wrong."""
    try:
        readings = {
            _day(starts, day_first) <= date.today() <= _day(ends, day_first) for day_first in (True, False)
        }
    except ValueError:
        return None
    return readings.pop() if len(readings) == 1 else None


def price_today(regular: str, sale: str, starts: str = "", ends: str = "") -> str | None:
    if not positive(sale):
        return regular
    return {True: sale, False: regular, None: None}[is_running(starts, ends)]


def _day(text: str, day_first: bool) -> date:
    """A spreadsheet writes dates again in its own way. With none, today."""
    if not (local := re.match(r"(\d\d?)([./-])(\d\d?)\2(\d{4})", text)):
        return date.fromisoformat(text[:10].replace("/", "-")) if positive(text) else date.today()
    one, other = int(local[1]), int(local[3])
    is_day_first = one > 12 or (other <= 12 and (day_first or local[2] == "."))
    return date(int(local[4]), *((other, one) if is_day_first else (one, other)))


SALE_DATES = "its sale dates are not written as 2026-12-31"
