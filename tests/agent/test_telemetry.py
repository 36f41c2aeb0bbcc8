"""Spans, as a fake collector on loopback receives them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from agent import actions
from agent import events as e
from agent.models.scripted import ScriptedModel, calls, says
from agent.store import forks
from agent.views import otlp, telemetry, traces
from tests import fake_server as fake
from tests.collector import Collector
from tests.shopper import REQUEST, Shopper

KEY = "fake-SECRET-0123456789"
ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT"
ERROR, CLIENT = 2, 3  # OTLP's status code and span kind


@pytest.fixture(autouse=True)
def unconnected(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OTEL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    telemetry.connect.cache_clear()
    yield
    telemetry.connect.cache_clear()


@pytest.fixture
def collector(monkeypatch):
    with Collector() as collector:
        monkeypatch.setenv(ENDPOINT, collector.url)
        yield collector


def flush():
    telemetry.connect().close()


def values(spans, name):
    return [span.attributes.get(name) for span in spans]


def test_a_run_is_one_trace_with_the_logs_own_times_and_usage(collector):
    with fake.FakeServer(fake.calls(fake.BRIEF), fake.calls(fake.SEARCH), fake.first_found) as server:
        shopper = Shopper(server.app(openai_api_key=KEY))
        shopper.say(REQUEST)
    flush()
    (run,), chats, tools = map(
        collector.spans, ("invoke_agent GiftGenius", "chat fake-model", "execute_tool")
    )
    assert collector.requests[0][0] == "/v1/traces" and run.resource["service.name"] == "giftgenius"
    assert {(span.trace_id, span.parent_span_id) for span in chats + tools} == {(run.trace_id, run.span_id)}
    assert set(values(collector.spans(), "gen_ai.conversation.id")) == {shopper.log.id}
    assert values(tools, "gen_ai.tool.name") == ["update_brief", "search_gifts", "present_gifts"]
    assert values([run, *chats], "gen_ai.usage.input_tokens") == [300, 100, 100, 100]
    assert values([run, *chats], "giftgenius.usage.cost_usd") == [None] * 4  # unknown, not free
    assert {span.kind for span in chats} == {CLIENT} and not any(s.status.code for s in collector.spans())

    def times(span):
        return pytest.approx(
            (span.start_time_unix_nano / 1e9, span.end_time_unix_nano / 1e9), abs=1e-5, rel=0
        )

    assert times(run) == (shopper.log.events[0].at, shopper.log.events[-1].at)
    for span, called, reply in zip(
        chats, shopper.events(e.ModelCalled), shopper.events(e.ModelReplied), strict=True
    ):
        assert times(span) == (called.at, reply.at)
    for span, returned in zip(tools, shopper.events(e.ToolReturned), strict=True):
        assert times(span) == (returned.at - returned.seconds, returned.at)
    for private in ("SECRET", "hiking", "father", shopper.gifts[0].id):
        assert private.encode() not in collector.everything


def test_content_is_sent_on_request_and_a_key_never(collector, monkeypatch):
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    with fake.FakeServer(fake.calls(fake.BRIEF), fake.says(f"Your key is {KEY}")) as server:
        Shopper(server.app(openai_api_key=KEY)).say(REQUEST)
    flush()
    (run,), (tool,), (_, chat) = map(collector.spans, ("invoke_agent", "execute_tool", "chat"))
    assert json.loads(run.attributes["gen_ai.input.messages"])[0]["parts"][0]["content"] == REQUEST
    assert json.loads(tool.attributes["gen_ai.tool.call.arguments"]) == fake.BRIEF[1]
    assert (
        "Your key is" in chat.attributes["gen_ai.output.messages"] and b"SECRET" not in collector.everything
    )


def test_failures_are_errors_named_by_their_kind_alone(collector):
    script = fake.calls(("dad_likes_hiking", {}), ("give_up", "{}x")), fake.status(400, "Bad: hiking")
    with fake.FakeServer(*script) as server:
        Shopper(server.app()).say(REQUEST)
    flush()
    assert {(s.name, s.attributes["error.type"]) for s in collector.spans() if s.status.code == ERROR} == {
        ("execute_tool unknown", "known_tool"),
        ("execute_tool give_up", "arguments"),
        ("chat fake-model", "model_error"),
        ("invoke_agent GiftGenius", "model_error"),
    }
    assert b"hiking" not in collector.everything


@pytest.mark.parametrize(
    ("action", "statuses"), [(actions.stop, ["stopped"]), (actions.say("hello"), ["interrupted", "idle"])]
)
def test_a_run_that_is_cut_short_is_still_sent(collector, action, statuses):
    with fake.FakeServer(fake.hangs(), fake.says("Hello.")) as server:
        shopper = Shopper(server.app())
        shopper.app.start(shopper.log, actions.say(REQUEST))
        server.stalled.wait()
        shopper.do(action)
    flush()
    assert values(collector.spans("invoke_agent"), "giftgenius.run.status") == statuses
    assert collector.spans("chat")[0].attributes["error.type"] == "no_reply"


def test_an_approval_ends_one_run_and_its_draft_is_in_the_next(collector, shopper):
    shopper.say(REQUEST, "the first one", "the second one")
    shopper.approve()
    flush()
    assert values(collector.spans("invoke_agent"), "giftgenius.run.trigger") == ["user_said"] * 3 + [
        "approved"
    ]
    orders = collector.spans("execute_tool create_checkout_draft")
    assert values(orders, "giftgenius.tool.awaits_approval") == [True, True, False]
    assert len(collector.spans("chat")) == len(shopper.events(e.ModelCalled))


def test_a_paused_run_is_sent_once_by_whoever_finishes_it(collector, make_app):
    shopper = Shopper(make_app(ScriptedModel([calls("search_gifts", query="tea")])))
    shopper.do(actions.configure(step_mode=True))
    shopper.say(REQUEST)
    shopper.do(actions.go_on())
    other = make_app(ScriptedModel([says("Hello.")]))
    other.play(other.conversations.open(shopper.log.id), actions.configure(step_mode=False))
    flush()
    assert [span.name.split()[0] for span in collector.spans()] == [
        "chat",
        "execute_tool",
        "chat",
        "invoke_agent",
    ]


def test_imported_and_forked_history_is_not_sent_again(collector, shopper):
    app, conversations = shopper.app, shopper.app.conversations
    shopper.say(REQUEST)
    traces.load(traces.dump(shopper.log, conversations).encode(), conversations)
    before_last_step = shopper.log.events.index(shopper.events(e.ModelCalled)[-1])
    fork = forks.fork(conversations, shopper.log, before_last_step)
    app.runner.finish(fork)
    flush()
    others = [s.name.split()[0] for s in collector.spans() if shopper.log.id not in s.attributes.values()]
    assert others == ["chat", "execute_tool", "invoke_agent"]


@pytest.mark.parametrize("answer", ["down", "hang", 401, 503])
def test_a_dead_collector_costs_one_sentence_and_nothing_else(answer, make_app, monkeypatch, caplog):
    monkeypatch.setattr(otlp, "EXIT_SECONDS", 0.1)
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "1")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "600" if answer == "hang" else "0.1")
    with Collector(answer) as collector:
        monkeypatch.setenv(ENDPOINT, collector.url)
        shopper = Shopper(make_app(ScriptedModel([says("One."), says("Two.")])))
        shopper.say("hello", "again")
        flush()
        assert shopper.turn.text == "Two." and caplog.messages.count(otlp.UNDELIVERED) == 1


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        (ENDPOINT, "127.0.0.1", "looks like http://"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "http/protobuf"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "-1", "max_queue_size"),
    ],
)
def test_a_bad_setting_is_explained_and_the_app_goes_on(
    collector, make_app, monkeypatch, caplog, name, value, advice
):
    monkeypatch.setenv(name, value)
    assert Shopper(make_app()).say("a gift for my mom").status == "question"
    assert caplog.text.count("no spans will be sent") == 1 and advice in caplog.text


def test_the_extra_is_needed_only_when_a_collector_is_configured(collector, make_app, monkeypatch, caplog):
    for name in [name for name in sys.modules if name.startswith("opentelemetry")]:
        monkeypatch.setitem(sys.modules, name, None)
    monkeypatch.delitem(sys.modules, "agent.views.otlp")
    make_app()
    assert "pip install -e '.[otel]'" in caplog.text

    caplog.clear()
    monkeypatch.delenv(ENDPOINT)
    telemetry.connect.cache_clear()
    assert Shopper(make_app()).say("a gift for my mom").status == "question"
    assert not [record for record in caplog.records if record.name == telemetry.logger.name]


def test_a_command_reads_the_env_file_and_flushes_as_it_exits():
    with Collector() as collector:
        Path(".env").write_text(
            f"OTEL_EXPORTER_OTLP_TRACES_ENDPOINT={collector.url}/spans\nOTEL_EXPORTER_OTLP_HEADERS=x-team=gifts\n"
            "OTEL_SERVICE_NAME=shop\nOTEL_BSP_SCHEDULE_DELAY=600000\n"
        )
        command = [Path(sys.executable).with_name("giftgenius"), "chat", "--json"]
        line = '{"conversation": "a", "say": "a gift for my mom"}'
        done = subprocess.run(command, input=line, capture_output=True, text=True)
    assert json.loads(done.stdout)["status"] == "question" and not done.stderr
    ((path, headers, _),), (run,) = collector.requests, collector.spans("invoke_agent")
    assert (path, headers["x-team"], run.resource["service.name"]) == ("/spans", "gifts", "shop")
