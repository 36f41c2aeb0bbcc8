"""Checks listings and makes products of them, keeping count of what is left out and why."""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from data.catalog.importing.ages import ages
from data.catalog.importing.listing import Listing
from data.catalog.importing.prices import ROUGHLY, Prices, Unreadable
from data.catalog.product import Product, Variant
from data.errors import Problem
from data.links import picture_link, web_link
from data.text import INVISIBLE, content_hash, plain

MAX_PRODUCTS = 100_000
MAX_TITLE, MAX_DESCRIPTION, MAX_TAGS, MAX_OPTIONS = 200, 1000, 12, 250
MARKUP = re.compile(r"</\w|<(?:br|p|img|li|meta|hr)\b", re.IGNORECASE)
BLOCKS = "p, br, div, li, td, th, h1, h2, h3, h4, h5, h6"


@dataclass
class Harvest:
    products: list[Product] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # places, by reason
    noted: dict[str, list[str]] = field(
        default_factory=lambda: defaultdict(list)
    )  # the same, of what was kept

    def skips(self) -> list[str]:
        return _counted("Skipped", self.skipped)

    def notes(self) -> list[str]:
        return _counted("Check", self.noted)


def _counted(verb: str, found: dict[str, list[str]]) -> list[str]:
    return [
        f"{verb} {len(places):,}: {why} ({', '.join(places[:3])}{', …' * (len(places) > 3)})."
        for why, places in found.items()
    ]


def build(
    source: str, listings: list[Listing], currency: str | None = None, own_host: str | None = None
) -> Harvest:
    if len(listings) > MAX_PRODUCTS:
        raise Problem(f"It has {len(listings):,} products, and the limit is {MAX_PRODUCTS:,}.")
    prices = Prices((offer for listing in listings for offer in listing.offers), currency)
    harvest, by_id, places = Harvest(), dict[str, Product](), dict[str, str]()
    for listing in listings:
        title = as_text(listing.title, MAX_TITLE)
        if reason := listing.skip or ("" if title else "no name") or ("" if listing.offers else "no price"):
            harvest.skipped[reason].append(listing.place)
        elif options := _options(listing, prices, harvest):
            product = _product(source, listing, title, options, own_host)
            if not listing.key and by_id.get(product.id, product) != product:  # a namesake, and not a repeat
                product = product.model_copy(update={"id": f"{product.id}-{content_hash(repr(product))[:6]}"})
            if product.id in by_id:
                harvest.skipped["repeated further on"].append(places[product.id])
            for note in _notes(listing, product):
                harvest.noted[note].append(listing.place)
            by_id[product.id], places[product.id] = product, listing.place
    harvest.products = list(by_id.values())
    return harvest


def as_text(markup: str, limit: int) -> str:
    text = INVISIBLE.sub("", markup[:50_000])
    if MARKUP.search(text):
        page = LexborHTMLParser(text)
        page.strip_tags(["script", "style", "iframe", "noscript", "title"])
        for block in page.css(BLOCKS):
            block.insert_before(" ")
            block.insert_after(" ")
        text = page.text()
    else:
        text = html.unescape(text)
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())[:limit]


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", plain(text)).strip("-")[:60]


def _notes(listing: Listing, product: Product) -> Iterator[str]:
    yield from listing.notes
    if any(ROUGHLY.search(offer.price) for offer in listing.offers):
        yield "an approximate price was taken as exact"
    if listing.image and not product.image:
        yield "its picture has no public web address, so none is shown"


def _options(listing: Listing, prices: Prices, harvest: Harvest) -> list[Variant]:
    options: dict[str, Variant] = {}
    for offer in listing.offers:
        try:
            if offer.skip or len(options) == MAX_OPTIONS:
                raise Unreadable(offer.skip or f"more than {MAX_OPTIONS} options")
            name = as_text(offer.name, 100)
            option = Variant(
                name=name,
                price=prices.read(offer),
                stock=offer.stock,
                ref=as_text(offer.ref, 200) or None,
                url=web_link(offer.url),
            )
            if option == options.get(plain(name)):
                raise Unreadable("repeated further on")
            if options and option.price.currency != next(iter(options.values())).price.currency:
                raise Unreadable("an option in another currency")
        except Unreadable as why:
            harvest.skipped[str(why)].append(offer.place)
            continue
        if plain(name) in options or (not name and len(listing.offers) > 1):
            option = option.model_copy(update={"name": f"{name or 'Option'} {len(options) + 1}"})
        options[plain(option.name)] = option
    return list(options.values())


def _product(
    source: str, listing: Listing, title: str, options: list[Variant], own_host: str | None
) -> Product:
    cheapest = min(options, key=lambda option: (option.stock == 0, option.price.minor))
    counts = [option.stock for option in options if option.stock is not None]
    has_choice = len(options) > 1 or plain(options[0].name) not in (
        "",
        plain(title),
    )  # the card names a lone size too
    late = [offer.name for offer in listing.offers if offer.on_back_order]
    warnings = [
        *listing.warnings,
        *[f"{as_text(', '.join(late), 100) or 'It'} is on back order, and may arrive late."] * bool(late),
    ]
    description = as_text(listing.description, MAX_DESCRIPTION)
    category = as_text(listing.category, 300).rpartition(">")[2].strip()
    tags = tuple(dict.fromkeys(filter(None, (as_text(tag, 40).lower() for tag in listing.tags))))[:MAX_TAGS]
    labels = " | ".join((title, listing.category, *tags, *(option.name for option in options)))
    youngest, oldest = ages(listing.ages, labels, description)
    key = INVISIBLE.sub("", listing.key)[:255]
    return Product(
        id=f"{source}:{_short_id(key) if key else slug(title) or content_hash(title)}",
        key=key or None,
        title=title,
        price=cheapest.price,
        description=description,
        category=category,
        interests=tags,
        traits=tuple(as_text(trait, 40) for trait in listing.traits[:MAX_TAGS]),
        min_age=youngest,
        max_age=oldest,
        stock=(max if listing.shares_stock else sum)(counts) if len(counts) == len(options) else None,
        tip=as_text(listing.tip, 200),
        url=web_link(listing.url),
        image=picture_link(listing.image, own_host),
        shop=listing.shop,
        warnings=tuple(warnings),
        ref=None if has_choice else cheapest.ref,
        variants=tuple(options) if has_choice else (),
    )


def _short_id(key: str) -> str:
    """Models copy ids, so they are kept short and plain."""
    return key if re.fullmatch(r"[\w.-]{1,60}", key) else f"{slug(key)[:50]}-{content_hash(key)[:6]}"
