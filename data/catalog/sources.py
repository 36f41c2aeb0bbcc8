"""Adds and refreshes sources. Everything is read and checked before anything is stored."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from data.catalog import shops
from data.catalog.fetch import Fetcher, Progress, typed_address
from data.catalog.importing.builder import Harvest, build, slug
from data.catalog.importing.files import MAX_BYTES, TOO_BIG, WEB_PAGE, Read, read_file
from data.catalog.importing.listing import Listing
from data.catalog.importing.prices import currency_code
from data.catalog.origin import Origin
from data.catalog.sample_source import SAMPLE
from data.catalog.store import Catalog
from data.errors import Problem
from data.money import has_rate
from data.text import content_hash

FEED = re.compile(r"\.(csv|tsv|txt|xml|rss|json|jsonl|xlsx)$", re.IGNORECASE)
INSIDE_A_SHOP = re.compile(
    r"/(products\.json|wp-json|collections|products?|product-category|shop|pages|cart)(/.*)?$"
)
NO_SHOP = (
    "No Shopify or WooCommerce catalog is open at that address. Import the shop's product export instead."
)


@dataclass(frozen=True)
class Imported:
    name: str
    format: str
    harvest: Harvest
    replaced: int | None = None  # how many products had this name before
    alike: tuple[str, ...] = ()  # other sources that hold mostly the same products

    def lines(self, verb: str = "Imported") -> list[str]:
        products = self.harvest.products
        if not products:
            return [f"Added {self.name} ({self.format}). It is asked on every search."]
        sold_in = sorted({product.price.currency for product in products})
        lines = [
            f"{verb} {in_words(len(products))} as {self.name} ({self.format}), priced in {', '.join(sold_in)}."
        ]
        if sold_out := sum(product.stock == 0 for product in products):
            lines.append(f"Out of stock, and so not offered: {sold_out:,}.")
        lines += [
            f"{code} has no exchange rate here, so only a budget in {code} can find these."
            for code in sold_in
            if not has_rate(code)
        ]
        lines += [f"They replace the {in_words(self.replaced)} that it had."] if self.replaced else []
        lines += [f"Most of them are in {name} too, and will be offered twice." for name in self.alike]
        return lines + self.harvest.skips() + self.harvest.notes()


@dataclass(frozen=True)
class Reading:
    """A source that has been read and checked, and not yet stored."""

    origin: Origin
    listings: list[Listing]
    fingerprint: str
    imported: Imported

    def called(self, name: str) -> "Reading":
        if name == self.imported.name:
            return self
        return replace(
            self,
            imported=replace(self.imported, name=name, harvest=_harvest(name, self.listings, self.origin)),
        )


def in_words(products: int) -> str:
    return f"{products:,} product{'s' * (products != 1)}"


def is_address(location: str) -> bool:
    """ "shop.example" is one, unless a file has that name."""
    bare = re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", location) and not FEED.search(
        location.partition("/")[0]
    )
    return "://" in location or bool(bare and not os.path.exists(location))  # noqa: PTH110  (never raises)


def add(
    catalog: Catalog, origin: Origin, name: str | None = None, upload: bytes = b"", progress: Progress = str
) -> Imported:
    return save(catalog, look_at(catalog, origin, name, upload, progress), progress)


def look_at(
    catalog: Catalog, origin: Origin, name: str | None = None, upload: bytes = b"", progress: Progress = str
) -> Reading:
    """A "feed" is any address: whether it is a shop's is found out here."""
    if name is not None and slug(name) in ("", SAMPLE):
        raise Problem(f"A source's name needs a letter or a digit, and cannot be {SAMPLE!r}.")
    origin = _tidied(origin)
    with _naming(origin):
        origin, (kind, listings) = _read(origin, upload, progress)
        progress(f"Checking {in_words(len(listings))}")
        fingerprint = content_hash(repr([origin.currency, listings]).encode(errors="replace").decode())
        name = slug(name) if name else _default_name(catalog, origin, fingerprint)
        harvest = _harvest(name, listings, origin)
        if not harvest.products and origin.kind != "mcp":
            raise Problem(" ".join(("It holds no product that can be offered.", *harvest.skips())))
    return Reading(origin, listings, fingerprint, Imported(name, kind, harvest))


def save(catalog: Catalog, reading: Reading, progress: Progress = str) -> Imported:
    imported = reading.imported
    progress(f"Saving {in_words(len(imported.harvest.products))}")
    alike = tuple(name for name in rivals(catalog, reading) if name != imported.name)
    replaced = catalog.counts().get(imported.name)
    catalog.replace(imported.name, imported.harvest.products, reading.fingerprint, reading.origin)
    return replace(imported, replaced=replaced, alike=alike)


def rivals(catalog: Catalog, reading: Reading) -> list[str]:
    """The sources that it would replace, or mostly repeat."""
    titles = {product.title for product in reading.imported.harvest.products}
    return [
        source.name
        for source in catalog.sources()
        if source.name == reading.imported.name
        or (
            source.name != SAMPLE
            and len(titles.intersection(each.title for each in catalog.products(source.name)))
            > len(titles) / 2
        )
    ]


def unused_name(catalog: Catalog, stem: str) -> str:
    names, taken = (
        (f"{stem}{f'-{number}' * (number > 1)}" for number in count(1)),
        {source.name for source in catalog.sources()},
    )
    return next(name for name in names if name not in taken)


def _harvest(name: str, listings: list[Listing], origin: Origin) -> Harvest:
    return build(
        name, listings, origin.currency, urlsplit(origin.location).hostname if origin.is_shop else None
    )


def refresh(catalog: Catalog, name: str, progress: Progress = str) -> Imported:
    origin = Origin.of(catalog.source(name))
    if origin.kind == "sample":
        raise Problem("The sample is part of the app, and changes only with it.")
    if origin.kind == "upload":
        raise Problem(f"{name} was uploaded, so there is no file to read again. Upload the new one.")
    return replace(add(catalog, origin, name, progress=progress), replaced=None)


def _tidied(origin: Origin) -> Origin:
    changes = {
        "currency": currency_code(origin.currency) if origin.currency else None,
        "shop": typed_address(origin.shop) if origin.shop else None,
    }
    if origin.kind == "feed" or (
        origin.kind == "mcp" and origin.location.startswith(("http://", "https://"))
    ):
        changes["location"] = typed_address(origin.location)
    return origin.model_copy(update=changes)


@contextmanager
def _naming(origin: Origin) -> Iterator[None]:
    try:
        yield
    except Problem as problem:
        what = Path(origin.location).name if origin.kind == "file" else origin.location.partition("?")[0]
        problem.args = (f"Nothing was imported from {what[:100]}. {problem}",)
        raise


def _read(origin: Origin, upload: bytes, progress: Progress) -> tuple[Origin, Read]:
    progress("Reading")
    if origin.kind == "mcp":
        from data.catalog import vendors  # the MCP SDK takes a second to load

        vendors.check(origin)
        return origin, ("MCP server", [])
    if origin.kind in ("file", "upload"):
        data = upload if origin.kind == "upload" else _bytes_of(Path(origin.location))
        return origin, read_file(data, origin.columns, origin.shop)
    with closing(Fetcher(origin.location, progress=progress)) as fetcher:
        origin = origin if origin.is_shop else _shop_behind(origin, fetcher)
        if origin.is_shop:
            return origin, (
                {"shopify": "Shopify shop"}.get(origin.kind, "WooCommerce shop"),
                shops.read_shop(origin, fetcher),
            )
        page = fetcher.get(origin.location)
    if page.status != 200:
        raise Problem(f"The address answered HTTP {page.status}. {NO_SHOP}")
    try:
        return origin, read_file(page.body, origin.columns, origin.shop)
    except Problem as problem:
        raise Problem(NO_SHOP) if str(problem) == WEB_PAGE else problem from None


def _shop_behind(origin: Origin, fetcher: Fetcher) -> Origin:
    """People paste whichever page of the shop they are on."""
    url = urlsplit(origin.location)
    if not FEED.search(url.path) or url.path.endswith("/products.json"):
        for path in dict.fromkeys((INSIDE_A_SHOP.sub("", url.path).rstrip("/"), "")):
            address = f"{url.scheme}://{url.netloc}{path}"
            if platform := shops.platform_at(address, fetcher):
                return origin.model_copy(update={"kind": platform, "location": address})
    return origin


def _bytes_of(file: Path) -> bytes:
    try:
        if file.stat().st_size > MAX_BYTES:
            raise Problem(TOO_BIG)
        with file.open("rb") as opened:
            return opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Problem(f"It cannot be read: {error.strerror}.") from None


def _default_name(catalog: Catalog, origin: Origin, fingerprint: str) -> str:
    """The same place or the same products again replace their source. Anything else gets a name of its own."""
    known = catalog.sources()
    for source in known:
        if Origin.of(source).location == origin.location or (
            origin.kind != "mcp" and source.fingerprint == fingerprint
        ):
            return source.name
    if origin.kind in ("file", "upload"):
        stem = slug(PurePosixPath(origin.location.replace("\\", "/")).stem)
    else:
        stem = slug((urlsplit(origin.location).hostname or "vendor").removeprefix("www."))
    return unused_name(catalog, stem or "catalog")
