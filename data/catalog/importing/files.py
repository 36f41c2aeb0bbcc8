"""Recognises a product file by what is in it, never by its name."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from decimal import Decimal
from xml.etree.ElementTree import ParseError

from charset_normalizer import from_bytes
from defusedxml import DefusedXmlException, ElementTree

from data.catalog.importing import acp, flat, shopify, table, woocommerce
from data.catalog.importing.listing import Json, Listing
from data.catalog.importing.platforms import platform_of
from data.errors import Problem

MAX_BYTES = 100_000_000
TOO_BIG = f"It is larger than the limit of {MAX_BYTES // 10**6} MB."
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
WEB_PAGE = "It is a web page, not a list of products."
Read = tuple[str, list[Listing]]  # what the file was taken for, and what it lists


def read_file(data: bytes, columns: Mapping[str, str], shop: str | None = None) -> Read:
    if len(data) > MAX_BYTES:
        raise Problem(TOO_BIG)
    known = {
        *(name for names in flat.FIELDS.values() for name in names),
        *map(table.column_name, columns.values()),
    }
    if data.startswith(b"PK\x03\x04"):
        return _tabular(table.from_workbook(data, known), columns, shop)
    text = as_text(data)
    start = text.lstrip()[:200]
    if start.startswith("<"):
        return "Google Merchant XML", flat.listings(flat.from_records(_xml_items(text.strip())), columns)
    if re.match(r"\{|\[\s*[{\[\]]", start):
        with unexpected_shapes():
            return _from_json(_json_records(text), columns, shop)
    return _tabular(table.from_text(text, known), columns, shop)


def as_text(data: bytes) -> str:
    text = str(from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best() or "").lstrip("\ufeff")
    if data and (not text or "\0" in text or text.startswith("%PDF")):
        raise Problem("It is not text or an xlsx workbook. Unpack it, or save it as CSV or xlsx.")
    if not text.strip():
        raise Problem("It is empty.")
    return text


@contextmanager
def unexpected_shapes() -> Iterator[None]:
    """Readers of JSON assume their format's shape, and this says so where it does not hold."""
    try:
        yield
    except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        what = (
            f"the field {error} is missing"
            if isinstance(error, KeyError)
            else "a field holds the wrong kind of value"
        )
        raise Problem(f"Its JSON is not shaped like a list of products: {what}.") from None


def _tabular(found: table.Table, columns: Mapping[str, str], shop: str | None) -> Read:
    if not columns and shopify.is_export(found):
        return "Shopify export", shopify.from_export(found, shop)
    if not columns and (export := woocommerce.as_export(found)):
        return "WooCommerce export", woocommerce.from_export(export, shop)
    if not columns and (platform := platform_of(found)):
        return f"{platform.name} export", platform.listings(found, shop)
    listings, unread = flat.listings(found, columns), ", ".join(flat.unread(found, columns)[:12])
    for listing in listings if unread else ():
        listing.notes.append(f"these columns were not read: {unread}")
    return "table", listings


def _xml_items(text: str) -> list[Json]:
    if re.search(r"<(!doctype )?html", text[:500], re.IGNORECASE):
        raise Problem(WEB_PAGE)
    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException:
        raise Problem("It declares XML entities, which are never expanded. Remove its DOCTYPE.") from None
    except ParseError as error:
        raise Problem(f"Its XML is broken: {error}.") from None
    items = [
        {child.tag.rpartition("}")[2]: "".join(child.itertext()) or child.get("href") for child in item}
        for item in (*root.iterfind(".//{*}item"), *root.iterfind(".//{*}entry"))
    ]
    if not items:
        raise Problem("Its XML has no <item> or <entry>, so it is not a Google Merchant feed.")
    return items


def _json_records(text: str) -> list[Json]:
    """One JSON value, or one a line."""
    decoder, space, records = json.JSONDecoder(parse_float=Decimal), re.compile(r"\s*"), []
    position = len(text) - len(text.lstrip())
    while position < len(text):
        try:
            value, end = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise Problem(
                f"Its JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}."
            ) from None
        if isinstance(value, dict):
            value = next((value[key] for key in ("products", "items", "product") if key in value), value)
        records += value if isinstance(value, list) else [value]
        position = gap.end() if (gap := space.match(text, end)) else end
    return records


def _from_json(records: list[Json], columns: Mapping[str, str], shop: str | None) -> Read:
    if not records:
        raise Problem("It lists no products.")
    first = records[0].keys()
    if {"handle", "variants"} <= first:
        return "Shopify reply", [shopify.from_reply(record, shop) for record in records]
    if "prices" in first:
        by_parent: dict[object, list[Json]] = {}
        for record in records:
            by_parent.setdefault(record.get("parent") or 0, []).append(record)
        return "WooCommerce reply", [
            woocommerce.from_reply(record, shop, by_parent.get(record["id"]))
            for record in by_parent.get(0, [])
        ]
    if "variants" in first:
        return "ACP feed", [acp.listing(record, f"item {number}") for number, record in enumerate(records, 1)]
    return "flat feed", flat.listings(flat.from_records(records), columns)
