"""What particular servers are reported to do. The server is a fake, scripted from those reports."""

import json

import pytest

from agent.events import ModelFailed, ModelReplied
from agent.models.chat_stream import Accumulator
from agent.views import traces
from tests.fake_server import DONE, SEARCH, FakeServer, calls, delta, finish, fragment, raw, says, status
from tests.shopper import Shopper

TEA = '{"query": "tea"}'


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server


def after(server, *replies, **settings):
    server.add(*replies)
    shopper = Shopper(server.app(**settings))
    shopper.say("tea, please")
    return shopper


@pytest.mark.parametrize(
    "markup",
    [
        '<｜DSML｜function_calls><｜DSML｜invoke name="x">',
        "<｜tool▁calls▁begin｜>",
        "<|tool_call_begin|>x",
        "<minimax:tool_call>",
        "<|python_tag|>x()",
    ],
)
def test_no_familys_markup_is_an_answer(server, markup):
    shopper = after(server, says(f"Let me look. {markup}"))
    assert (
        shopper.turn.text == "All done." and "tool support failed" in shopper.events(ModelFailed)[0].problem
    )


def test_thinking_with_no_opening_tag_is_no_answer(server):
    assert after(server, says("They want tea. </think>\nWho is it for?")).turn.text == "Who is it for?"
    stream = Accumulator(thinks_first=True)
    assert "".join(stream.add(delta(content=each)) for each in ("Hm. ", "</th", "ink>", "Hi")) == "Hi"


@pytest.mark.parametrize(
    "reply",
    [
        calls(("search_gifts<|channel|>commentary", TEA)),
        raw(fragment(index=0, id="a", name="search_gifts", arguments=TEA), DONE),
    ],
    ids=["channel marker", "no finish reason"],
)
def test_the_call_runs(server, reply):
    assert after(server, reply).state.shopping.found


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (status(413, "Request too large on tokens per minute"), "larger than"),
        (status(403, "Key limit exceeded (monthly limit)"), "Key limit exceeded"),
        (status(404, "No endpoints found matching your data policy"), "privacy settings"),
        (
            status(
                400,
                {
                    "error": {
                        "message": "Provider returned error",
                        "metadata": {"raw": json.dumps({"error": {"message": "Bad signature"}})},
                    }
                },
            ),
            "Bad signature",
        ),
        (status(429, [{"error": {"details": [{"retryDelay": "4000s"}]}}]), "in 4,000 s"),
    ],
    ids=range(5),
)
def test_the_real_cause_is_named(server, reply, words):
    assert words in after(server, reply).state.run.stop.text


def test_reasoning_goes_back_in_one_piece(server):
    pieces = [{"text": "Te"}, {"text": "a"}, {"text": "", "signature": "s"}]
    thoughts = [delta(reasoning_details=[{"type": "reasoning.text", "index": 0} | each]) for each in pieces]
    after(
        server,
        raw(*thoughts, fragment(index=0, id="a", name="search_gifts", arguments=TEA), finish("tool_calls")),
    )
    assert server.bodies[1]["messages"][-2]["reasoning_details"] == [
        {"type": "reasoning.text", "index": 0, "text": "Tea", "signature": "s"}
    ]


def test_a_reply_limit_that_does_not_fit_is_left_out(server):
    too_much = status(
        400,
        "This model's maximum context length is 4096 tokens. However, you requested 7000 tokens (2904 in the messages, 4096 in the completion).",
    )
    assert after(server, too_much).turn.text == "All done." and "max_tokens" not in server.bodies[1]


def test_responses_can_be_chosen_and_drops_reasoning_made_under_another_key(server):
    stale = status(400, {"error": {"code": "invalid_encrypted_content"}})
    assert after(server, calls(SEARCH, reasoning="sealed"), stale, api="responses").turn.text == "All done."
    assert [(each.path, "sealed" in str(each.body)) for each in server.requests[1:]] == [
        ("/v1/responses", True),
        ("/v1/responses", False),
    ]


def test_writing_to_the_cache_is_priced(server):
    def cost(written):
        usage = {
            "prompt_tokens": 9000,
            "completion_tokens": 1,
            "prompt_tokens_details": {"cache_write_tokens": written},
        }
        shopper = after(
            server, raw(delta(content="Hi"), finish("stop"), {"usage": usage}), model="gpt-6-luna"
        )
        return shopper.events(ModelReplied)[0].usage.cost_usd

    assert cost(8000) > cost(0)


def test_a_visitor_is_never_told_the_servers_address(server):
    server.add(calls(SEARCH), status(401))
    shopper = Shopper(server.app())
    shopper.log = shopper.app.conversations.create("A visitor's", visitor="ann")
    assert "the host's server did not accept" in shopper.say("tea, please").run.stop.text
    assert "127.0.0.1" not in traces.dump(shopper.log, shopper.app.conversations)
