"""What is sent over Chat Completions, and how it changes for a fake server that objects."""

import json
import re

import pytest

from agent import actions
from agent.config import ModelChoice
from agent.events import ModelFailed, Summarised
from agent.gifts import buttons
from tests.fake_server import (
    BRIEF,
    SEARCH,
    FakeServer,
    calls,
    delta,
    finish,
    first_found,
    fragment,
    raw,
    says,
    status,
)
from tests.shopper import REQUEST, Shopper

SIGNATURE = {"google": {"thought_signature": "c2lnbmVk"}}
REASONING = {
    "reasoning_content": (
        [delta(reasoning_content="Let me "), delta(reasoning_content="think")],
        "Let me think",
    ),
    "reasoning_details": (
        [delta(reasoning_details=[{"data": "a"}]), delta(reasoning_details=[{"data": "b"}])],
        [{"data": "a"}, {"data": "b"}],
    ),
}


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server
    assert not server.refused


@pytest.fixture
def shopper(server):
    return Shopper(server.app())


def see_cards(server, shopper):
    server.add(calls(BRIEF), calls(SEARCH), first_found)
    shopper.say(REQUEST)
    return shopper.gifts[0].id


def order(gift, before=(), after=(), **extras):
    arguments = json.dumps({"items": [{"id": gift}]})
    call = fragment(index=0, id="order", name="create_checkout_draft", arguments=arguments, **extras)
    return raw(*before, call, *after, finish("tool_calls"))


def last_caller(body):
    return [message for message in body["messages"] if "tool_calls" in message][-1]


def objects(when, complaint, code=400):
    return lambda body: status(code, complaint) if when(body) else says("All done.")


def test_the_request_is_minimal_with_a_low_temperature_and_forces_no_tool(server, shopper):
    shopper.say(REQUEST)
    (request,) = server.requests
    assert request.path == "/v1/chat/completions"
    assert set(request.body) == {
        "model",
        "messages",
        "tools",
        "stream",
        "stream_options",
        "temperature",
        "max_tokens",
    }
    assert request.body["temperature"] == 0.2


def test_settings_leave_parameters_out_and_size_the_reply(server):
    app = server.app(omit_parameters="temperature, stream_options max_tokens", max_reply_tokens=77)
    Shopper(app).say(REQUEST)
    assert set(server.bodies[0]) == {"model", "messages", "tools", "stream", "max_completion_tokens"}
    assert server.bodies[0]["max_completion_tokens"] == 77


@pytest.mark.parametrize(
    ("name", "code", "complaint"),
    [
        ("temperature", 400, "Unsupported value: 'temperature' does not support 0.2 with this model."),
        ("max_tokens", 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        ("stream_options", 422, {"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}),
    ],
)
def test_a_refused_parameter_is_left_out_from_then_on(name, code, complaint, server, shopper):
    server.otherwise = objects(lambda body: name in body, complaint, code)
    shopper.say(REQUEST, "Thanks")
    assert [name in body for body in server.bodies] == [True, False, False]
    assert server.bodies[-1].keys() & {"max_tokens", "max_completion_tokens"}
    assert not shopper.events(ModelFailed)


def test_a_change_that_did_not_help_is_forgotten(server, shopper):
    server.add(*[status(400, "Something is wrong near temperature")] * 2)
    assert shopper.say(REQUEST).status == "stopped"
    shopper.do(actions.retry)
    assert ["temperature" in body for body in server.bodies] == [True, False, True]


def test_reasoning_is_switched_off_where_tools_need_that(server, shopper):
    complaint = (
        "Function tools with reasoning_effort are not supported for this model in /v1/chat/completions."
    )
    server.otherwise = objects(lambda body: body.get("reasoning_effort") != "none", complaint)
    shopper.say(REQUEST)
    assert shopper.turn.text == "All done."


@pytest.mark.parametrize("name", REASONING)
def test_reasoning_comes_back_after_an_approval_and_a_restart(name, server, shopper):
    chunks, whole = REASONING[name]
    server.add(order(see_cards(server, shopper), before=chunks))
    shopper.say("The first one")
    shopper.app = server.app()
    shopper.log = shopper.app.conversations.open(shopper.log.id)
    shopper.approve()
    shopper.say("Thanks")
    assert last_caller(server.bodies[-1])[name] == whole


@pytest.mark.parametrize(
    "where",
    [
        {"extra_content": SIGNATURE},
        {"after": [fragment(extra_content=SIGNATURE)]},
        {"after": [delta(extra_content=SIGNATURE)]},
    ],
    ids=["on the call", "in its own fragment", "in its own delta"],
)
def test_a_thought_signature_comes_back_with_its_call(where, server, shopper):
    server.add(order(see_cards(server, shopper), **where))
    shopper.say("The first one")
    shopper.approve()
    shopper.say("Thanks")
    (call,) = last_caller(server.bodies[-1])["tool_calls"]
    assert (call["id"], call["extra_content"]) == ("order", SIGNATURE)


def test_reasoning_is_withheld_from_a_server_that_refuses_it(server, shopper):
    server.add(raw(delta(reasoning_content="Hm", content="Hello"), finish("stop")))
    server.otherwise = objects(
        lambda body: "reasoning_content" in str(body), "property 'reasoning_content' is unsupported"
    )
    shopper.say(REQUEST, "Go on")
    assert shopper.turn.text == "All done." and len(server.requests) == 3


@pytest.mark.parametrize(
    ("lacks", "complaint"),
    [
        (
            lambda body: "reasoning_content" not in last_caller(body),
            "Missing `reasoning_content` field in the assistant message at message index 9.",
        ),
        (
            lambda body: "extra_content" not in last_caller(body)["tool_calls"][0],
            "Function call is missing a thought_signature in functionCall parts.",
        ),
        (
            lambda body: "tool user" in " ".join(message["role"] for message in body["messages"]),
            "Unexpected role 'user' after role 'tool'",
        ),
    ],
    ids=["reasoning", "signature", "a reply after each result"],
)
def test_a_call_made_by_a_button_gets_what_the_server_insists_on(lacks, complaint, server, shopper):
    shopper.do(buttons.choose({see_cards(server, shopper): 1}))
    server.otherwise = objects(lacks, complaint)
    shopper.say("Wait, is it heavy?")
    assert shopper.turn.text == "All done."
    assert lacks(server.bodies[-2])


@pytest.mark.parametrize(
    "answer",
    [Shopper.approve, Shopper.reject, lambda shopper: shopper.say("Wait")],
    ids=["approved", "rejected", "withdrawn"],
)
def test_a_call_that_waited_for_approval_has_one_result(answer, server, shopper):
    server.add(order(see_cards(server, shopper)))
    shopper.say("The first one")
    answer(shopper)
    state = shopper.say("Thanks")
    assert [message.get("tool_call_id") for message in server.bodies[-1]["messages"]].count("order") == 1
    assert len(state.shopping.drafts) == (answer is Shopper.approve)


def test_another_model_gets_the_history_with_plain_ids_and_no_reasoning(server, shopper):
    server.add(
        order(see_cards(server, shopper), before=REASONING["reasoning_content"][0], extra_content=SIGNATURE)
    )
    shopper.say("The first one")
    with FakeServer(says("Taking over.")) as other:
        shopper.do(actions.configure(model=ModelChoice(name="other", address=other.url)))
        shopper.say("Wait")
    (body,) = other.bodies
    ids = [message["tool_call_id"] for message in body["messages"] if message["role"] == "tool"]
    assert len(set(ids)) == 4 and all(re.fullmatch("[A-Za-z0-9]{9}", call_id) for call_id in ids)
    assert not re.search("reasoning_content|extra_content", str(body))
    assert (shopper.turn.text, shopper.turn.model) == ("Taking over.", f"other at 127.0.0.1:{other.port}")


def test_the_planner_and_a_server_can_take_turns(server, make_app):
    shopper = Shopper(make_app())
    shopper.say(REQUEST)
    gift = shopper.gifts[0].id
    shopper.do(actions.configure(model=ModelChoice(name="other", address=server.url)))
    server.add(order(gift))
    shopper.say("The first one")
    shopper.do(actions.configure(model=ModelChoice()))
    (draft,) = shopper.approve().shopping.drafts
    assert draft.order.lines[0].product.id == gift and len(server.requests) == 1


def test_a_summary_is_asked_for_without_tools(server, shopper):
    shopper.say(*["Tell me more"] * 11)
    assert shopper.events(Summarised)[0].text == "All done."
    assert sum("tools" not in body for body in server.bodies) == 1
