"""Retries, the deadline, Stop, and the sentence for each failure, on a fake server."""

import time
from email.utils import formatdate

import pytest

from agent import actions
from agent.config import BUILTIN_LABEL
from agent.events import ModelCalled, ModelFailed, ModelReplied
from tests.fake_server import FakeServer, delta, drips, hangs, raw, says, status
from tests.shopper import REQUEST, Shopper

SOON = {"retry-after-ms": "1"}
LASTING = {
    "wrong key": (status(401, "Incorrect API key provided"), "did not accept the API key"),
    "wrong key in a list": (
        status(400, [{"error": {"message": "API key not valid."}}]),
        "did not accept the API key",
    ),
    "no quota": (status(429, {"error": {"type": "insufficient_quota", "message": "No."}}), "no quota"),
    "no credit": (status(429, {"error": {"code": "credit_balance_exhausted"}}), "no quota"),
    "payment required": (status(402), "no quota"),
    "unknown model": (status(404, {"error": "model 'fake-model' not found"}), "fake-model was not found"),
    "model not allowed": (status(403, {"error": {"code": "model_not_found"}}), "fake-model was not found"),
    "no tools": (status(400, "fake-model does not support tools"), "does not support tool calls"),
    "no route with tools": (
        status(404, "No endpoints found that support tool use."),
        "does not support tool calls",
    ),
    "tools switched off": (status(500, "tools param requires --jinja flag"), "does not support tool calls"),
    "small context": (status(400, "the request exceeds the available context size"), "context size"),
    "message dropped to fit": (status(500, "no user query found in messages"), "context size"),
    "anything else": (status(400, "Odd\n request."), "“Odd request” (400)"),
    "told not to retry": (status(500, "Broken", {"x-should-retry": "false"}), "“Broken” (500)"),
    "a proxy's page": (status(405, b"<html>Not allowed</html>"), "server failed (405)"),
}
STALLS = {
    "silent": hangs(),
    "hangs in mid-reply": raw(delta(content="Half an "), then="hang"),
    "drips": drips(delta(content="Half an ")),
}


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server
    assert not server.refused


@pytest.fixture
def shopper(server):
    return Shopper(server.app())


def assert_stopped_plainly(shopper, words):
    stop = shopper.state.run.stop
    assert stop.reason == "model_error" and words in stop.text
    assert stop.text.endswith(".") and ": " in stop.text
    assert not any(mark in stop.text for mark in (". ", "\n", "{", "<"))
    assert BUILTIN_LABEL not in {event.model for event in shopper.events(ModelCalled)}


@pytest.mark.parametrize("failure", LASTING)
def test_a_lasting_failure_is_one_sentence_and_retry_works(failure, server, shopper):
    reply, words = LASTING[failure]
    server.add(reply)
    shopper.say(REQUEST)
    assert_stopped_plainly(shopper, words)
    assert len(server.requests) == 1
    shopper.do(actions.retry)
    assert shopper.turn.text == "All done." and server.bodies[1] == server.bodies[0]


@pytest.mark.parametrize("failure", ["wrong key", "no quota", "unknown model", "no tools"])
def test_the_planner_takes_over_when_asked(failure, server, shopper):
    server.otherwise = LASTING[failure][0]
    assert shopper.say(REQUEST).status == "stopped"
    shopper.do(actions.continue_with_builtin)
    assert len(shopper.gifts) >= 3 and shopper.turn.model == BUILTIN_LABEL
    assert len(server.requests) == 1


def test_a_server_that_is_down_can_be_retried_once_it_is_up():
    with FakeServer(says("Back again."), down=True) as server:
        shopper = Shopper(server.app())
        shopper.say(REQUEST)
        assert_stopped_plainly(shopper, f"Could not reach the model server at {server.url}")
        assert [event.retry_in for event in shopper.events(ModelFailed)][:2] == [0.5, 1]
        server.start()
        shopper.do(actions.retry)
    assert shopper.turn.text == "Back again."


@pytest.mark.parametrize("code", [408, 409, 429, 500, 503])
def test_a_passing_failure_is_retried_in_view(code, server, shopper):
    server.add(status(code, "Busy", SOON))
    shopper.say(REQUEST)
    assert [entry.failed for entry in shopper.turn.entries] == [True, False]
    assert shopper.turn.text == "All done." and len(server.requests) == 2


def test_retries_end_after_three_attempts(server, shopper):
    server.otherwise = status(503, "Busy", SOON)
    shopper.say(REQUEST)
    assert_stopped_plainly(shopper, "“Busy” (503)")
    assert len(server.requests) == 3


def test_retry_after_inside_the_deadline_is_waited_for(server, shopper):
    server.add(status(429, "Slow down", {"Retry-After": "1"}))
    shopper.say(REQUEST)
    (failure,) = shopper.events(ModelFailed)
    assert failure.retry_in == 1
    assert shopper.events(ModelCalled)[1].at - failure.at > 0.9  # a floor, which load cannot break
    assert shopper.turn.text == "All done."


@pytest.mark.parametrize(("code", "as_date"), [(429, False), (503, False), (429, True)])
def test_retry_after_beyond_the_deadline_stops_and_says_when(code, as_date, server, shopper):
    when = formatdate(time.time() + 3900, usegmt=True) if as_date else "3900"
    server.add(status(code, "Slow down", {"Retry-After": when}))
    shopper.say(REQUEST)
    assert_stopped_plainly(shopper, "try again in 3,")
    assert len(server.requests) == 1


def test_an_unreadable_retry_after_falls_back_to_the_usual_wait(server, shopper):
    server.add(status(429, "Slow down", {"Retry-After": "-soon"}))
    assert shopper.say(REQUEST).status == "idle"
    assert shopper.events(ModelFailed)[0].retry_in == 0.5


@pytest.mark.parametrize("stall", STALLS)
def test_the_deadline_cuts_through(stall, server):
    server.add(STALLS[stall])
    shopper = Shopper(server.app(max_seconds=1))
    assert shopper.say(REQUEST).run.stop.reason == "time"
    assert not shopper.events(ModelReplied) and "Half" not in shopper.turn.text


@pytest.mark.parametrize("stall", STALLS)
def test_stop_cuts_through_and_the_conversation_goes_on(stall, server, shopper):
    server.add(STALLS[stall])
    shopper.app.start(shopper.log, actions.say(REQUEST))
    assert server.stalled.wait(60)
    assert shopper.do(actions.stop).run.stop.reason == "user"
    assert not shopper.events(ModelReplied)
    shopper.say("Go on")
    assert shopper.turn.text == "All done."


def test_text_shows_while_it_streams_and_thinking_does_not(server, shopper):
    server.add(drips(delta(content="<think>Hm</think>"), delta(content="Here is an idea ")))
    shopper.app.start(shopper.log, actions.say(REQUEST))
    deadline = time.monotonic() + 60
    while not (shown := shopper.app.runner.streaming_text(shopper.log)) and time.monotonic() < deadline:
        time.sleep(0.01)
    shopper.do(actions.stop)
    assert shown.startswith("Here is")
