"""What a visitor's conversation can do with the host's model, whatever its log asks for."""

from decimal import Decimal

import pytest

from agent import actions
from agent.config import Limits, ModelChoice
from agent.models.scripted import ScriptedModel, calls, says
from agent.service import GiftGenius
from agent.store.forks import fork
from data.settings import Settings
from tests.fake_server import FakeServer, hangs
from tests.fake_server import says as replies
from tests.shopper import REQUEST


def visit(app, visitor, *messages, **config):
    log = app.conversations.create("A test", visitor=visitor)
    log.act(actions.configure(**config))
    for message in messages:
        app.play(log, actions.say(message))
    return log


def test_another_address_or_model_is_never_called():
    with FakeServer(replies("Hello.")) as hosts, FakeServer() as other:
        visit(hosts.app(), "ann", "hello", model=ModelChoice(name="costly", address=other.url))
        assert other.requests == [] and [body["model"] for body in hosts.bodies] == [hosts.settings["model"]]


def test_limits_can_only_be_lowered(make_app):
    app = make_app(ScriptedModel(calls("search_gifts", query=str(n)) for n in range(9)), max_steps=2)
    for asked, taken in ((50, 2), (1, 1)):
        limits = Limits(steps=asked, tokens=10**9, cost_usd=99, seconds=10**6, off={"cost"})
        log = visit(app, "ann", REQUEST, limits=limits)
        assert (log.state.run.steps, log.state.run.stop.reason) == (taken, "steps")
        assert app.workspace(log).limits == app.host_limits().model_copy(update={"steps": taken})


def test_the_rate_limit_is_for_each_visitor():
    with FakeServer(otherwise=replies("Hello.")) as server:
        app = server.app(visitor_steps_per_minute=2)
        assert "a minute" in visit(app, "ann", "one", "two", "three").state.run.stop.text
        assert not visit(app, "bob", "one").state.run.stop
        assert len(server.requests) == 3


@pytest.mark.parametrize("cap", [{"daily_cost_usd": "0.01"}, {"daily_tokens": 10}])
def test_the_daily_cap_holds_across_visitors_processes_and_deletion(cap, monkeypatch):
    def start():
        app = GiftGenius(Settings(model="scripted", **cap), ScriptedModel([says("Hello.")], Decimal("0.02")))
        app.model.is_llm = True
        return app

    first = start()
    first.conversations.delete(visit(first, "ann", "one").id)
    assert "allowance" in visit(start(), "bob", "one").state.run.stop.text
    assert not visit(start(), "local", "one").state.run.stop
    monkeypatch.setattr("agent.models.rationed.DAY", 0)
    assert not visit(start(), "bob", "one").state.run.stop


def test_a_call_that_is_stopped_still_counts():
    with FakeServer(hangs()) as server:
        app = server.app(daily_tokens=1000)
        log = visit(app, "ann")
        app.start(log, actions.say("hello"))
        assert server.stalled.wait(60)
        app.play(log, actions.stop)
        assert "allowance" in visit(app, "ann", "again").state.run.stop.text


def test_people_and_forks_stay_with_their_visitor(app):
    log = visit(app, "ann", REQUEST)
    scratch = fork(app.conversations, log, log.state.sequence, listed=False)
    for each in (log, scratch):
        app.remember(each)
    assert scratch.visitor == "ann" and list(app.people("ann").everyone()) == ["father"]
    other = visit(app, "bob", "Something for my dad again")
    assert other.state.shopping.brief.interests == () and app.people().everyone() == {}
    assert [row.id for row in app.conversations.newest(visitor="bob")] == [other.id]
