"""The four patterns, on the planner and on scripted models."""

import asyncio
import random

import pytest

from agent import actions, loop
from agent import events as e
from agent.gifts import buttons
from agent.models.builtin import Planner
from agent.models.protocol import Message, ModelError
from agent.models.scripted import ScriptedModel, calls, presents, says
from agent.patterns import PATTERNS
from agent.views.replay import requests
from evals.promises import broken_promises
from tests.promises import assert_one_result_per_call, assert_well_formed, reread
from tests.shopper import REQUEST, Shopper

GROUP = "Mum, my brother and two colleagues, $200 in all"


def shopper_on(app, pattern):
    shopper = Shopper(app)
    shopper.do(actions.configure(pattern=pattern))
    return shopper


def chosen(shopper):
    return [
        ("code" if entry.by_code else "model", entry.call.name)
        for entry in shopper.turn.entries
        if entry.call
    ]


class Watched(Planner):
    def __init__(self):
        self.requests = []

    async def reply(self, request, on_text):
        self.requests.append(request)
        return await super().reply(request, on_text)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("routed", "code update_brief, model search_gifts, code present_gifts"),
        ("workflow", "model update_brief, code search_gifts, model present_gifts"),
        ("agent", "model update_brief, model search_gifts, model present_gifts"),
        ("plan", "model plan_searches, code search_gifts, code search_gifts, model present_gifts"),
    ],
)
def test_who_chooses_each_call(app, pattern, expected):
    shopper = shopper_on(app, pattern)
    state = shopper.say(REQUEST)
    assert ", ".join(map(" ".join, chosen(shopper))) == expected
    assert state.run.steps == (1 if pattern == "routed" else 2)  # a free model notes and searches at once
    assert all(entry.by_code == ("chosen by code" in entry.title) for entry in shopper.turn.entries)
    assert len(shopper.gifts) == 5
    assert all(gift.price.amount <= 50 for gift in shopper.gifts)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_from_a_question_to_a_draft_with_every_request_rebuilt(make_app, pattern):
    app = make_app(Watched())
    shopper = shopper_on(app, pattern)
    assert shopper.say("a gift for my dad").status == "question"
    shopper.say("$50", "hiking")
    shopper.do(buttons.choose({shopper.gifts[0].id: 1}))
    state = shopper.approve()
    assert (state.status, len(state.shopping.drafts)) == ("idle", 1)
    assert "draft is ready" in shopper.turn.text
    shopper.say(GROUP, "go ahead")
    assert [
        request for _, request in requests(reread(app, shopper.log), app.conversations)
    ] == app.model.requests
    assert broken_promises(shopper.log, app.catalog) == []


@pytest.mark.parametrize("pattern", PATTERNS)
def test_nothing_fitting_is_an_honest_stop(app, pattern):
    state = shopper_on(app, pattern).say("my dad loves hiking, up to $1")
    assert (state.run.stop.reason, state.shopping.cards) == ("gave_up", ())


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_new_process_can_take_over_after_any_event(make_app, pattern):
    app = make_app()
    log = shopper_on(app, pattern).log
    for text in (REQUEST, GROUP, "go ahead"):
        log.act(actions.say(text))
        while log.refresh().has_work:
            agent = app.workspace(reread(app, log))
            agent.commit(asyncio.run(loop.do(loop.next_step(agent.state, agent.limits), agent)))
    unbroken = shopper_on(app, pattern)
    unbroken.say(REQUEST, GROUP, "go ahead")
    assert [event.kind for event in log.events] == [event.kind for event in unbroken.log.events]


def test_a_workflow_refuses_a_tool_out_of_turn_and_carries_on(make_app):
    shopper = shopper_on(
        make_app(ScriptedModel([calls("give_up", reason="No."), says("Buy socks.")])), "workflow"
    )
    state = shopper.say(REQUEST)
    assert shopper.turn.entries[0].result.refused_by == "known tool"
    assert (state.status, state.run.steps, len(shopper.gifts)) == ("idle", 2, 5)
    assert "socks" in shopper.turn.text


def test_a_router_gets_one_call(make_app):
    both = Message(
        role="assistant", calls=sum((calls("search_gifts", query=q).calls for q in ("hiking", "tea")), ())
    )
    shopper = shopper_on(make_app(ScriptedModel([both])), "routed")
    shopper.say(REQUEST)
    assert [entry.failed for entry in shopper.turn.entries] == [False, False, True, False]


def test_a_free_model_cannot_reach_a_patterns_tools(make_app):
    model = ScriptedModel([calls("plan_searches"), says("Sorry.")])
    shopper = Shopper(make_app(model))
    shopper.say(REQUEST)
    assert shopper.turn.entries[0].result.refused_by == "known tool"
    assert not any(tool["name"] == "plan_searches" for request in model.requests for tool in request.tools)


def test_step_mode_does_not_pause_for_a_choice_by_code(app):
    shopper = shopper_on(app, "routed")
    shopper.do(actions.configure(step_mode=True))
    assert [call.name for call in shopper.say(REQUEST).open_calls] == ["update_brief"]
    for _ in range(4):
        state = shopper.do(actions.go_on())
    assert (state.status, len(shopper.gifts)) == ("idle", 5)


@pytest.mark.parametrize("pattern", PATTERNS)
def test_every_run_ends_whatever_the_model_does(make_app, pattern):
    dice = random.Random(pattern)
    moves = [
        lambda: says("It costs $999."),
        lambda: says("Hello."),
        lambda: calls("search_gifts", query="tea"),
        lambda: calls("update_brief", budget_max=900),
        lambda: calls("plan_searches", searches=["tea", "zzz"]),
        lambda: calls("plan_gifts", people=[{"who": "emperor", "interests": ["gold"]}]),
        lambda: calls("edit_plan", total=9000, go_ahead=True),
        lambda: calls("choose_gifts", gifts=[{"who": "mother", "id": "made:up"}]),
        lambda: calls("create_checkout_draft", items=[{"id": "made:up"}]),
        lambda: presents,
        lambda: ModelError("Down."),
    ]
    model = ScriptedModel(dice.choice(moves)() for _ in range(1000))
    app = make_app(model)
    shopper = shopper_on(app, pattern)
    for _ in range(20):
        state = shopper.say(
            dice.choice([REQUEST, GROUP, GROUP, "go ahead", "hmm, why?", "swap mum's gift", "skip"])
        )
        assert not state.has_work
        assert shopper.turn.text or shopper.turn.cards
        assert pattern == "agent" or state.shopping.plan or state.run.steps <= 4
        total = state.shopping.plan and state.shopping.plan.total
        assert not total or total.amount <= 200
    assert not shopper.events(e.Approved)
    assert broken_promises(shopper.log, app.catalog) == []
    assert_one_result_per_call(shopper.log)
    for request in model.requests:
        assert_well_formed(request)
