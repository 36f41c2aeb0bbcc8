"""One row for each thing on sale: Google Merchant feeds, OpenAI's flat feed and anyone's own table."""

import re
from collections.abc import Iterable, Mapping

from data.catalog.importing.listing import Json, Listing, cell
from data.catalog.importing.prices import currency_named
from data.catalog.importing.rows import listing_of, with_fields
from data.catalog.importing.table import Row, Table, column_name
from data.errors import Problem
from data.text import plain, word_list

FIELDS: dict[str, list[str]] = word_list("columns")["fields"]
NEEDED = ("title", "price")
SIZED = re.compile(
    r"(?P<stem>.*?[^\s,/(—–-])(?:\s*[,/(—–-]\s*|\s+)(?:(?i:size|taille|gr\.|größe|talla) )?"
    r"(?P<size>X{0,3}[SL]|M|[2-5]XL|(?:(?<=[-–—(/] )|(?<=\())(?i:small|medium|large)|(?:(?<=[Ss]ize )|(?<=aille ))\d\d?(?:[.,]5)?|(?:UK|US|EU) ?\d\d?(?:\.5)?)\)?"
)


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
    rows = [
        with_fields(source, {name: source[column] for name, column in columns.items()})
        for source in table.rows
    ]
    for row in rows:
        row["currency"] = row["currency"] or header_currency
    return [listing_of(group) for group in _by_size(rows)]


def unread(table: Table, chosen: Mapping[str, str]) -> list[str]:
    """Headers that mean nothing here. One of them may hold the stock, or a sale price."""
    unused = {column for row in table.rows for column in row} - {*_columns(table, chosen).values()}
    return [
        header[:40]
        for header, column in zip(table.headers, table.columns, strict=True)
        if header and column in unused
    ]


def _flattened(value: object) -> str:
    if isinstance(value, dict):  # {"value": 15, "currency": "USD"}
        return " ".join(map(cell, value.values()))
    return ", ".join(map(cell, value)) if isinstance(value, list) else cell(value)


def _columns(table: Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """The column that holds each field."""
    present = table.columns
    filled = {column for row in table.rows for column in row}
    present = [
        column for column in present if column in filled
    ] or present  # an empty Unit price is not the price
    bare = {column: _without_currency(column) for column in present}
    columns = {}
    for name, header in chosen.items():
        if name not in FIELDS:
            raise Problem(f"There is no field called {name!r}. There are: {', '.join(FIELDS)}.")
        if column_name(header) not in table.columns:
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


def _by_size(rows: list[Row]) -> list[list[Row]]:
    """With no group id, rows that differ only in a size or an option are one product."""
    groups: dict[object, list[Row]] = {}
    key: object = None
    alphabets = {
        plain(row["title"][:-2]) for row in rows if re.search(r" [A-KN-RT-Z]$", row["title"])
    }  # "Initial mug M"
    for row in rows:
        sized = None if plain(row["title"][:-2]) in alphabets else SIZED.fullmatch(row["title"])
        if row["group"]:
            key = row["group"], "id"
        elif row.any("size", "option", "colour"):
            bare = sized["stem"] if sized and row["size"] else row["title"]
            key = plain(bare) or (key if groups else id(row))
        else:
            key = (plain(sized["stem"]), "title") if sized else id(row)
        groups.setdefault(key, []).append(row)
    for key, group in groups.items():
        if len(group) > 1 and not group[0]["group"]:
            group[0]["note"] = "rows that differ in a size or an option were taken for one product"
            for row in group:
                if isinstance(key, tuple) and (sized := SIZED.fullmatch(row["title"])):
                    row.update(group_title=sized["stem"], size=sized["size"])
    return list(groups.values())
