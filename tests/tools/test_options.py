"""What is approved is what goes in the cart, and one damaged thing breaks nothing else. The shops are fakes."""

import numpy as np
import pytest
from sqlmodel import update

from agent.gifts import buttons
from agent.views import traces
from data.catalog.embeddings import Embedder
from data.tables import ProductRow
from tests.fake_shops import Shopify, WooCommerce, add_file, add_shop
from tests.shopper import REQUEST
from ui.wording import cautions

FEED = """id,item_group_id,title,size,price,link,adult
a,g,Hiking boots,9,40 USD,https://shop.invalid/9,no
b,g,Hiking boots,10,40 USD,https://shop.invalid/10,no
c,,Hiking sandals,10,30 USD,https://shop.invalid/c,yes
"""


@pytest.fixture
def boots(shopper):
    shopper.app.catalog.switch("sample", on=False)
    add_file(shopper.app, FEED)
    shopper.say(REQUEST)
    return shopper


def test_a_feeds_draft_links_the_chosen_option(boots):
    boots.do(buttons.choose_option("mine:g", "10", "These."))
    assert boots.approve().shopping.drafts[0].links == ("https://shop.invalid/10",)


def test_a_card_names_a_lone_size_and_an_adult_product(boots):
    sandals = boots.app.catalog.get("mine:c")
    assert sandals.min_age == 18 and cautions(sandals) == [
        "Only in: 10",
        "The seller marks it for adults only.",
    ]


def test_a_source_that_is_off_cannot_be_drafted_from(boots):
    boots.do(buttons.choose_option("mine:g", "10", "These."))
    boots.app.catalog.switch("mine", on=False)
    assert not boots.approve().shopping.drafts and "switched off" in boots.turn.text


@pytest.mark.parametrize("left", ["S / Red", "Default Title"])
def test_the_one_option_left_never_stands_in_for_the_approved_one(shopper, left):
    with Shopify() as shop:
        add_shop(shopper.app, shop)
        shopper.say(REQUEST)
        shopper.do(buttons.choose_option("shop:hiking-socks", "L / Red", "These."))
        shop.products[1]["variants"] = [{"id": 99, "title": left, "price": "20.00", "available": True}]
        state = shopper.approve()
    assert not (state.pending or state.shopping.drafts) and "L / Red" in shopper.turn.text


def test_a_subscription_gets_its_page_and_a_throttled_cart_falls_back(app):
    class Throttled(Shopify):
        def answer(self, request):
            replies = {"/cart.js": (429, b"", {"Retry-After": 999}), "/meta.json": (200, {"currency": "CAD"})}
            return replies.get(request.path) or super().answer(request)

    with Throttled() as shop:
        shop.products[0]["requires_selling_plan"] = True
        grinder = add_shop(app, shop).harvest.products[0]
    assert (grinder.ref, grinder.price.currency) == (None, "CAD") and grinder.url


def test_woocommerce_is_found_behind_a_403_and_asked_for_what_it_shows(app):
    class Guarded(WooCommerce):
        def answer(self, request):
            return (403, b"No") if request.path == "/products.json" else super().answer(request)

    with Guarded() as shop:
        shop.products[0]["is_on_backorder"] = True
        assert "back order" in add_shop(app, shop).harvest.products[0].warnings[0]
    assert shop.requests[1].query["catalog_visibility"] == "catalog"


def test_a_gift_note_keeps_no_control_characters(shopper):
    shopper.say(REQUEST)
    shopper.do(
        buttons.click(
            "This.",
            "create_checkout_draft",
            {"items": [{"id": shopper.gifts[0].id}], "gift_note": "Hi\x1b[2J\u202e\r\nAl"},
        )
    )
    assert shopper.state.pending.order.gift_note == "Hi[2J\nAl"


def test_a_damaged_product_is_left_out(boots, make_app):
    with boots.app.database.write() as session:
        session.exec(update(ProductRow).where(ProductRow.id == "mine:c").values(body="{"))
    catalog = make_app().catalog
    assert catalog.get("mine:c") is None and [each.id for each in catalog.index().products] == ["mine:g"]


def test_an_emptied_vector_file_is_made_again(tmp_path):
    embedder = Embedder("made-up", tmp_path)
    embedder._load, embedder._embed = lambda: None, lambda texts: np.ones((len(texts), 2), np.float32)
    embedder.many(["a"], print)
    next(tmp_path.rglob("*.npy")).write_bytes(b"")
    assert embedder.many(["a"], print).shape == (1, 2)


def test_a_trace_with_the_largest_budget_comes_back(shopper):
    shopper.say("My dad loves hiking, up to $999999999999999")
    assert shopper.brief.budget_max.minor > 10**16
    copy = traces.load(
        traces.dump(shopper.log, shopper.app.conversations).encode(), shopper.app.conversations
    )
    assert copy.state.shopping.brief == shopper.brief
