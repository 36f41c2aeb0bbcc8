"""What the inspector shows. The models here are scripted."""

from agent import actions
from agent.config import Limits
from agent.models.scripted import ScriptedModel, calls, says
from agent.views.inspection import History, verdicts
from tests.shopper import REQUEST, Shopper


def history_of(shopper):
    history = History(shopper.log, shopper.app.conversations)
    history.catch_up()
    return history


def refusals(step, app):
    return [verdict.guard for verdict in verdicts(step, app.tools) if verdict.outcome == "refused"]


def test_each_step_holds_the_exact_request_and_names_the_guard_that_spoke(make_app):
    invented = [{"id": "sample:unicorn", "reason": "Nice.", "score": 1}]
    moves = [
        calls("update_brief"),
        calls("present_gifts", gifts=invented),
        says("It is $19.99."),
        says("Sorry."),
    ]
    model = ScriptedModel(moves)
    shopper = Shopper(make_app(model))
    shopper.say(REQUEST)

    steps = history_of(shopper).steps(shopper.state.sequence)
    assert [step.request for step in steps] == model.requests
    assert [message.role for message in steps[2].new] == ["assistant", "tool"]
    assert [refusals(step, shopper.app) for step in steps] == [
        [],
        ["present_gifts: A tool returned each id"],
        ["The words invent no price and no order"],
        [],
    ]


def test_scrubbing_back_shows_nothing_from_later(shopper):
    shopper.say(REQUEST)
    history = history_of(shopper)
    called, replied, returned = (history.steps(sequence)[-1] for sequence in (2, 3, 4))
    assert (called.ending, called.results) == (None, [])
    assert replied.ending and not replied.results
    assert [call.name for call, _ in returned.results] == ["update_brief"]


def test_the_limit_that_stopped_a_run_is_its_last_verdict(shopper):
    shopper.do(actions.configure(limits=Limits(steps=1, tokens=9999, cost_usd=1, seconds=60)))
    shopper.say(REQUEST)
    (step,) = history_of(shopper).steps(shopper.state.sequence)
    assert refusals(step, shopper.app) == ["No reason to stop: steps"]


def test_the_summary_saves_tokens_only_once_there_is_one(shopper):
    shopper.say(REQUEST, *["something else"] * 8)
    steps = history_of(shopper).steps(shopper.state.sequence)
    assert steps[0].tokens_saved == 0
    assert steps[-1].tokens_saved > 1000
