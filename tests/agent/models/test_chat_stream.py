"""The ways compatible servers stream a reply, as raw chunks from a fake server."""

import json
import re

import pytest

from agent.events import ModelFailed, ModelReplied, ToolReturned
from tests.fake_server import BRIEF, DONE, SEARCH, FakeServer, Raw, calls, delta, finish, raw, says, status
from tests.fake_server import fragment as part
from tests.shopper import REQUEST, Shopper

TEA, MAPS = '{"query": "tea"}', '{"query": "maps"}'
NAME = "search_gifts"
CALL = part(index=0, id="a", name=BRIEF[0], arguments=json.dumps(BRIEF[1]))

TWO_CALLS = {
    "no index": [
        part(id="a", name=NAME, arguments=TEA[:4]),
        part(arguments=TEA[4:]),
        part(id="b", name=NAME, arguments=MAPS),
    ],
    "empty ids": [
        part(index=0, id="", name=NAME, arguments=TEA),
        part(index=1, id="", name=NAME, arguments=MAPS),
    ],
    "neither id nor index": [part(name=NAME, arguments=TEA), part(name=NAME, arguments=MAPS)],
    "every index is 0": [
        part(index=0, id="a", name=NAME, arguments=TEA),
        part(index=0, id="b", name=NAME),
        part(index=0, arguments=MAPS),
    ],
    "first index is 1": [
        part(index=1, id="a", name=NAME, arguments=TEA),
        part(index=2, id="b", name=NAME, arguments=MAPS),
    ],
    "one id for both": [
        part(index=0, id="a", name=NAME, arguments=TEA),
        part(index=1, id="a", name=NAME, arguments=MAPS),
    ],
    "interleaved": [
        part(index=0, id="a", name=NAME),
        part(index=1, id="b", name=NAME),
        part(index=0, arguments=TEA),
        part(index=1, arguments=MAPS),
    ],
    "arguments as an object": [
        part(index=0, id="a", name=NAME, arguments={"query": "tea"}),
        part(index=1, id="b", name=NAME, arguments={"query": "maps"}),
    ],
    "empty name and id on continuations": [
        part(index=0, id="a", name=NAME),
        part(index=0, id="", name="", arguments=TEA),
        part(index=1, id="b", name=NAME, arguments=MAPS),
    ],
    "name and id repeated": [
        part(index=0, id="a", name=NAME, arguments=TEA[:4]),
        part(index=0, id="a", name=NAME, arguments=TEA[4:]),
        part(index=1, id="b", name=NAME, arguments=MAPS),
    ],
    "a new id on each fragment": [
        part(index=0, id="a", name=NAME),
        part(index=0, id="x", arguments=TEA),
        part(index=1, id="b", name=NAME, arguments=MAPS),
    ],
    "name in pieces": [
        part(index=0, id="a", name="search_"),
        part(index=0, name="gifts", arguments=TEA),
        part(index=1, id="b", name=NAME, arguments=MAPS),
    ],
}
HELLO = [delta(content="Hello"), finish("stop")]
ONE_ANSWER = {
    "an empty call list": raw(delta(content="Hello", tool_calls=[]), finish("stop")),
    "a tool_calls ending with no call": raw(delta(content="Hello"), finish("tool_calls")),
    "content as blocks": raw(
        delta(
            content=[
                {"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]},
                {"type": "text", "text": "Hello"},
            ]
        ),
        finish("stop"),
    ),
    "thinking in tags": raw(delta(content="<th"), delta(content="ink>Hm</think>\n"), *HELLO),
    "a refusal": raw(delta(content=None, refusal="Hello"), finish("stop")),
    "null fields and comments": raw(b": ping\n\n", {"choices": None}, {"choices": [{"delta": None}]}, *HELLO),
    "characters that cannot be stored": raw(delta(content="\0\ud83d", reasoning_content="\udc00"), *HELLO),
    "not streamed": status(200, {"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]}),
    "no content type": Raw((*HELLO, DONE), headers={}),
    "left open after the end": raw(*HELLO, DONE, then="hang"),
    "dropped after the end": raw(*HELLO, DONE, then="drop"),
}
PARTIAL = [delta(content="Half an answer"), CALL]
NOT_WHOLE = {
    "closed with no ending": (raw(*PARTIAL), "cut off"),
    "done in mid-call": (raw(part(id="a", name=NAME, arguments=TEA[:4]), DONE), "cut off"),
    "connection dropped": (raw(*PARTIAL, then="drop"), "cut off"),
    "no chunks": (raw(), "cut off"),
    "length limit": (raw(*PARTIAL, finish("length"), DONE), "GIFTGENIUS_MAX_REPLY_TOKENS"),
    "error chunk": (
        raw(*PARTIAL, {"error": {"code": 502, "message": "Upstream died"}}, finish("stop")),
        "Upstream died",
    ),
    "error in a choice": (
        raw(*PARTIAL, {"choices": [{"error": {"message": "Upstream died"}, "finish_reason": "stop"}]}),
        "Upstream died",
    ),
    "error as the body of a 200": (status(200, "Upstream died"), "Upstream died"),
    "malformed chunk": (raw(*PARTIAL, b"data: {oops\n\n", finish("stop")), "not a model's reply"),
    "a web page": (
        status(200, b"<html>Sign in</html>", {"Content-Type": "text/html"}),
        "not a model's reply",
    ),
    "call written as text": (
        says('<tool_call>{"name": "update_brief", "arguments": {}}</tool_call>'),
        "tool support failed",
    ),
    "call refused by the server": (
        status(400, {"error": {"code": "tool_use_failed", "failed_generation": "invalid api key"}}),
        "tool support failed",
    ),
    "tool_calls ending with nothing": (raw(finish("tool_calls"), DONE), "empty reply"),
}


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server
    assert not server.refused


@pytest.fixture
def shopper(server):
    return Shopper(server.app())


@pytest.mark.parametrize("quirk", TWO_CALLS)
def test_parallel_calls_stay_apart(quirk, server, shopper):
    server.add(calls(BRIEF), raw(*TWO_CALLS[quirk], finish("tool_calls"), DONE))
    shopper.say(REQUEST)
    asked, *answers = server.bodies[-1]["messages"][-3:]
    assert [call["function"] for call in asked["tool_calls"]] == [
        {"name": NAME, "arguments": TEA},
        {"name": NAME, "arguments": MAPS},
    ]
    assert [answer["tool_call_id"] for answer in answers] == [call["id"] for call in asked["tool_calls"]]
    assert not any(event.result.error for event in shopper.events(ToolReturned))


def test_a_missing_id_is_made_once_of_nine_letters_and_digits(server, shopper):
    server.add(
        raw(part(id="", name=BRIEF[0], arguments=json.dumps(BRIEF[1])), finish("tool_calls")), calls(SEARCH)
    )
    shopper.say(REQUEST)
    (call_id,) = {body["messages"][3]["tool_call_id"] for body in server.bodies[1:]}
    assert re.fullmatch("[A-Za-z0-9]{9}", call_id)


def test_calls_run_when_the_reply_ends_with_stop(server, shopper):
    server.add(raw(CALL, finish("stop"), DONE))
    shopper.say(REQUEST)
    assert shopper.brief.relationship == "father"


def test_empty_arguments_are_an_empty_object(server, shopper):
    server.add(calls(("update_brief", "")))
    shopper.say(REQUEST)
    assert shopper.events(ModelReplied)[0].message.calls[0].arguments == "{}"
    assert not shopper.events(ToolReturned)[0].result.error


@pytest.mark.parametrize("broken", ['{"query": "te', TEA + MAPS, '{"query": "tea", "max_price": NaN}'])
def test_broken_arguments_get_an_error_and_are_never_replayed(broken, server, shopper):
    server.add(calls(BRIEF), calls((NAME, broken)))
    state = shopper.say(REQUEST)
    assert shopper.events(ToolReturned)[1].result.error and not state.shopping.found
    assert server.bodies[-1]["messages"][-2]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize("quirk", ONE_ANSWER)
def test_an_answer_is_read_whole(quirk, server, shopper):
    server.add(ONE_ANSWER[quirk])
    assert shopper.say(REQUEST).status == "idle"
    assert (shopper.turn.text, len(server.requests)) == ("Hello", 1)


def test_a_character_split_between_chunks_is_joined(server, shopper):
    server.add(raw(delta(content="Hello \ud83c"), delta(content="\udf81"), finish("stop")))
    shopper.say(REQUEST)
    assert shopper.turn.text == "Hello 🎁"


@pytest.mark.parametrize("fault", NOT_WHOLE)
def test_a_reply_that_is_not_whole_runs_nothing_and_is_retried(fault, server, shopper):
    reply, words = NOT_WHOLE[fault]
    server.add(reply)
    shopper.say(REQUEST)
    (failure,) = shopper.events(ModelFailed)
    assert words in failure.problem
    assert not shopper.events(ToolReturned)
    assert shopper.turn.text == "All done."
    assert "Half an answer" not in json.dumps(server.bodies[-1])


def test_a_filtered_reply_runs_nothing_and_is_not_retried(server, shopper):
    server.add(raw(*PARTIAL, finish("content_filter"), DONE))
    shopper.say(REQUEST)
    assert shopper.turn.text == "The provider's content filter blocked the reply: reword the request."
    assert not shopper.events(ToolReturned) and len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        NOT_WHOLE[fault][0]
        for fault in ("call written as text", "call refused by the server", "tool_calls ending with nothing")
    ]
    + [calls((NAME, '{"query'))],
    ids=["as text", "refused", "absent", "incomplete"],
)
def test_a_model_that_never_makes_a_readable_call_does_not_spin(reply, server, shopper):
    server.otherwise = reply
    assert shopper.say(REQUEST).run.stop.reason in ("model_error", "repeat")
    assert len(server.requests) == 3
