"""Guided mode, on scripted models that make a small model's mistakes."""

import pytest

from agent import actions
from agent.events import ModelCalled
from agent.models.scripted import ScriptedModel, calls, found_ids, says
from agent.views.replay import requests
from data.money import Money
from tests.shopper import REQUEST, Shopper

SEARCH = [calls("update_brief"), calls("search_gifts", query="hiking, coffee")]


@pytest.fixture
def play(make_app):
    def play(text, *moves):
        shopper = Shopper(make_app(ScriptedModel([*moves, says("Done.")]), guided=True))
        shopper.say(text)
        return shopper

    return play


def results(shopper):
    return [entry.result.text for entry in shopper.turn.entries if entry.result]


def menus(shopper):
    return [[tool["name"] for tool in request.tools] for request in shopper.app.model.requests]


def test_the_menu_is_short(play):
    assert menus(play(REQUEST, *SEARCH)) == [
        ["update_brief"],
        ["search_gifts"],
        ["search_gifts", "present_gifts"],
    ]


def test_a_conversation_can_switch_it_off_and_the_planner_never_has_it(make_app):
    shopper = Shopper(make_app(ScriptedModel([says("Hello.")]), guided=True))
    shopper.do(actions.configure(guided=False))
    shopper.say(REQUEST)
    assert len(menus(shopper)[0]) == len(shopper.app.tools.by_name)
    assert not make_app(guided=True).is_guided(shopper.log.blank)


def test_the_reader_draws_up_a_plan_that_the_model_only_has_to_call_for(play):
    shopper = play("Mum and my brother, $80 in all", calls("plan_gifts", total=9000))
    assert "update_brief" not in menus(shopper)[0]
    assert shopper.state.shopping.plan.total == Money.of(80)


def test_requests_are_rebuilt_and_no_brief_is_stored_outside_its_conversation(play):
    shopper = play(REQUEST, *SEARCH)
    conversations = shopper.app.conversations
    assert [request for _, request in requests(shopper.log, conversations)] == shopper.app.model.requests
    assert not any("hiking" in conversations.text(each.instructions) for each in shopper.events(ModelCalled))


@pytest.mark.parametrize(
    "shape",
    [
        lambda ids: {"id": ids[0], "reason": "Nice."},
        lambda ids: {"best": [{"id": ids[0]}]},
        lambda ids: {"id": ids[:2], "reason": ["A.", "B."]},
    ],
)
def test_gifts_may_come_without_their_list_and_the_number_is_made_up(play, shape):
    shopper = play(REQUEST, *SEARCH, lambda request: calls("present_gifts", **shape(found_ids(request))))
    assert [gift.id for gift in shopper.gifts] == list(shopper.state.shopping.seen)[:3]


def test_a_search_waits_for_the_questions(play):
    assert "Too early to search" in results(play("a gift for my mom", *SEARCH))[1]


@pytest.mark.parametrize("budget", [500, 60, 180, 25])
def test_the_budget_is_the_one_that_the_shopper_gave(play, budget):
    text = "Dad is 60 and likes pens. The one I saw was $180 but I only have $50."
    assert play(text, calls("update_brief", budget_max=budget)).brief.budget_max == Money.of(50)


def test_the_shoppers_own_age_is_not_the_recipients(play):
    assert play("I'm 19 and need something for my dad", calls("update_brief", age=19)).brief.age is None


def test_the_currency_is_the_shoppers(play):
    shopper = play("for my dad, 5000 yen", calls("update_brief", budget_max="5000", currency="USD"))
    assert shopper.brief.budget_max == Money.of(5000, "JPY")


def test_likes_filed_as_dislikes_are_put_right(play):
    shopper = play("dad loves golf, no alcohol", calls("update_brief", avoid="golf", interests="alcohol"))
    assert (shopper.brief.interests, shopper.brief.avoid) == (("golf",), ("alcohol",))


def test_a_search_cannot_skip_a_new_limit(play):
    assert "update_brief first" in results(play(REQUEST, SEARCH[1]))[0]


def test_a_fourth_question_is_refused(make_app):
    moves = [calls("ask_user", question=f"Question {letter}?") for letter in "abcd"]
    shopper = Shopper(make_app(ScriptedModel([*moves, says("Fine.")]), guided=True))
    shopper.say("a gift", "hm", "hm", "hm")
    assert "which is the limit" in results(shopper)[-1]
