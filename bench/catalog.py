"""Importing and searching a large catalog, made by varying the sample's products."""

import csv
import io
import multiprocessing
import random
import resource
from collections.abc import Callable
from datetime import date
from pathlib import Path

from agent.service import GiftGenius
from bench.measure import p95, report, seconds
from data.catalog import sources
from data.catalog.origin import Origin
from data.catalog.sample_source import sample_products
from data.money import Money
from data.settings import Settings
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.search_gifts import Search, search_gifts
from tools.shopping.state import Shopping

STYLES = (
    "Classic",
    "Deluxe",
    "Compact",
    "Vintage",
    "Handmade",
    "Travel",
    "Nordic",
    "Everyday",
    "Studio",
    "Heritage",
)
EXCLUSIONS = ((), ("alcohol",), ("jewellery", "candles"), ("vegan",), ("books", "gadgets"))


def main() -> None:
    small, large = (_in_own_process(_import, count) for count in (2_500, 25_000))
    report("Importing 25,000 products, until searchable by keyword", large, "s", 15)
    report("The same, against 2,500", large / small, "x", 12)
    _in_own_process(_import, 100_000)
    _in_own_process(_search, 100_000)


def _in_own_process(work: Callable[[int], float], count: int) -> float:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(work, [count])


def _app(count: int) -> GiftGenius:
    return GiftGenius(Settings(home=Path(f"catalog-{count}")))


def _import(count: int) -> float:
    app, data = _app(count), _file(count)

    def until_searchable() -> None:
        sources.add(app.catalog, Origin(kind="upload", location="large.csv", currency="USD"), upload=data)
        assert app.catalog.index().scores("coffee")[0].any()

    return seconds(until_searchable)


def _search(count: int) -> float:
    """The first run waits some minutes for the embeddings. They are then cached."""
    app, chance = _app(count), random.Random(0)
    index = app.catalog.index()
    index.settled.wait()
    assert not index.notice and len(index.products) > count
    interests = sorted({product.interests[0] for product in sample_products()})
    samples = []
    for _ in range(200):
        brief = Brief(
            relationship="friend",
            age=chance.choice((6, 15, 35, 80)),
            budget_max=Money.of(chance.choice((15, 40, 100)), chance.choice(("USD", "EUR"))),
            interests=tuple(chance.sample(interests, chance.randint(1, 3))),
            avoid=chance.choice(EXCLUSIONS),
        )
        context = Context("", Shopping(brief=brief), app.catalog, app.checkout, date.today())
        samples.append(seconds(search_gifts, Search(query=", ".join(brief.interests)), context))
    report(f"Search with filters over {count:,} products, p95", p95(samples) * 1000, "ms", 50)
    report("Its process's peak memory", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, "MB", 1000)
    return p95(samples)


def _file(count: int) -> bytes:
    chance, models, text = random.Random(0), sample_products(), io.StringIO()
    table = csv.writer(text)
    table.writerow(["sku", "name", "price", "category", "tags", "description"])
    for number in range(count):
        like = chance.choice(models)
        title, price = (
            f"{chance.choice(STYLES)} {like.title} {number}",
            like.price.minor * chance.uniform(0.5, 2) / 100,
        )
        table.writerow(
            [
                number,
                title,
                f"{price:.2f}",
                like.category,
                ",".join(like.interests),
                f"{like.description} Style {number}.",
            ]
        )
    return text.getvalue().encode()


if __name__ == "__main__":
    main()
