"""Conversations, their logs, and what may be written to them."""

import pytest

from agent import actions
from agent import events as e
from agent.log import Overtaken
from agent.models.scripted import ScriptedModel, calls, says
from data.errors import Problem
from tests.promises import reread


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
        actions.choose({"sample:any": 1}, note)


def test_a_question_in_prose_does_not_show_old_chips(app, shopper):
    asks = calls("ask_user", question="Who is it for?", options=["Mom", "Dad"])
    app.model = ScriptedModel([asks, says("Sorry, who is it for?")])
    assert shopper.say("Hello").shopping.options == ("Mom", "Dad")
    state = shopper.say("Hmm")
    assert (state.status, state.shopping.options) == ("question", ())
