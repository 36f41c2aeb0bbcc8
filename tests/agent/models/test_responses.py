"""The Responses API, on a fake server that poses as OpenAI."""

import json

import pytest

from agent import actions
from agent.config import OPENAI_DEFAULT, ModelChoice
from agent.events import ModelFailed, ToolReturned
from agent.models.responses import strict
from tests.fake_server import BRIEF, SEARCH, FakeServer, Turn, calls, first_found, raw, says, status
from tests.shopper import REQUEST, Shopper
from tools.toolbox import TOOLS, schema

KEY = "fake-key-for-openai"
*UNFINISHED, _ = Turn("Half an answer", (BRIEF,)).chunks("responses")


@pytest.fixture
def server(monkeypatch):
    with FakeServer(otherwise=says("All done.")) as server:
        server.pose_as_openai(monkeypatch)
        yield server
    assert not server.refused


@pytest.fixture
def shopper(make_app, server):
    return Shopper(make_app(openai_api_key=KEY))


def incomplete(reason):
    return {"type": "response.incomplete", "response": {"incomplete_details": {"reason": reason}}}


def assert_strict(node):
    assert "type" in node
    assert set(node) <= {
        "type",
        "description",
        "enum",
        "items",
        "properties",
        "required",
        "additionalProperties",
    }
    if "object" in node["type"]:
        assert node["additionalProperties"] is False and node["required"] == list(node["properties"])
        for child in node["properties"].values():
            assert_strict(child)
    if "array" in node["type"]:
        assert_strict(node["items"])


def test_a_key_alone_chooses_the_default_model_with_nothing_stored(server, shopper):
    shopper.say(REQUEST)
    (request,) = server.requests
    body = request.body
    assert (request.path, body["model"], body["store"]) == ("/v1/responses", OPENAI_DEFAULT, False)
    assert body["include"] == ["reasoning.encrypted_content"]
    assert not body.keys() & {"temperature", "max_tokens", "previous_response_id", "tool_choice"}
    for tool in body["tools"]:
        assert (tool["type"], tool["strict"]) == ("function", True)
        assert_strict(tool["parameters"])
    assert (shopper.turn.text, shopper.turn.model) == ("All done.", f"{OPENAI_DEFAULT} at OpenAI")


def test_a_model_that_does_not_reason_gets_a_low_temperature_until_it_objects(server):
    server.add(status(400, "Unsupported parameter: 'temperature' is not supported with this model."))
    assert Shopper(server.app(openai_api_key=KEY, model="gpt-4.1-mini")).say(REQUEST).status == "idle"
    assert [body.get("temperature") for body in server.bodies] == [0.2, None]
    assert "include" not in server.bodies[0]


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.name)
def test_every_schema_is_strict_and_only_optional_arguments_may_be_null(tool):
    loose = schema(tool)["parameters"]
    closed = strict(loose)
    assert_strict(closed)
    nullable = {name for name, child in closed["properties"].items() if "null" in child["type"]}
    assert nullable == set(loose["properties"]) - set(loose.get("required", ()))


def test_null_arguments_count_as_left_out(server, shopper):
    nulls = {tool.name: dict.fromkeys(schema(tool)["parameters"]["properties"]) for tool in TOOLS}
    server.add(*(calls((name, nulls[name] | given)) for name, given in (BRIEF, SEARCH)), first_found)
    shopper.say(REQUEST)
    assert len(shopper.gifts) == 3


def test_reasoning_items_come_back_whole_after_an_approval_and_a_restart(server, shopper, make_app):
    server.add(calls(BRIEF), calls(SEARCH), first_found)
    shopper.say(REQUEST)
    order = ("create_checkout_draft", {"items": [{"id": shopper.gifts[0].id, "quantity": None}]})
    events = Turn("Good choice.", (order,), reasoning="c2VhbGVk").chunks("responses")
    server.add(raw(*events))
    assert shopper.say("The first one").status == "approval"

    shopper.app = make_app(openai_api_key=KEY)
    shopper.log = shopper.app.conversations.open(shopper.log.id)
    shopper.approve()
    assert len(shopper.say("Thanks").shopping.drafts) == 1
    sent, items = server.bodies[-1]["input"], events[-1]["response"]["output"]
    at = sent.index(items[0])
    assert sent[at : at + 3] == items
    assert (sent[at + 3]["type"], sent[at + 3]["call_id"]) == ("function_call_output", items[2]["call_id"])


def test_reasoning_is_never_replayed_by_id_alone(server, shopper):
    bare = {"type": "response.output_item.done", "item": {"type": "reasoning", "id": "rs_1", "summary": []}}
    server.add(raw(bare, *calls(BRIEF).chunks("responses")))
    shopper.say(REQUEST)
    assert shopper.brief.relationship == "father"
    assert not [item for item in server.bodies[-1]["input"] if "id" in item]


def test_history_crosses_between_the_two_apis_without_its_reasoning(server, shopper):
    server.add(calls(BRIEF, reasoning="c2VhbGVk"))
    shopper.say(REQUEST)
    with FakeServer(calls(SEARCH), first_found) as other:
        shopper.do(actions.configure(model=ModelChoice(name="other", address=other.url)))
        shopper.say("Go on")
    assert len(shopper.gifts) == 3 and "c2VhbGVk" not in str(other.bodies)
    shopper.do(actions.configure(model=None))
    shopper.say("Thanks")
    sent = server.bodies[-1]["input"]
    assert [item["name"] for item in sent if "name" in item] == [
        "update_brief",
        "search_gifts",
        "present_gifts",
    ]
    assert "c2VhbGVk" in str(sent) and shopper.turn.text == "All done."


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ([], "cut off"),
        ([incomplete("max_output_tokens")], "GIFTGENIUS_MAX_REPLY_TOKENS"),
        ([{"type": "response.failed", "response": {"error": {"message": "Broke down"}}}], "Broke down"),
        ([{"type": "error", "code": "server_error", "message": "Broke down"}], "Broke down"),
    ],
    ids=["closed", "incomplete", "failed", "error"],
)
def test_a_response_that_is_not_completed_runs_nothing_and_is_retried(ending, words, server, shopper):
    server.add(raw(*UNFINISHED, *ending))
    shopper.say(REQUEST)
    assert words in shopper.events(ModelFailed)[0].problem
    assert not shopper.events(ToolReturned)
    assert shopper.turn.text == "All done." and "Half an answer" not in json.dumps(server.bodies[-1])


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (incomplete("content_filter"), "content filter"),
        ({"type": "error", "error": {"type": "insufficient_quota", "message": "No."}}, "no quota"),
    ],
)
def test_a_filter_or_an_empty_account_in_mid_stream_stops_the_run(ending, words, server, shopper):
    server.add(raw(*UNFINISHED, ending))
    assert words in shopper.say(REQUEST).run.stop.text
    assert not shopper.events(ToolReturned) and len(server.requests) == 1


def test_without_a_key_nothing_is_sent(server):
    assert "OPENAI_API_KEY" in Shopper(server.app(model=OPENAI_DEFAULT)).say(REQUEST).run.stop.text
    assert not server.requests
