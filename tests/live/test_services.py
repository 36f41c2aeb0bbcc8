import os
from contextlib import ExitStack

import pytest

from agent.gifts import buttons
from agent.service import GiftGenius
from data.catalog import sources
from data.catalog.origin import Origin
from data.settings import Settings
from evals.promises import broken_promises
from tests.fake_merchants import Acp, Stripe
from tests.fake_server import BRIEF, SEARCH, FakeServer, calls, first_found, says
from tests.fake_shops import Shopify, WooCommerce
from tests.shopper import REQUEST, Shopper


@pytest.fixture
def stand_in():
    with ExitStack() as stack:
        yield stack.enter_context


def test_a_model_goes_from_a_request_to_cards_and_through_an_approval(live, stand_in):
    if model := live("TEST_MODEL", "a model's name, with TEST_MODEL_KEY or TEST_MODEL_URL"):
        settings = {
            "model": model,
            "openai_api_key": os.getenv("TEST_MODEL_KEY"),
            "openai_base_url": os.getenv("TEST_MODEL_URL"),
        }
    else:
        settings = stand_in(FakeServer(calls(BRIEF, SEARCH), first_found, says("It is drafted."))).settings
    shopper = Shopper(GiftGenius(Settings(**settings)))
    shopper.say(f"{REQUEST} Ask me nothing: show me gifts.")
    assert shopper.gifts, shopper.turn.text
    shopper.do(buttons.choose({shopper.gifts[0].id: 1}))
    state = shopper.approve()
    assert len(state.shopping.drafts) == 1 and not state.run.stop
    assert not broken_promises(shopper.log, shopper.app.catalog)


@pytest.mark.parametrize("fake", [Stripe, Acp])
def test_one_approval_opens_one_session(live, stand_in, make_app, fake):
    if fake is Stripe and (key := live("TEST_STRIPE_KEY", "a Stripe test key")):
        settings = {"checkout": "stripe", "stripe_key": key}
    elif fake is Acp and (url := live("TEST_ACP_URL", "a sandbox merchant, with TEST_ACP_KEY")):
        settings = {"checkout": "acp", "acp_url": url, "acp_key": os.getenv("TEST_ACP_KEY")}
    else:
        settings = stand_in(fake()).settings
    shopper = Shopper(make_app(**settings))
    shopper.say(REQUEST, "the first one")
    shopper.approve()
    if shopper.state.pending:  # the merchant added tax
        shopper.approve()
    assert [bool(draft.links) for draft in shopper.state.shopping.drafts] == [True], shopper.turn.text


@pytest.mark.parametrize(
    ("fake", "setting"), [(Shopify, "TEST_SHOPIFY_URL"), (WooCommerce, "TEST_WOOCOMMERCE_URL")]
)
def test_a_shop_is_imported_and_a_product_checked_again(live, stand_in, app, fake, setting):
    address = live(setting, "the address of a small shop") or stand_in(fake()).url
    imported = sources.add(app.catalog, Origin(kind="feed", location=address))
    product = next(each for each in imported.harvest.products if each.stock != 0)
    now = app.catalog.recheck(product)
    assert imported.format == f"{fake.__name__} shop" and (now.price, now.shop) == (
        product.price,
        product.shop,
    )
