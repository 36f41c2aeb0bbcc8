"""Conversations, their logs, and what may be written to them."""

import json

import pytest

from agent import actions
from agent import events as e
from agent.gifts import buttons
from agent.models.protocol import ModelError
from agent.models.scripted import ScriptedModel, calls, last_result, says
from agent.store.forks import fork
from agent.store.log import Overtaken
from data.errors import Problem
from tests.promises import reread
from tests.shopper import REQUEST, Shopper


def test_only_one_writer_wins_a_place_in_the_log(app, shopper):
    other = reread(app, shopper.log)
    shopper.log.act(actions.say("First"))
    with pytest.raises(Overtaken):
        other.append([e.UserSaid(text="Second"), e.UserSaid(text="Third")], after=other.state)
    assert [event.text for event in reread(app, other).events] == ["First"]


def test_a_deleted_conversation_says_so(app, shopper):
    app.conversations.delete(shopper.log.id)
    assert app.conversations.open(shopper.log.id) is None
    with pytest.raises(Problem, match="deleted"):
        shopper.say("Hello")


def test_deleting_takes_the_experiments_and_leaves_the_forks(app, shopper):
    end = shopper.say(REQUEST).sequence
    listed = fork(app.conversations, shopper.log, end)
    experiment = fork(app.conversations, shopper.log, end, listed=False)
    nested = fork(app.conversations, experiment, end, listed=False)
    app.conversations.delete(shopper.log.id)
    assert [bool(app.conversations.row(log.id)) for log in (listed, experiment, nested)] == [
        True,
        False,
        False,
    ]


def test_a_title_will_do_for_an_id_and_a_score_may_be_forgotten(make_app):
    def present_by_title(request):
        rows = json.loads(last_result(request))["gifts"]
        gifts = [{"id": row["title"], "reason": "For hikes."} for row in rows[:3]]
        return calls("present_gifts", gifts=gifts)

    script = [calls("update_brief"), calls("search_gifts", query="hiking"), present_by_title]
    shopper = Shopper(make_app(ScriptedModel(script)))
    shopper.say(REQUEST)
    assert [gift.id for gift in shopper.gifts] == list(shopper.state.shopping.seen)[:3]
    assert {card.score for card in shopper.state.shopping.cards} == {0.5}


def test_advice_after_a_dropped_call_names_the_tools_on_offer(make_app):
    model = ScriptedModel([ModelError("Empty.", advice="Nothing arrived."), says("Who is it for?")])
    Shopper(make_app(model)).say(REQUEST)
    offered = " or ".join(tool["name"] for tool in model.requests[0].tools)
    assert f"Nothing arrived. Call {offered} now" in str(model.requests[1].messages)


def test_a_name_deleted_elsewhere_starts_afresh(app, make_app):
    app.conversations.create("Old", "a").act(actions.say("Old words"))
    make_app().conversations.delete("a")
    log = app.conversations.create("New", "a")
    log.act(actions.say("New words"))
    assert [event.text for event in log.events] == ["New words"]
    assert reread(app, log).state == log.state


def test_conversations_belong_to_their_owner(app):
    log = app.conversations.create("Private", owner="ada")
    assert app.conversations.open(log.id, "ada") is log
    assert app.conversations.open(log.id) is None and app.conversations.newest() == []


@pytest.mark.parametrize("note", ["\0", "🎁" * 5000, "sk-" + "a" * 30], ids=["NUL", "huge", "key"])
def test_a_gift_note_is_checked_like_a_message(note):
    with pytest.raises(Problem):
        buttons.choose({"sample:any": 1}, note)


def test_a_question_in_prose_does_not_show_old_chips(app, shopper):
    asks = calls("ask_user", question="Who is it for?", options=["Mom", "Dad"])
    app.model = ScriptedModel([asks, says("Sorry, who is it for?")])
    assert shopper.say("Hello").shopping.options == ("Mom", "Dad")
    state = shopper.say("Hmm")
    assert (state.status, state.shopping.options) == ("question", ())
