"""The loop, on scripted models and tools made for these tests."""

import asyncio
import threading
from decimal import Decimal
from itertools import count, cycle
from pathlib import Path

import pytest

from agent import actions, loop
from agent import events as e
from agent.gifts import buttons
from agent.models.protocol import Call, Message, ModelError
from agent.models.scripted import ScriptedModel, calls, says
from agent.state import WARNING
from agent.store.lease import Lease
from tests.processes import PATIENCE, wait_until
from tests.promises import assert_one_result_per_call, assert_well_formed
from tests.shopper import REQUEST, Shopper
from tools.contract import Arguments, Result, Tool
from tools.toolbox import TOOLS, Toolbox


class Number(Arguments):
    number: int = 0


def tool(name, work=lambda number: None, read_only=True):
    def run(arguments, context):
        work(arguments.number)
        return Result(text=f"{name} {arguments.number}", note=name)

    return Tool(name, "For tests.", Number, run, doing=name, read_only=read_only)


def together(*messages):
    return Message(role="assistant", calls=tuple(call for message in messages for call in message.calls))


def endless():
    return (calls("echo", number=number) for number in count())


def results(shopper):
    return [event.result for event in shopper.events(e.ToolReturned)]


class HungModel(ScriptedModel):
    async def reply(self, request, on_text):
        self.requests.append(request)
        await asyncio.Event().wait()


@pytest.fixture
def shop(make_app):
    def shop(model, *tools, **settings):
        app = make_app(model if isinstance(model, ScriptedModel) else ScriptedModel(model), **settings)
        app.tools = Toolbox((*TOOLS, tool("echo"), *tools))
        return Shopper(app)

    return shop


@pytest.fixture
def slow():
    """A tool that outlasts the test, and an event that says it has begun."""
    begun, over = threading.Event(), threading.Event()
    yield tool("slow", lambda _: (begun.set(), over.wait())), begun
    over.set()


def assert_stopped(shopper, reason, why):
    state = shopper.state
    assert (state.status, state.run.stop.reason) == ("stopped", reason)
    assert why in shopper.turn.text
    assert_one_result_per_call(shopper.log)

    model = shopper.app.model = ScriptedModel([says("Here again.")])
    shopper.app.settings.max_seconds = PATIENCE
    assert shopper.say("Carry on").status == "idle"
    assert shopper.turn.text == "Here again."
    assert_well_formed(model.requests[0])


def test_the_loop_is_short_enough_to_read():
    assert len(Path(loop.__file__).read_text().splitlines()) <= 150


def test_stops_on_steps(shop):
    shopper = shop(endless(), max_steps=3)
    shopper.say("Go")
    assert len(shopper.app.model.requests) == 3
    assert_stopped(shopper, "steps", "3 steps")


def test_stops_on_tokens(shop):
    shopper = shop(endless(), max_tokens=5000, max_steps=1000)
    shopper.say("Go")
    spent = [reply.usage.tokens for reply in shopper.events(e.ModelReplied)]
    assert sum(spent[:-1]) < 5000 <= sum(spent)
    assert_stopped(shopper, "tokens", "5,000 tokens")


def test_stops_on_cost(shop):
    shopper = shop(ScriptedModel(endless(), cost_per_step=Decimal("0.20")))
    assert shopper.say("Go").run.cost_usd == Decimal("0.60")
    assert_stopped(shopper, "cost", "0.50 USD")


def test_the_deadline_cuts_through_a_hung_model(shop):
    shopper = shop(HungModel([]), max_seconds=0.2)
    shopper.say("Go")
    assert_stopped(shopper, "time", "0.2 seconds")


def test_the_deadline_cuts_through_a_slow_tool(shop, slow):
    slow_tool, begun = slow
    shopper = shop([], slow_tool, max_seconds=0.2)
    shopper.do(lambda _: [e.Clicked(text="Go", call=calls("slow").calls[0])])
    assert begun.wait(PATIENCE)
    assert_stopped(shopper, "time", "0.2 seconds")


def test_time_adds_up_over_a_run_and_parallel_calls_count_once(shop):
    shopper, reply = shop([], max_seconds=100), together(calls("echo"), calls("echo", number=1))
    done = [
        e.UserSaid(text="Go", at=1000),
        e.ModelReplied(message=reply, usage={}, at=1060, seconds=60),
        *(
            e.ToolReturned(call_id=c.id, result=Result(text="", note=""), at=1100, seconds=40)
            for c in reply.calls
        ),
    ]
    assert shopper.do(lambda _: done).run.seconds == 100
    assert_stopped(shopper, "time", "100 seconds")


def test_waiting_for_a_person_or_a_restart_is_not_counted(shopper):
    def a_day_ago(action):
        return lambda state: [event.model_copy(update={"at": event.at - 86_400}) for event in action(state)]

    shopper.do(a_day_ago(actions.say(REQUEST)))
    assert shopper.gifts
    assert shopper.do(a_day_ago(buttons.choose({shopper.gifts[0].id: 1}))).pending
    state = shopper.approve()
    assert state.shopping.drafts and not shopper.events(e.Stopped)


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ([calls("echo")], 3),
        ([calls("echo"), calls("echo", number=1)], 4),
        ([calls("echo", number=word) for word in ("one", "two", "three")], 3),
    ],
    ids=["same call", "A-B-A-B", "same error"],
)
def test_a_repeat_is_warned_of_once_and_then_stops(shop, script, steps):
    shopper = shop(cycle(script))
    shopper.say("Go")
    warned = [WARNING in request.messages[-1].text for request in shopper.app.model.requests]
    assert warned == [False] * (steps - 1) + [True]
    assert_stopped(shopper, "repeat", "circles")


def test_a_model_that_heeds_the_warning_carries_on(shop):
    shopper = shop([calls("echo"), calls("echo"), calls("echo", number=1), says("Done.")])
    assert shopper.say("Go").status == "idle"


def test_giving_up(shop):
    shopper = shop([together(calls("give_up", reason="Nothing fits."), calls("echo"))])
    shopper.say("Go")
    assert shopper.turn.text == "Nothing fits."
    assert_stopped(shopper, "gave_up", "Nothing fits.")


def test_stop_cuts_through_a_hung_model(shop):
    shopper = shop(HungModel([]), max_seconds=1e6)
    shopper.app.start(shopper.log, actions.say("Go"))
    wait_until(lambda: shopper.app.model.requests)
    shopper.do(actions.stop)
    assert_stopped(shopper, "user", "as you asked")


def test_stop_from_another_app_cuts_through_a_slow_tool(shop, slow, make_app):
    slow_tool, begun = slow
    shopper = shop([together(calls("slow"), calls("echo"))], slow_tool, max_seconds=1e6)
    shopper.app.start(shopper.log, actions.say("Go"))
    assert begun.wait(PATIENCE)
    make_app().conversations.open(shopper.log.id).act(actions.stop)
    shopper.app.runner.finish(shopper.log)
    assert_stopped(shopper, "user", "as you asked")


@pytest.mark.parametrize(
    ("move", "attempts", "why"),
    [
        (ModelError("Wrong key."), 1, "Wrong key."),
        (ModelError("Busy.", retry=True, wait=0.01), 3, "Busy."),
        (ModelError("Come back tomorrow.", retry=True, wait=86_400), 1, "tomorrow"),
        (says(" "), 3, "empty reply"),
        (lambda _: {}["a secret"], 1, "(KeyError)"),
        (lambda _: says("half a pair: \ud83c"), 1, "failed unexpectedly"),
    ],
    ids=["hopeless", "busy", "beyond the deadline", "empty", "raises", "unstorable"],
)
def test_a_failing_model(shop, move, attempts, why):
    shopper = shop(cycle([move]))
    assert shopper.say("Go").run.steps == attempts
    assert "secret" not in str(shopper.log.events)
    assert_stopped(shopper, "model_error", why)


@pytest.mark.parametrize(("limit", "reason"), [({"max_steps": 4}, "steps"), ({"max_cost_usd": 4}, "cost")])
def test_limits_survive_a_restart(shop, limit, reason):
    def restarted():
        return shop(ScriptedModel(moves, Decimal(1)), **{"max_cost_usd": 100} | limit)

    moves = endless()
    before = restarted()
    before.log.act(actions.say("Go"))
    agent = before.app.workspace(before.log)
    while agent.state.run.steps < 3:
        agent.commit(asyncio.run(loop.do(loop.next_step(agent.state, agent.limits), agent)))

    after = restarted()
    after.log = after.app.conversations.open(before.log.id)
    after.app.runner.finish(after.log)
    assert len(after.app.model.requests) == 1
    assert_stopped(after, reason, "limit of 4")


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("buy_now", "{}", ["buy_now", "echo"]),
        ("echo", '{"number": "many"}', ["echo", "number", "integer"]),
        ("echo", '{"number": ', ["echo", "JSON"]),
        ("broken", "{}", ["broken", "ZeroDivisionError"]),
    ],
)
def test_a_bad_call_goes_back_to_the_model(shop, name, arguments, words):
    bad = Message(role="assistant", calls=(Call(id="bad", name=name, arguments=arguments),))
    shopper = shop([bad, says("Sorry.")], tool("broken", lambda number: 1 / number))
    assert shopper.say("Go").status == "idle"
    answer = shopper.app.model.requests[1].messages[-1]
    assert answer.call_id == "bad" and all(word in answer.text for word in words)
    assert shopper.turn.entries[0].failed


def test_reads_run_in_parallel(shop):
    barrier = threading.Barrier(3, timeout=PATIENCE)
    reply = together(*(calls("meet", number=number) for number in range(3)))
    shopper = shop([reply, says("Done.")], tool("meet", lambda _: barrier.wait()))
    shopper.say("Go")
    assert [result.text for result in results(shopper)] == ["meet 0", "meet 1", "meet 2"]


def test_other_calls_wait_for_those_before_them(shop):
    finished = []

    def look(_):
        finished.append(len(results(shopper)))

    reply = together(*map(calls, ["read", "read", "write", "write", "read"]))
    shopper = shop([reply, says("Done.")], tool("read", look), tool("write", look, read_only=False))
    shopper.say("Go")
    assert finished == [0, 0, 2, 3, 4]


def test_calls_that_share_an_id_get_a_result_each(shopper):
    shopper.say(REQUEST)
    order = calls("create_checkout_draft", items=[{"id": shopper.gifts[0].id}])
    shopper.app.model = ScriptedModel([together(order, order), says("Done.")])
    assert shopper.say("The first one").pending
    assert len(shopper.approve().shopping.drafts) == 1
    assert_one_result_per_call(shopper.log)
    assert_well_formed(shopper.app.model.requests[-1])


def test_a_message_sent_as_the_runner_winds_up_is_answered(shop, monkeypatch):
    shopper, late, release = shop([says("One."), says("Two.")]), ["Again"], Lease.release

    def release_after_a_message(lease):
        if late:
            shopper.app.start(shopper.log, actions.say(late.pop()))
        release(lease)

    monkeypatch.setattr(Lease, "release", release_after_a_message)
    shopper.app.start(shopper.log, actions.say("Go"))
    wait_until(lambda: shopper.turn.text == "Two.")
