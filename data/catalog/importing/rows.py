"""From the rows of one product, with their cells under the fields' names, to a listing."""

import re
from collections.abc import Mapping
from itertools import takewhile

from data.catalog.importing import listing as read
from data.catalog.importing.listing import Listing, Offer
from data.catalog.importing.table import Row
from data.text import plain, word_list

ADULT = "The seller marks it for adults only."


def with_fields(source: Row, fields: Mapping[str, str]) -> Row:
    """Other cells, from the same place in the file."""
    row = Row(fields)
    row.place, row.ragged = source.place, source.ragged
    return row


def listing_of(rows: list[Row]) -> Listing:
    first = rows[0]
    titles = [row["title"] for row in rows if row["title"]] or [""]
    words = takewhile(lambda same: len(set(same)) == 1, zip(*map(str.split, titles), strict=False))
    shared = " ".join(same[0] for same in words).rstrip(" (,:/—–-") if len(set(titles)) > 1 else ""
    title = first["group_title"] or shared or titles[0]
    gender, is_adult = (
        word_list("columns")["genders"].get(plain(first["gender"])),
        read.is_yes(first["adult"]),
    )
    offers = [_offer(row, first, title, len(rows) > 1) for row in rows]
    is_hidden = all(offer.skip == read.UNPUBLISHED for offer in offers)
    is_a_total = plain(title).strip(" :") in word_list("columns")["totals"]
    return Listing(
        key=first.any("group", "id"),
        title=title,
        place=first.place,
        offers=offers,
        description=first["description"],
        category="" if first["category"].isdecimal() else first["category"],
        tags=read.split(first["tags"]) + read.split(first["material"]),
        ages="18+" if is_adult else first["ages"],
        traits=[gender] if gender else [],
        url=first["url"],
        image=read.first_link(next(filter(None, (row["image"] for row in rows)), "")),
        skip="a total, not a product" if is_a_total else read.UNPUBLISHED if is_hidden else "",
        warnings=[ADULT] * is_adult,
        notes=[first["note"]] if first["note"] else [],
        shares_stock=bool(first["shared_stock"] or first["tracked"] == "product"),
    )


def _offer(row: Row, first: Row, title: str, has_others: bool) -> Offer:
    starts, _, ends = row["sale_dates"].partition("/")
    is_on = read.is_running(row["sale_starts"] or starts, row["sale_ends"] or ends)
    sale = "" if read.is_no(row["on_sale"]) else read.positive(row["sale_price"])
    is_percent = bool(read.positive(row["discount_percent"]) and not read.positive(row["discount"]))
    discount = read.positive(row["discount"]) or read.positive(row["discount_percent"])
    # A colour alone describes a product. A size is a choice, even the only one.
    option = " / ".join(
        filter(None, (row["option"], row["colour"] * (has_others or bool(row["size"])), row["size"]))
    )
    is_counted = not read.is_no(row["tracked"] or first["tracked"])
    offer = Offer(
        price=sale if sale and is_on else row["price"],
        place=row.place,
        name=option or row["title"].removeprefix(title).strip(" ,:/—–-()"),
        currency=row["currency"] or (re.sub(r"[\d\s.,']", "", row["price"]) if sale and is_on else ""),
        stock=read.stock(row["available"], row["stock"] * is_counted),
        ref=row["id"],
        url=row["url"] if row["url"] != first["url"] else "",
        surcharge=row["surcharge"],
        discount=discount + "%" * (is_percent or plain(row["discount_kind"]) == "percent")
        if discount and is_on
        else "",
    )
    if row.ragged:
        offer.skip = "more cells than the header has, as when a comma is not in quotes"
    elif any(
        read.is_no(row[name] or first[name] * (not row["title"])) for name in ("published", "visibility")
    ):
        offer.skip = read.UNPUBLISHED
    elif is_on is None and (sale or discount):
        offer.skip = read.SALE_DATES
    return offer
