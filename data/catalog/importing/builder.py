"""Checks listings and makes products of them, keeping count of what is left out and why."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from data.catalog.importing.ages import ages
from data.catalog.importing.listing import Listing
from data.catalog.importing.prices import Prices, Unreadable
from data.catalog.product import Product, Variant
from data.errors import Problem
from data.links import picture_link, web_link
from data.text import content_hash, plain

MAX_PRODUCTS = 100_000
MAX_TITLE, MAX_DESCRIPTION, MAX_TAGS, MAX_OPTIONS = 200, 1000, 12, 250
MARKUP = re.compile(r"</\w|<(?:br|p|img|li|meta|hr)\b", re.IGNORECASE)
BLOCKS = "p, br, div, li, td, th, h1, h2, h3, h4, h5, h6"
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\ufeff\ud800-\udfff]")


@dataclass
class Harvest:
    products: list[Product] = field(default_factory=list)
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # places, by reason

    def skips(self) -> list[str]:
        return [
            f"Skipped {len(places):,}: {reason} ({', '.join(places[:3])}{', …' * (len(places) > 3)})."
            for reason, places in self.skipped.items()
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
    return " ".join(INVISIBLE.sub("", text).split())[:limit]


def slug(text: str) -> str:
    return re.sub(r"[\W_]+", "-", plain(text)).strip("-")[:60]


def _options(listing: Listing, prices: Prices, harvest: Harvest) -> list[Variant]:
    options: dict[str, Variant] = {}
    for offer in listing.offers:
        try:
            if offer.skip or len(options) == MAX_OPTIONS:
                raise Unreadable(offer.skip or f"more than {MAX_OPTIONS} options")
            name = as_text(offer.name, 100)
            option = Variant(
                name=name, price=prices.read(offer), stock=offer.stock, ref=as_text(offer.ref, 200) or None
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
    has_choice = len(listing.offers) > 1 and options[0].name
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
        stock=sum(counts) if len(counts) == len(options) else None,
        tip=as_text(listing.tip, 200),
        url=web_link(listing.url),
        image=picture_link(listing.image, own_host),
        shop=listing.shop,
        ref=None if has_choice else cheapest.ref,
        variants=tuple(options) if has_choice else (),
    )


def _short_id(key: str) -> str:
    """Models copy ids, so they are kept short and plain."""
    return key if re.fullmatch(r"[\w.-]{1,60}", key) else f"{slug(key)[:50]}-{content_hash(key)[:6]}"
