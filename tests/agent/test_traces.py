"""A trace replays elsewhere as it was, never makes a draft, and is refused whole if it is damaged."""

import json
import random
from dataclasses import replace

import pytest
from sqlmodel import select

from agent import actions
from agent import events as e
from agent.config import Config, ModelChoice
from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, says
from agent.service import GiftGenius
from agent.store import forks
from agent.store.log import IMPORTED
from agent.views import traces
from agent.views.inspection import History
from agent.views.replay import requests
from data import recordings
from data.errors import Problem
from data.settings import Settings
from data.tables import DraftRow, TextRow
from tests import fake_server as fake
from tests.processes import shrink_catalog
from tests.shopper import REQUEST, Shopper
from ui import html_report

KEY = "fake-SECRET-0123456789"


@pytest.fixture(scope="module")
def journey(tmp_path_factory):
    """From a request to a draft, in a data folder of its own."""
    home = tmp_path_factory.mktemp("origin")
    app = GiftGenius(
        Settings(_env_file=None, home=home, database_url=None, model="builtin", embedding_model="none")
    )
    shrink_catalog(app)
    shopper = Shopper(app)
    shopper.say(f"{REQUEST} Café\u2028🎁", "the first one")
    assert shopper.approve().shopping.drafts
    return shopper


@pytest.fixture(scope="module")
def trace(journey):
    return dump(journey)


def dump(shopper):
    return traces.dump(shopper.log, shopper.app.conversations).encode()


def rewritten(trace, change):
    """The trace with other events, under a header that counts them."""
    header, *lines = map(json.loads, trace.splitlines())
    events = change(lines[header["texts"] :])
    lines = [header | {"events": len(events)}, *lines[: header["texts"]], *events]
    return "\n".join(map(json.dumps, lines)).encode()


def cut_after(trace, kind):
    return rewritten(trace, lambda events: events[: [event["kind"] for event in events].index(kind) + 1])


def rows(app, table):
    with app.database.read() as session:
        return session.exec(select(table)).all()


def assert_replays(shopper, app):
    copy = traces.load(dump(shopper), app.conversations)
    assert copy.events[: len(shopper.log.events)] == shopper.log.events
    assert replace(copy.state, sequence=0) == replace(shopper.state, sequence=0)
    sent = list(requests(copy, app.conversations))
    assert sent and sent == list(requests(shopper.log, shopper.app.conversations))
    return [request for _, request in sent]


def test_a_round_trip_gives_the_same_state_and_requests(journey, app):
    assert_replays(journey, app)
    assert not rows(app, DraftRow) and not app.conversations.newest()


def test_a_summarised_conversation_rebuilds_what_the_model_really_got(make_app, app, tmp_path):
    model = ScriptedModel([says("Tell me more.")] * 20)
    model.is_llm = True
    shopper = Shopper(make_app(model, home=tmp_path / "origin"))
    assert shopper.say(*["hello"] * 12).summary
    assert assert_replays(shopper, app) == model.requests


@pytest.mark.parametrize("kind", ["approval_requested", "approved", "checkout_started"])
def test_a_trace_cut_during_checkout_and_its_forks_never_make_a_draft(trace, app, kind):
    shrink_catalog(app)
    log = traces.load(cut_after(trace, kind), app.conversations)
    assert not log.state.has_work and not log.state.request
    places = [n for n, event in enumerate(log.events, 1) if event.kind in ("approval_requested", kind)]
    copies = [forks.fork(app.conversations, log, place) for place in places]
    for copy in (log, *copies, forks.fork(app.conversations, copies[-1], places[-1])):
        shopper = Shopper(app)
        shopper.log = copy
        shopper.do(actions.go_on())
        shopper.do(buttons.choose({shopper.gifts[0].id: 1}))
        assert not shopper.approve().shopping.drafts
        assert "can never create a draft" in shopper.turn.text
    assert not rows(app, DraftRow)


def test_a_trace_cut_anywhere_imports_at_rest(trace, journey, app):
    for count in range(len(journey.log.events)):
        log = traces.load(rewritten(trace, lambda events, count=count: events[:count]), app.conversations)
        assert not log.state.has_work and not log.state.pending


def test_a_trace_cannot_choose_the_address_that_is_called(trace, app):
    with fake.FakeServer() as server:
        configured = e.Configured(config=Config(model=ModelChoice(name="theirs", address=server.url)))
        log = traces.load(
            rewritten(trace, lambda rest: [configured.model_dump(), rest[0]]), app.conversations
        )
        for copy in (log, forks.fork(app.conversations, log, 2)):
            assert app.play(copy, actions.go_on()).shopping.cards
        assert not server.requests


def test_no_export_holds_a_key():
    with fake.FakeServer(fake.calls((KEY, {"query": KEY})), fake.says(KEY), fake.status(400, KEY)) as server:
        shopper = Shopper(server.app(openai_api_key=KEY))
        shopper.say(REQUEST, "hello")
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    for export in (traces.dump, html_report.render):
        text = export(shopper.log, shopper.app.conversations)
        assert "[key]" in text and "SECRET" not in text


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text.replace("\n", " \n\n")).rstrip().encode(),
    ],
)
def test_a_trace_reads_the_same_however_it_was_saved(trace, journey, app, saved):
    assert traces.load(saved(trace.decode()), app.conversations).events[:-2] == journey.log.events


def swapped(old, new):
    return lambda trace: trace.replace(old.encode(), new.encode())


def without(kind):
    return lambda trace: rewritten(trace, lambda events: [event for event in events if event["kind"] != kind])


DAMAGE = {
    "is empty": lambda trace: b" \n",
    "Line 1 .* not a trace's header": lambda trace: b"<!doctype html>",
    "not UTF-8": lambda trace: trace.replace("é".encode(), b"\xe9"),
    "limit is 20 MB": lambda trace: bytes(traces.MAX_BYTES + 1),
    "file is cut short": lambda trace: trace[: trace.rindex(b"\n", 0, -1)],
    "cut short, or is not JSON": lambda trace: trace[:-9],
    "one trace": lambda trace: trace * 2,
    "newer GiftGenius wrote it. Upgrade": swapped('"version":2', '"version":99'),
    "20,000 events": swapped('"events":', '"events":9999'),
    "does not match its hash": swapped("You are GiftGenius", "You are not"),
    "kind of event is unknown": swapped('"checkout_started"', '"teleported"'),
    "currency 'ZZZ' is unknown": swapped('"currency":"USD"', '"currency":"ZZZ"'),
    "number is out of range": swapped('"input_tokens":', '"input_tokens":9999999999999999'),
    "time is out of range": swapped('"at":', '"at":-'),
    "not an http or https address": swapped('"links":[]', '"links":["javascript:alert(1)"]'),
    "prompt that the trace lacks": swapped('"instructions":"', '"instructions":"x'),
    "answers no open tool call": without("model_replied"),
    "approves no open request": without("approval_requested"),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_damaged_trace_is_explained_and_nothing_of_it_is_kept(trace, app, message):
    with pytest.raises(Problem, match=message):
        traces.load(DAMAGE[message](trace), app.conversations)
    assert not app.conversations.newest(IMPORTED) and not rows(app, TextRow)


def test_events_in_any_order_are_refused_or_can_be_shown(trace, app):
    chance, imported = random.Random(5), 0

    def jumbled(events):
        moved = events.pop(chance.randrange(len(events))) if chance.random() < 0.5 else chance.choice(events)
        events.insert(chance.randrange(len(events)), moved)
        return events

    for _ in range(40):
        try:
            log = traces.load(rewritten(trace, jumbled), app.conversations)
        except Problem as problem:
            assert str(problem).startswith("Line ")
            continue
        History(log, app.conversations).catch_up()
        assert not log.state.has_work and "</html>" in html_report.render(log, app.conversations)
        imported += 1
    assert 0 < imported < 40


@pytest.mark.parametrize("title", recordings.BY_TITLE)
def test_a_recording_opens_and_is_a_real_models(app, title):
    log = traces.load(recordings.BY_TITLE[title].read_bytes(), app.conversations)
    called = [event for event in log.events if isinstance(event, e.ModelCalled)]
    assert called and all("smollm2" in event.model for event in called)
    assert len(list(requests(log, app.conversations))) == len(called)
    assert not log.state.has_work
