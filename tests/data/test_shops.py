"""From a shop's address to its cart, against fake shops on this machine."""

import socket
from contextlib import closing

import pytest

from agent.gifts import buttons
from data.catalog import sources
from data.catalog.fetch import Fetcher
from data.catalog.origin import Origin
from data.errors import Problem
from data.links import picture_link
from data.money import Money
from tests.fake_shops import HOME_PAGE, Shopify, WooCommerce, add_shop, shopify_product, woo_product
from tests.loopback import LOST

ASK = "My dad loves hiking and coffee but doesn't drink, up to $50"


@pytest.fixture
def shop():
    with Shopify() as fake:
        yield fake


@pytest.fixture
def woo():
    with WooCommerce() as fake:
        yield fake


@pytest.fixture
def browsing(shopper, shop):
    add_shop(shopper.app, shop)
    shopper.say(ASK)
    return shopper


def test_from_an_address_to_a_cart(browsing, shop):
    assert {gift.title for gift in browsing.gifts} == {"Coffee grinder", "Hiking socks"}
    assert {(gift.description, gift.image) for gift in browsing.gifts} == {
        ("Made to last.", "https://cdn.shop.invalid/1.jpg")
    }
    assert browsing.say("I'll take the hiking socks").shopping.options == ("S / Red", "L / Red", "L / Blue")
    assert browsing.say("large").shopping.options == ("L / Red", "L / Blue")
    assert browsing.say("blue please").pending.order.total == Money.of(22)
    order = browsing.say("make it two").pending.order
    browsing.do(buttons.edit_order(order, [2], "Love & #1"))
    [draft] = browsing.approve().shopping.drafts
    assert draft.links == (f"{shop.url}/cart/22:2?note=Love%20%26%20%231",)


def test_an_option_named_at_once_is_not_asked_for(browsing):
    assert browsing.say("I'll take the hiking socks, small").pending.order.lines[0].variant == "S / Red"


def test_one_link_for_each_shop(shopper, shop, woo):
    add_shop(shopper.app, shop)
    add_shop(shopper.app, woo, "woo")
    shopper.say(ASK)
    assert (
        shopper.do(buttons.choose_option("woo:7", "Big", "This")).pending.order.lines[0].product.ref == "72"
    )
    shopper.do(buttons.choose({"shop:coffee-grinder": 1, "woo:6": 3}))
    [draft] = shopper.approve().shopping.drafts
    assert draft.links == (f"{shop.url}/cart/10:1", f"{woo.url}/checkout-link/?products=6:3")


def test_the_price_is_rechecked_before_the_card_and_before_the_draft(browsing, shop):
    grinder, index = shop.products[0]["variants"][0], browsing.app.catalog.index()
    grinder["price"] = "36.00"
    assert browsing.say("I'll take the grinder").pending.order.total == Money.of(36)
    grinder["price"] = "37.00"
    state = browsing.approve()
    assert (state.pending.order.total, state.shopping.drafts) == (Money.of(37), ())
    assert browsing.app.catalog.index() is index
    assert index.products[index.rows["shop:coffee-grinder"]].price == Money.of(37)


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda shop: shop.products[0]["variants"][0].update(available=False), "out of stock"),
        (lambda shop: shop.products.clear(), "out of stock"),
        (lambda shop: shop.faults.append(LOST), "could not be checked"),
        (lambda shop: setattr(shop, "currency", "EUR"), "now sells in EUR"),
    ],
)
def test_no_draft_for_what_cannot_be_confirmed(browsing, shop, change, told):
    browsing.say("I'll take the grinder")
    change(shop)
    assert browsing.approve().shopping.drafts == () and told in browsing.turn.text


def test_paging_throttling_and_any_page_of_the_shop(app, shop, woo):
    shop.products = [
        shopify_product(number, f"Gift {number}", ("Default Title", "1500")) for number in range(260)
    ]
    shop.currency, shop.faults = "JPY", [(429, b"", {"Retry-After": "0.01"})]
    woo.products = [woo_product(number, f"Gift {number}", "100") for number in range(130)]
    told = []
    found = sources.add(
        app.catalog,
        Origin(kind="feed", location=f" {shop.url}/collections/all?x=1#top"),
        progress=told.append,
    )
    assert [product.price for product in found.harvest.products] == [Money(minor=1500, currency="JPY")] * 260
    assert "The shop is busy. Waiting 0.01 s" in told
    assert len(add_shop(app, woo).harvest.products) == 130


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([(401, b"")], "locked"),
        ([(302, b"", {"Location": "/password"})], "locked"),
        ([(402, b"")], "frozen"),
        ([(430, b"")], "security"),
        ([(429, b"", {"Retry-After": "3600"})], "limiting requests"),
        ([HOME_PAGE] * 3, "No Shopify or WooCommerce catalog"),
        ([(200, b"", {"Content-Length": 10**9})], "larger than the limit"),
        ([(302, b"", {"Location": "/again"})] * 5, "too many times"),
        ([(302, b"", {"Location": "file:///nothing"})], "not on the public web"),
    ],
)
def test_a_shop_that_cannot_be_read_says_why(app, shop, faults, cause):
    shop.faults = list(faults)
    with pytest.raises(Problem, match=cause):
        add_shop(app, shop)
    assert list(app.catalog.counts()) == ["sample"]


def test_a_refresh_that_fails_half_way_keeps_the_old_products(app, shop):
    before = add_shop(app, shop).harvest.products
    shop.products.pop()
    shop.faults = [shop.answer, shop.answer, HOME_PAGE]
    with pytest.raises(Problem, match="Page 2"):
        sources.refresh(app.catalog, "shop")
    assert app.catalog.products() == before


def test_a_shop_that_names_no_currency_needs_one(app, shop):
    shop.currency = None
    with pytest.raises(Problem, match="names no currency"):
        add_shop(app, shop)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_redirect_into_a_private_network_is_not_followed(app, shop, woo, host):
    shop.faults = [(302, b"", {"Location": woo.url.replace("127.0.0.1", host)})]
    with pytest.raises(Problem, match="not on the public web"):
        add_shop(app, shop)
    assert woo.requests == []


def test_a_redirect_goes_to_the_address_that_was_checked(shop, woo, monkeypatch):
    monkeypatch.setattr("data.catalog.fetch.public_address", lambda url: "127.0.0.1")
    elsewhere = woo.url.replace("127.0.0.1", "www.shop.invalid")
    shop.faults = [(301, b"", {"Location": f"{elsewhere}{woo.API}/6"})]
    with closing(Fetcher(shop.url)) as fetcher:
        assert fetcher.get(shop.url).json()["id"] == 6
    assert woo.requests[0].headers["Host"] == elsewhere.removeprefix("http://")


@pytest.mark.parametrize(
    "address", ["ftp://shop.invalid", "https://me:secret@shop.invalid", "not an address", "https://"]
)
def test_what_is_not_an_address_is_not_fetched(app, address, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", pytest.fail)
    with pytest.raises(Problem, match="address") as refusal:
        sources.add(app.catalog, Origin(kind="feed", location=address))
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "link",
    [
        "data:image/png,x",
        "/a.png",
        "http://10.0.0.1/a",
        "http://[::1]/a",
        "http://2130706433/",
        "http://printer.local/a",
    ],
)
def test_pictures_are_on_the_public_web(link):
    assert picture_link(link) is None
