"""Live search, against the loopback stand-in. No real shop is called."""

import json
import threading

import pytest

from agent import actions
from agent.gifts import buttons
from agent.models import scripted
from agent.store.forks import fork
from data.catalog.live import shops
from data.catalog.live.calls import Service
from data.catalog.live.replies import Price
from data.catalog.product import LIVE
from data.errors import Problem
from data.money import Money
from data.settings import load_settings
from tests.fake_catalog import FakeCatalog, Item
from tests.loopback import LOST
from tests.shopper import Shopper
from ui.commands.script import respond

GHIBLI = "My sister loves Studio Ghibli, up to $50. Show me 7 ideas."


@pytest.fixture
def shop():
    with FakeCatalog() as shop:
        yield shop


@pytest.fixture
def shopper(make_app, shop):
    return Shopper(make_app(live_search=shop.url))


def live(shopper):
    return [gift for gift in shopper.gifts if gift.source == LIVE]


def card(shopper, words):
    return next(gift for gift in live(shopper) if words in gift.title)


def test_only_the_search_words_and_limits_leave_and_nothing_enters_the_catalog(shopper, shop):
    before = shopper.app.catalog.counts()
    shopper.say(GHIBLI)
    assert shop.calls == [
        (
            "search_catalog",
            {
                "query": "studio ghibli",
                "context": {"currency": "USD", "address_country": "US"},
                "filters": {"condition": ["new"], "price": {"max": 5000}, "ships_to": {"country": "US"}},
                "pagination": {"limit": 20},
            },
        )
    ]
    shirt = card(shopper, "T-shirt")
    assert (shirt.seller, shirt.rating.stars, shirt.description) == ("Moss and Lantern", 4.7, "Soft cotton.")
    assert shirt.url.endswith("&_gsid=a_b&utm_source=shopify") and shirt.image
    assert [option.name for option in shirt.variants] == ["S", "M", "XL"]
    assert card(shopper, "Music Box").warnings == ("Contains small parts.",)
    assert shopper.app.catalog.counts() == before and not shopper.app.catalog.get(shirt.id)


def test_the_brief_is_held_against_what_comes_back(shopper):
    shopper.say(f"{GHIBLI} No candles.")
    titles = " ".join(gift.title for gift in live(shopper))
    assert "Mug" in titles and not any(word in titles for word in ("Castle", "Tea Towel", "Rattle", "Candle"))
    assert "only against the seller's text, which may not say: no candles" in shopper.turn.text


def test_a_baby_gets_only_what_says_that_it_is_for_one(shopper):
    shopper.say("My niece is 1 and loves Studio Ghibli, up to $50")
    assert [gift.title for gift in live(shopper)] == ["Studio Ghibli Baby Rattle"]


def test_what_a_shop_answers_to_nonsense_is_no_card(shopper):
    shopper.say("Mum and my brother, $100 in all")
    shopper.do(buttons.go_ahead())
    assert shopper.state.pending and not live(shopper)


def test_a_name_that_a_model_puts_in_a_query_stays_here(make_app, shop):
    moves = [
        scripted.calls("update_brief", relationship="nephew", name="Harry"),
        scripted.calls("search_gifts", queries=["hiking gift for Harry's trip", "harry potter", "Harry"]),
        scripted.says("Done."),
    ]
    Shopper(make_app(scripted.ScriptedModel(moves), live_search=shop.url)).say("For my nephew Harry")
    assert sorted(asked["query"] for _, asked in shop.calls) == ["harry potter", "hiking gift for trip"]


def test_an_option_is_looked_up_twice_and_each_seller_gives_a_link(shopper, shop):
    shopper.say(GHIBLI)
    items = [
        {"id": card(shopper, "T-shirt").id, "variant": "XL"},
        {"id": card(shopper, "Mug").id, "quantity": 2},
    ]
    order = shopper.do(actions.click("Both", "create_checkout_draft", {"items": items})).pending.order
    assert order.total == Money.of(70) and "changed from $28.00 to $32.00" in order.warnings[0]
    (draft,) = shopper.approve().shopping.drafts
    assert [tool for tool, _ in shop.calls[1:]] == ["get_product", *["lookup_catalog"] * 3]
    extra_large, mug = shop._variants(shop.item("T-shirt"))[2], shop._variants(shop.item("Mug"))[0]
    assert draft.links == (extra_large["checkout_url"], mug["checkout_url"].replace(":1?", ":2?"))


def test_another_size_is_never_ordered_in_silence(shopper, shop):
    shopper.say(GHIBLI)
    shop.drops_selections = True
    assert not shopper.do(buttons.choose_option(card(shopper, "T-shirt").id, "M", "That")).pending
    assert "(M) is out of stock" in shopper.turn.text


def test_a_price_rise_a_failure_and_a_sell_out_at_approve_make_no_draft(shopper, shop):
    shopper.say(GHIBLI)
    shopper.do(buttons.choose({card(shopper, "Mug").id: 1}))
    shop.item("Mug").amount = 2100
    assert shopper.approve().pending.order.total == Money.of(21)
    shop.faults = [LOST]
    assert "Approve again" in shopper.approve().pending.order.warnings[0]
    shop.item("Mug").sold_out = {""}
    state = shopper.approve()
    assert not (state.pending or state.shopping.drafts) and "out of stock" in shopper.turn.text


def in_a_result(**result):
    return 200, {"jsonrpc": "2.0", "id": 1, "result": result}


@pytest.mark.parametrize(
    ("fault", "why"),
    [
        (LOST, "could not be reached"),
        ((429, {}), "are busy"),
        ((503, b"<html>"), "are busy"),
        (
            in_a_result(
                isError=True, _meta={"com.shopify/error": {"code": "rate_limited", "retry_after": 9}}
            ),
            "are busy",
        ),
        ((200, {"error": {"code": -32600, "data": "Rate limit exceeded"}}), "are busy"),
        ((400, {"error": {"code": -32602}}), "turned the request down"),
        (in_a_result(isError=True, content=[]), "turned the request down"),
        ((200, b"<html>"), "could not be read"),
        ((200, []), "could not be read"),
        (in_a_result(structuredContent={"products": [{"id": 7}]}), "could not be read"),
        (in_a_result(structuredContent={}), "could not be read"),
    ],
)
def test_a_failure_leaves_local_gifts_and_one_line(shopper, shop, fault, why):
    shop.faults = [fault]
    shopper.say(GHIBLI)
    assert len(shopper.gifts) >= 3 and not live(shopper) and shopper.turn.text.count(why) == 1


def test_a_slow_service_is_not_waited_for(shopper, shop, monkeypatch):
    monkeypatch.setattr(shops, "SEARCH_SECONDS", 0.05)
    done = threading.Event()
    shop.faults = [lambda _: done.wait(30) and LOST]
    shopper.say(GHIBLI)
    done.set()
    assert len(shopper.gifts) >= 3 and "took too long" in shopper.turn.text


def test_a_throttled_service_is_left_alone_and_the_global_catalog_is_asked(shopper, shop):
    shop.faults = [(429, {}, {"Retry-After": 600})]
    with FakeCatalog(is_global=True) as fallback:
        shopper.app.shops = shops.LiveShops(
            Service(shop.url), Service(fallback.url, "https://profile.example/a.json")
        )
        shopper.say(GHIBLI, "cheaper")
    assert len(shop.requests) == 1 and len(fallback.calls) >= 2 and live(shopper)


def test_it_is_off_until_chosen_and_the_host_can_forbid_it(make_app, shop):
    shopper = Shopper(make_app(live_search=None))
    shopper.app.shops = shops.LiveShops(Service(shop.url))
    shopper.say(GHIBLI)
    assert not shop.requests
    shopper.do(buttons.search_real_shops(True))
    assert len(live(shopper)) >= 3

    forbidden = Shopper(make_app(live_search="off"))
    forbidden.do(buttons.search_real_shops(True))
    assert forbidden.say(GHIBLI).shopping.cards and forbidden.app.shops is None


def test_an_experiment_calls_no_shop(shopper, shop):
    copy = fork(shopper.app.conversations, shopper.log, 0, listed=False)
    assert shopper.app.play(copy, actions.say(GHIBLI)).shopping.cards and not shop.requests


def test_nothing_in_the_shoppers_currency_is_said(shopper, shop):
    shop.items = [Item("Studio Ghibli Mug", 1900)]
    shopper.say("My sister loves Studio Ghibli, up to £50")
    assert shop.calls[0][1]["context"] == {"currency": "GBP", "address_country": "GB"}
    assert not live(shopper) and "nothing priced in GBP" in shopper.turn.text


def test_script_mode_gives_each_gift_a_picture_and_keeps_a_shortlist(shopper):
    def send(**line):
        return respond(shopper.app, json.dumps({"conversation": "a"} | line).encode())

    real = send(say=GHIBLI)["gifts"][0]
    assert real["image"] and not real["icon"] and real["seller"]
    send(save=real["id"])
    reply = send(say="something else", live_search=False)
    assert all(gift["icon"] and not gift["image"] for gift in reply["gifts"])
    assert reply["shortlist"] == [real] and send(unsave=real["id"])["shortlist"] == []


@pytest.mark.parametrize(
    ("amount", "currency", "major"), [(1500, "JPY", 1500), (450000, "HUF", 4500), (5000, "IQD", 5)]
)
def test_amounts_are_in_iso_minor_units(amount, currency, major):
    assert Price(amount=amount, currency=currency).money == Money.of(major, currency)


def test_a_bad_setting_says_what_is_allowed(monkeypatch):
    monkeypatch.setenv("GIFTGENIUS_LIVE_SEARCH", "maybe")
    with pytest.raises(Problem, match="on, off, or an address"):
        load_settings()
