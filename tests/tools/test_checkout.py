"""One approval, one session, against fake merchants on this machine."""

import json
import os
import signal
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from jsonschema import Draft202012Validator

from agent.gifts import buttons
from data.errors import Problem
from data.money import Money
from tests import processes
from tests.fake_merchants import Acp, Stripe
from tests.fake_shops import add_file
from tests.loopback import LOST
from tests.shopper import REQUEST, Shopper
from tools.checkout import Unknown
from ui.commands.script import respond


@pytest.fixture(params=[Stripe, Acp])
def merchant(request, monkeypatch):
    monkeypatch.setattr("stripe._http_client.HTTPClient._sleep_time_seconds", lambda *_: 0)
    with request.param() as fake:
        yield fake


@pytest.fixture
def shopper(make_app, merchant):
    shopper = Shopper(make_app(**merchant.settings))
    shopper.say(REQUEST)
    shopper.do(buttons.choose({shopper.gifts[0].id: 2, shopper.gifts[1].id: 1}, "Love & kisses"))
    return shopper


def only(kind):
    return pytest.mark.parametrize("merchant", [kind], indirect=True)


def drafts(shopper):
    return shopper.state.shopping.drafts


def test_approval_opens_one_session_and_stores_no_key(shopper, merchant, tmp_path):
    total = shopper.state.pending.order.total
    assert merchant.requests == []
    shopper.approve()
    [draft] = drafts(shopper)
    assert (draft.order.total, draft.links, list(merchant.sessions)) == (
        total,
        ("https://pay.invalid/cs_0",),
        ["cs_0"],
    )
    assert not any(merchant.KEY.encode() in file.read_bytes() for file in (tmp_path / "home").iterdir())


@pytest.mark.parametrize("fault", ["loses_reply", "in_flight"])
def test_a_passing_fault_is_retried_with_the_same_key(shopper, merchant, fault):
    merchant.faults = [getattr(merchant, fault)]
    shopper.approve()
    assert (len(merchant.requests), len(merchant.keys), len(merchant.sessions), len(drafts(shopper))) == (
        2,
        1,
        1,
        1,
    )


def test_an_unknown_outcome_is_told_and_a_restart_sends_the_frozen_request(shopper, merchant, make_app):
    merchant.faults = [merchant.loses_reply, LOST, LOST]
    with pytest.raises(Unknown, match="unknown whether"):
        shopper.approve()
    assert drafts(shopper) == ()

    elsewhere = make_app()
    with pytest.raises(Unknown, match="another checkout"):
        elsewhere.runner.finish(elsewhere.conversations.open(shopper.log.id))
    restarted = make_app(**merchant.settings, url="https://moved.invalid")
    restarted.runner.finish(restarted.conversations.open(shopper.log.id))
    assert len({request.body for request in merchant.requests}) == len(merchant.keys) == 1
    assert len(merchant.sessions) == len(drafts(shopper)) == 1


@only(Stripe)
def test_a_stored_500_stays_unknown_until_the_shopper_stops_waiting(shopper, merchant):
    merchant.faults = [merchant.stores_a_500]

    def line(**fields):
        return respond(shopper.app, json.dumps({"conversation": shopper.log.id, **fields}).encode())

    assert "unknown whether" in line(approve=shopper.state.pending.id)["error"]
    assert "unknown whether" in line()["error"]
    assert "unknown whether" in line(abandon=True)["text"]
    assert line(say="something cheaper")["gifts"]
    assert (len(merchant.keys), len(merchant.sessions), drafts(shopper)) == (1, 1, ())


def test_a_key_that_the_merchant_may_have_forgotten_is_not_sent_again(shopper, merchant, monkeypatch):
    merchant.faults = [LOST] * 3
    with pytest.raises(Unknown):
        shopper.approve()
    monkeypatch.setattr("tools.checkout.sessions.KEY_LIFE", 0)
    with pytest.raises(Unknown, match="too long ago"):
        shopper.app.runner.finish(shopper.log)
    assert len(merchant.requests) == 3


def test_a_kill_in_mid_request_leaves_one_session(shopper, merchant):
    def kill(request):
        merchant.answer(request)
        os.kill(process.pid, signal.SIGKILL)
        return LOST

    merchant.faults = [kill]
    process = processes.start(processes.approve_at_the_merchant, shopper.app, shopper.log)
    assert processes.exit_code(process) == processes.KILLED
    assert shopper.state.checkout_started
    shopper.app.runner.finish(shopper.log)
    assert len(merchant.keys) == len(merchant.sessions) == len(drafts(shopper)) == 1


def test_another_total_needs_another_approval_and_no_other_session(shopper, merchant):
    merchant.tax, approved = 340, shopper.state.pending.order.total
    order = shopper.approve().pending.order
    assert order.total.minor == approved.minor + 340 and str(approved) in order.warnings[0]
    assert drafts(shopper) == ()
    shopper.approve()
    assert [draft.order.total for draft in drafts(shopper)] == [order.total] and len(merchant.sessions) == 1


@pytest.mark.parametrize(("status", "told"), [(400, "Too small"), (401, "did not accept")])
def test_a_refusal_is_told_and_the_conversation_goes_on(shopper, merchant, status, told):
    merchant.faults = [merchant.error(status, "invalid_request_error", f"Too small {merchant.KEY}")]
    shopper.approve()
    assert told in shopper.turn.text and merchant.KEY not in repr(shopper.log.events)
    assert drafts(shopper) == () and not shopper.state.has_work


@only(Acp)
def test_a_session_with_other_quantities_is_no_draft(shopper, merchant):
    def one_of_each(request):
        status, session = merchant.answer(request)
        return status, session | {"line_items": [line | {"quantity": 1} for line in session["line_items"]]}

    merchant.faults = [one_of_each]
    shopper.approve()
    assert "other items or quantities" in shopper.turn.text and drafts(shopper) == ()


@only(Acp)
@pytest.mark.skipif(
    not os.environ.get("ACP_SCHEMA"), reason="ACP_SCHEMA names no schema.agentic_checkout.json"
)
def test_requests_and_the_fake_follow_the_published_schema(shopper, merchant):
    shopper.approve()
    schema = json.loads(Path(os.environ["ACP_SCHEMA"]).read_bytes())
    for name, body in (
        ("CheckoutSessionCreateRequest", json.loads(merchant.requests[0].body)),
        ("CheckoutSession", merchant.sessions["cs_0"]),
    ):
        assert list(Draft202012Validator(schema | {"$ref": f"#/$defs/{name}"}).iter_errors(body)) == []


@only(Stripe)
@pytest.mark.parametrize(("currency", "sent"), [("JPY", ["3000"]), ("ISK", [])])
def test_zero_decimal_amounts_go_as_they_are_or_not_at_all(make_app, merchant, currency, sent):
    shopper = Shopper(make_app(**merchant.settings))
    shopper.app.catalog.switch("sample", on=False)
    add_file(shopper.app, "name,price\nCoffee cup,3000", currency=currency)
    assert shopper.say(REQUEST, "the first one").pending.order.total == Money(minor=3000, currency=currency)
    shopper.approve()
    assert [
        dict(parse_qsl(request.body.decode()))["line_items[0][price_data][unit_amount]"]
        for request in merchant.requests
    ] == sent


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"checkout": "stripe"}, "needs GIFTGENIUS_STRIPE_KEY"),
        ({"checkout": "stripe", "stripe_key": "sk_live_abc"}, "GIFTGENIUS_STRIPE_LIVE"),
        ({"checkout": "stripe", "stripe_key": "rk_live_abc"}, "GIFTGENIUS_STRIPE_LIVE"),
        ({"checkout": "acp", "acp_key": "k"}, "needs GIFTGENIUS_ACP_URL"),
    ],
)
def test_a_back_end_that_is_not_set_up_says_so(make_app, settings, message):
    with pytest.raises(Problem, match=message):
        make_app(**settings)
