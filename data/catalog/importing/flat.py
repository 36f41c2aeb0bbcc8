"""One row for each thing on sale: Google Merchant feeds, OpenAI's flat feed and anyone's own table."""

import re
from collections.abc import Iterable, Mapping
from itertools import takewhile

from data.catalog.importing import listing as read
from data.catalog.importing.listing import Json, Listing, Offer, cell
from data.catalog.importing.prices import currency_named
from data.catalog.importing.table import Row, Table, column_name
from data.errors import Problem
from data.text import plain, word_list

FIELDS: dict[str, list[str]] = word_list("columns")["fields"]
NEEDED = ("title", "price")


class NeedsColumns(Problem):
    def __init__(self, why: str, headers: list[str]) -> None:
        self.headers = [header[:60] for header in headers if header]
        super().__init__(
            f"{why} The columns are: {', '.join(self.headers[:20]) or 'none'}. "
            "Say which is which, as in --column title=Item --column price=Cost."
        )


def from_records(records: Iterable[Json]) -> Table:
    """JSON objects or XML items, as rows."""
    rows, headers = [], dict[str, None]()
    for number, record in enumerate(records, 1):
        headers |= dict.fromkeys(record)
        row = Row({column_name(name): _flattened(value) for name, value in record.items()})
        row.place = f"item {number}"
        rows.append(row)
    return Table(list(headers), rows)


def listings(table: Table, chosen: Mapping[str, str]) -> list[Listing]:
    columns = _columns(table, chosen)
    header_currency = _currency_in(columns["price"])
    groups: dict[object, list[Row]] = {}
    for source in table.rows:
        row = Row({name: source[column] for name, column in columns.items()})
        row.place, row.ragged = source.place, source.ragged
        row["currency"] = row["currency"] or header_currency
        groups.setdefault(row["group"] or id(row), []).append(row)
    return [_listing(rows) for rows in groups.values()]


def _flattened(value: object) -> str:
    if isinstance(value, dict):  # {"value": 15, "currency": "USD"}
        return " ".join(map(cell, value.values()))
    return ", ".join(map(cell, value)) if isinstance(value, list) else cell(value)


def _columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column that holds each field."""
    present = table.columns
    bare = {column: _without_currency(column) for column in present}
    columns = {}
    for name, header in chosen.items():
        if name not in FIELDS:
            raise Problem(f"There is no field called {name!r}. There are: {', '.join(FIELDS)}.")
        if column_name(header) not in present:
            raise NeedsColumns(f"There is no column called {header!r}.", table.headers)
        columns[name] = column_name(header)
    for name, usual in FIELDS.items():
        found = next(
            filter(
                None,
                ([c for c in present if bare[c] == word and c not in columns.values()] for word in usual),
            ),
            [],
        )
        if name in NEEDED and name not in columns and len(found) != 1:
            trouble = "More than one column could be" if found else "No column was recognised as"
            raise NeedsColumns(f"{trouble} the {name}.", table.headers)
        if found:
            columns.setdefault(name, found[0])
    return columns


def _currency_in(column: str) -> str:
    """From a header such as "price_gbp" or "Prix (€)"."""
    last = column.rpartition(" ")[2]
    return last if " " in column and (currency_named(last) or last in "$¥") else ""


def _without_currency(column: str) -> str:
    return column.removesuffix(_currency_in(column)).strip().removesuffix(" in").removesuffix(" en")


def _listing(rows: list[Row]) -> Listing:
    first = rows[0]
    titles = [row["title"] for row in rows]
    words = takewhile(lambda same: len(set(same)) == 1, zip(*map(str.split, titles), strict=False))
    shared = " ".join(same[0] for same in words).rstrip(" (,:/—–-") if len(rows) > 1 else ""
    title = first["group_title"] or shared or titles[0]
    gender = word_list("columns")["genders"].get(plain(first["gender"]))
    return Listing(
        key=first.any("group", "id"),
        title=title,
        place=first.place,
        offers=[_offer(row, title) for row in rows],
        description=first["description"],
        category="" if first["category"].isdecimal() else first["category"],
        tags=read.split(first["tags"]) + read.split(first["material"]),
        ages=first["ages"],
        traits=[gender] if gender else [],
        url=first["url"],
        image=read.first_link(first["image"]),
        skip="a total, not a product" if plain(title).strip(" :") in word_list("columns")["totals"] else "",
    )


def _offer(row: Row, title: str) -> Offer:
    price = read.price_today(row["price"], row["sale_price"], *row["sale_dates"].split("/", 1))
    option = " / ".join(filter(None, (row["option"], row["colour"], row["size"])))
    offer = Offer(
        price=price or "",
        place=row.place,
        name=option or row["title"].removeprefix(title).strip(" ,:/—–-"),
        currency=row["currency"] or (re.sub(r"[\d\s.,']", "", row["price"]) if price != row["price"] else ""),
        stock=read.stock(row["available"], row["stock"]),
        ref=row["id"],
    )
    if row.ragged:
        offer.skip = "more cells than the header has, as when a comma is not in quotes"
    elif read.is_no(row["published"]):
        offer.skip = read.UNPUBLISHED
    elif price is None:
        offer.skip = read.SALE_DATES
    return offer
