"""Step mode, playing the model, and forks."""

import pytest

from agent import actions
from agent import events as e
from agent.config import LEARNER, Limits, ModelChoice
from agent.models.scripted import calls, says
from agent.store.forks import adopt, fork
from data.errors import Problem
from tests.shopper import REQUEST


def test_step_mode_pauses_before_each_model_call_and_tool_run(shopper):
    shopper.do(actions.configure(step_mode=True))
    assert shopper.say(REQUEST).status == "paused"
    seen = []
    while shopper.state.status == "paused":
        shopper.do(actions.go_on())
        seen.append((len(shopper.events(e.ModelReplied)), len(shopper.events(e.ToolReturned))))
    assert seen == [(1, 0), (1, 1), (1, 2), (2, 2), (2, 3)]
    assert shopper.gifts


def test_leaving_step_mode_lets_the_run_finish(shopper):
    shopper.do(actions.configure(step_mode=True))
    shopper.say(REQUEST)
    assert shopper.do(actions.configure(step_mode=False)).status == "idle" and shopper.gifts


def test_a_paused_run_can_be_stopped(shopper):
    shopper.do(actions.configure(step_mode=True))
    shopper.say(REQUEST)
    shopper.do(actions.go_on())
    state = shopper.do(actions.stop)
    assert state.run.stop.reason == "user" and not state.open_calls


def test_the_real_guards_answer_a_learner(shopper):
    shopper.do(actions.configure(model=ModelChoice(name=LEARNER)))
    shopper.say(REQUEST)
    shopper.do(actions.go_on(calls("update_brief", budget_max=900)))
    assert shopper.events(e.ToolReturned)[-1].result.refused_by == "said"
    assert shopper.do(actions.go_on(says("A tent is $13.37"))).status == "paused"
    assert shopper.events(e.ModelReplied)[-1].correction
    assert shopper.do(actions.go_on(says("Sorry."))).status == "idle"


def test_a_fork_runs_on_with_another_limit_and_leaves_its_parent(app, shopper):
    shopper.say(REQUEST)
    before = list(shopper.log.events)
    log = fork(app.conversations, shopper.log, 1, limits=Limits(steps=1, tokens=9999, cost_usd=1, seconds=60))
    app.runner.finish(log)
    assert log.state.run.stop.reason == "steps"
    assert shopper.log.events == before and app.conversations.row(log.id).parent_id == shopper.log.id


@pytest.mark.parametrize("copy", ["fork", "import"])
def test_no_copy_at_any_point_inherits_an_approval(app, shopper, copy):
    shopper.say(REQUEST, "the first one")
    asked, request = shopper.state.sequence, shopper.state.pending
    shopper.approve()
    drafted = next(
        n for n, event in enumerate(shopper.log.events, 1) if n > asked and isinstance(event, e.ToolReturned)
    )
    for sequence in range(asked, drafted):
        if copy == "fork":
            log = fork(app.conversations, shopper.log, sequence)
        else:
            log = adopt(
                app.conversations, "Trace", shopper.log.events[:sequence], shopper.log.state_at(sequence)
            )
        app.runner.finish(log)
        assert not log.state.shopping.drafts
        with pytest.raises(Problem):
            log.act(actions.approve(request.id))


def test_an_imported_trace_and_its_forks_never_create_a_draft(app, shopper):
    shopper.do(actions.configure(instructions="From elsewhere"))
    shopper.say(REQUEST)
    trace = adopt(app.conversations, "Trace", shopper.log.events, shopper.state)
    for log in (trace, fork(app.conversations, trace, shopper.state.sequence)):
        assert log.state.config.instructions is None
        request = app.play(log, actions.say("the first one")).pending
        assert not app.play(log, actions.approve(request.id)).shopping.drafts
