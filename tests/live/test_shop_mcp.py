"""The same calls to the stand-in and, with TEST_LIVE_SEARCH set to `on` or an address, to the real service."""

import json
import os
from pathlib import Path

import pytest

from data.catalog.live.replies import listed_in, product_of
from data.catalog.live.shops import LiveShops, Market
from data.money import Money
from data.settings import Settings
from tests.fake_catalog import FakeCatalog

US = Market("USD", "US")


@pytest.fixture
def shops(live):
    with FakeCatalog() as shop:
        yield LiveShops.chosen_in(
            Settings(live_search=live("TEST_LIVE_SEARCH", "on, to search real shops") or shop.url)
        )


def test_a_search_then_a_look_up_of_a_variant_and_of_another_option(shops):
    results = shops.search(["t-shirt"], US, high=Money.of(60))
    assert results.trouble is None
    shirt = next(each for each in results.found["t-shirt"] if len(each.variants) > 1)
    assert shirt.image and shirt.seller and shirt.url

    now = shops.look_up(shirt, None, US)
    assert now.ref == shirt.ref and now.stock != 0 and now.checkout_url
    others = (shops.look_up(shirt, option, US) for option in shirt.variants[:6] if not option.ref)
    assert any(other.stock != 0 and other.ref != shirt.ref for other in others)


@pytest.mark.skipif(
    not os.environ.get("UCP_REPLIES"), reason="UCP_REPLIES names no folder of recorded replies"
)
def test_recorded_replies_are_read():
    files = list(Path(os.environ["UCP_REPLIES"]).glob("*.json"))
    documents = [json.loads(file.read_text("utf-8"))["result"]["structuredContent"] for file in files]
    products = [
        product_of(listed, listed.variants[0], (), None)
        for each in documents
        for listed, _ in listed_in(each)
    ]
    assert len(products) >= len(files) > 0
    assert all(p.seller and p.image and p.checkout_url and "<p>" not in p.description for p in products)
