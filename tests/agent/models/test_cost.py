"""Tokens, cost and their limits, from what a fake server reports."""

from decimal import Decimal

import pytest

from tests.fake_server import BRIEF, DONE, FakeServer, calls, delta, finish, raw, says
from tests.shopper import REQUEST, Shopper
from ui.wording import meter

PRICED = "gpt-4o-mini"  # $0.15 a million tokens in, half that when cached, and $0.60 out
MILLION = 1_000_000


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server


@pytest.fixture
def ask(server):
    def ask(model=PRICED, **settings):
        shopper = Shopper(server.app(model=model, **settings))
        shopper.say(REQUEST)
        return shopper

    return ask


def usage(**counts):
    return {"choices": [], "usage": counts}


@pytest.mark.parametrize("is_openai", [True, False])
def test_a_known_model_is_priced(is_openai, server, ask, monkeypatch):
    if is_openai:
        server.pose_as_openai(monkeypatch)
    server.add(says("Hello", usage=(10_000, 1_000)))
    run = ask(openai_api_key="fake").state.run
    assert (run.tokens, run.cost_usd, run.cost_known) == (11_000, Decimal("0.0021"), True)


def test_cached_tokens_cost_less_and_a_later_chunk_does_not_lose_the_counts(server, ask):
    counts = usage(
        prompt_tokens=10_000, completion_tokens=1_000, prompt_tokens_details={"cached_tokens": 8_000}
    )
    server.add(raw(delta(content="Hello"), counts, finish("stop") | {"usage": None}, DONE))
    assert ask().state.run.cost_usd == Decimal("0.0015")


@pytest.mark.parametrize("model", ["fake-model", "gpt-oss-20b"])
def test_a_model_with_no_price_is_unknown_and_not_free(model, ask):
    shopper = ask(model)
    assert not shopper.state.run.cost_known
    assert meter(shopper.turn.entries[0]).endswith(" · 120 tokens · cost unknown")


@pytest.mark.parametrize(
    "counts",
    [{}, {"prompt_tokens": 0, "completion_tokens": 0}, {"prompt_tokens": "many", "completion_tokens": -1}],
    ids=["absent", "zero", "nonsense"],
)
def test_without_counts_tokens_are_estimated_and_cost_is_unknown(counts, server, ask):
    server.add(raw(delta(content="Hello"), finish("stop"), usage(**counts), DONE))
    (entry,) = ask().turn.entries
    assert entry.usage.estimated and entry.usage.input_tokens > len(REQUEST) / 4
    assert "about" in meter(entry) and "cost unknown" in meter(entry)


def test_the_token_limit_binds_by_estimate(server, ask):
    server.add(calls(BRIEF, usage=None))
    assert ask(max_tokens=50).state.run.stop.reason == "tokens"
    assert len(server.requests) == 1


def test_the_cost_limit_binds(server, ask):
    server.add(calls(BRIEF, usage=(4 * MILLION, 1)))
    assert ask(max_tokens=10 * MILLION).state.run.stop.reason == "cost"
    assert len(server.requests) == 1


def test_a_reply_dropped_at_its_length_limit_is_still_paid_for(server, ask):
    server.add(
        raw(delta(content="On and on"), finish("length"), usage(prompt_tokens=1_000, completion_tokens=4_000))
    )
    run = ask(max_cost_usd="0.002").state.run
    assert (run.stop.reason, run.tokens, run.cost_usd) == ("cost", 5_000, Decimal("0.00255"))
