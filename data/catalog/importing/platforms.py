"""Puts a platform's export into the fields of a plain table, as words/platforms.toml describes it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from itertools import islice, product

from data.catalog.importing import listing as read
from data.catalog.importing.builder import MAX_OPTIONS
from data.catalog.importing.listing import Listing
from data.catalog.importing.rows import listing_of, with_fields
from data.catalog.importing.table import Row, Table
from data.text import plain, word_list

INHERITED = ("discount", "discount_kind", "currency", "available")
PRICE_RULE = re.compile(r"\[(FIXED|ADD|REMOVE)\](.*)")
EXCLUDES_TAX = re.compile(r"tax excl|base price| ht$")
ONE_PRICE = "the file has one price and one count for all the options, and the shop may charge more for some"


@dataclass(frozen=True)
class Platform:
    name: str
    marks: list[list[str]]
    rows: str = ""
    link: str = ""
    picture_prefix: str = ""
    choices_apart: str = ""
    option_values: str = ""
    published_may_mean_sold_out: bool = False
    fields: dict[str, list[str]] = field(default_factory=dict)
    every: dict[str, list[str]] = field(default_factory=dict)
    means: dict[str, dict[str, str]] = field(default_factory=dict)
    strip: dict[str, str] = field(default_factory=dict)

    def listings(self, table: Table, shop: str | None) -> list[Listing]:
        patterns = word_list("columns")["fields"] | self.fields | self.every
        columns = {name: matching(table.columns, each) for name, each in patterns.items()}
        rows = [self._row(source, columns, shop) for source in table.rows]
        if self.published_may_mean_sold_out and all(
            row["published"] == str(int(read.count(row["stock"]) == 0)) for row in rows
        ):
            rows = [
                with_fields(
                    row,
                    row
                    | {
                        "published": "",
                        "note": "its status seems to mean sold out, so it is taken as on sale",
                    },
                )
                for row in rows
            ]
        return [listing_of(self._with_choices(each)) for each in self._products(rows)]

    def _row(self, source: Row, columns: dict[str, list[str]], shop: str | None) -> Row:
        row = with_fields(source, {})
        for name, names in columns.items():
            if not (cells := [self._cell(name, source[column]) for column in names if source[column]]):
                continue
            if name not in self.every:
                row[name] = cells[0]
            elif name == "stock":
                row[name] = str(sum(read.count(cell) or 0 for cell in cells))
            else:
                row[name] = {"option": " / ", "choices": "\n"}[name].join(cells)
        if EXCLUDES_TAX.search(next((column for column in columns["price"] if source[column]), "")):
            row["note"] = "the price excludes tax, so the shop will charge more"
        if rule := PRICE_RULE.fullmatch(row["price"]):
            change = {
                "FIXED": {"price": rule[2]},
                "ADD": {"surcharge": rule[2]},
                "REMOVE": {"surcharge": f"-{rule[2]}"},
            }
            row.update({"price": ""} | change[rule[1]])
        if row["image"] and self.picture_prefix and not row["image"].startswith("http"):
            row["image"] = (
                self.picture_prefix
                + read.split(row["image"].removeprefix("wix:image://v1/"))[0].partition("/")[0]
            )
        if row["url"] and not row["url"].startswith("http"):
            row["url"] = (
                self.link.format(shop=shop, page=row["page"].strip("/"), url=row["url"]) if shop else ""
            )
        return row

    def _cell(self, name: str, text: str) -> str:
        text = self.means.get(name, {}).get(plain(text), text)
        return re.sub(self.strip[name], " ", text).strip() if name in self.strip else text

    def _products(self, rows: list[Row]) -> Iterator[list[Row]]:
        """The rows of each product. The first has what they share."""
        groups: dict[object, list[Row]] = {}
        key: object = None
        for row in rows:
            if self.rows == "same title":
                key = row["title"] or key
            elif key is None or self._begins_a_product(row, groups[key][0]):
                key = id(row)
            groups.setdefault(key, []).append(row)
        for group in groups.values():
            yield self._by_role(group) if self.rows == "role" else group

    def _begins_a_product(self, row: Row, above: Row) -> bool:
        if self.rows == "role":
            return plain(row["role"]) == "product"
        return not (self.rows and row["option"]) or bool(
            row["title"] and (not row["group"] or row["group"] != above["group"])
        )

    def _by_role(self, rows: list[Row]) -> list[Row]:
        main, by_role = (
            rows[0],
            {
                role: [row for row in rows[1:] if plain(row["role"]) == role]
                for role in ("variant", "picture", "price rule")
            },
        )
        main["image"] = next(filter(None, (row["image"] for row in (main, *by_role["picture"], *rows))), "")
        if not by_role["variant"] or read.is_no(main["published"]):
            return [main]
        rules = {
            row["id"]: row for row in by_role["price rule"] if row["id"] and row.any("price", "surcharge")
        }
        variants = []
        for row in by_role["variant"]:
            rule = rules.get(row["id"], row)
            own = {name: row[name] for name in ("id", "published", "stock")} | {
                name: row[name] or main[name] for name in INHERITED
            }
            own["option"], own["choices"] = self._option(row), ""
            own["price"], own["surcharge"] = read.positive(rule["price"]) or main["price"], rule["surcharge"]
            own["sale_price"] = read.positive(row["sale_price"]) or (
                "" if read.positive(rule["price"]) else main["sale_price"]
            )
            own["stock"] = main["stock"] if main["tracked"] == "product" else own["stock"]
            variants.append(with_fields(row, main | own))
        return variants

    def _option(self, row: Row) -> str:
        if self.option_values:
            return (
                " / ".join(filter(None, re.findall(self.option_values, row.any("option", "title"))))
                or row["option"]
            )
        return row["choices"].replace("\n", " / ")

    def _with_choices(self, rows: list[Row]) -> list[Row]:
        """A row that only lists its options stands for each combination of them."""
        if not (main := rows[0])["choices"]:
            return rows
        lists = (
            [each.strip() for each in line.split(self.choices_apart) if each.strip()]
            for line in main["choices"].split("\n")
        )
        note = {"note": ONE_PRICE} if self.rows != "role" else {}
        return [
            with_fields(main, main | note | {"option": " / ".join(chosen), "shared_stock": "yes"})
            for chosen in islice(product(*lists), MAX_OPTIONS + 1)
        ] or rows


def platform_of(table: Table) -> Platform | None:
    columns = table.columns
    return next(
        (
            each
            for each in _platforms()
            for marks in each.marks
            if all(matching(columns, [mark]) for mark in marks)
        ),
        None,
    )


def matching(columns: list[str], patterns: list[str]) -> list[str]:
    """In the patterns' order. Spaces do not count, as handleId may have become HANDLEID."""
    return list(
        dict.fromkeys(
            column
            for pattern in patterns
            for column in columns
            if fnmatchcase(column.replace(" ", ""), pattern.replace(" ", ""))
        )
    )


@cache
def _platforms() -> list[Platform]:
    return [Platform(**each) for each in word_list("platforms")["platform"]]
