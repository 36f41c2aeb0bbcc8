"""The rolling summary, on the planner and on a scripted stand-in for an LLM."""

import asyncio
from itertools import cycle, islice

import pytest

from agent import events as e
from agent import memory
from agent.models.protocol import ModelError
from agent.models.scripted import ScriptedModel, calls, says
from agent.prompts import FACTS, SUMMARY_INSTRUCTIONS
from agent.state import NOTICE
from agent.views import replay
from data.money import Money
from tests.promises import assert_well_formed, reread
from tests.shopper import Shopper
from tools.shopping.fit import rules_out


def chatting(make_app, summary, turns=11):
    """A conversation whose model answers in words, and gives `summary()` when asked for one."""

    def answer(request):
        return summary() if request.messages[0].text == SUMMARY_INSTRUCTIONS else says("I see.")

    model = ScriptedModel(cycle([answer]))
    model.is_llm = True
    shopper = Shopper(make_app(model))
    shopper.say(*(f"Remark {turn}" for turn in range(turns)))
    return shopper


def spoken(messages):
    said = [m.model_copy(update={"text": m.text.partition(FACTS)[0]}) for m in messages]
    return [m for m in said if m.role in ("user", "assistant") and not m.text.startswith(NOTICE)]


def test_twenty_messages_need_no_summary(make_app):
    state = chatting(make_app, lambda: says("Too soon."), turns=10).state
    assert (len(state.messages), state.summary) == (20, None)


def test_the_model_summarises_the_oldest_and_the_rest_stay_whole(make_app):
    shopper = chatting(make_app, lambda: says("They made remarks."))
    *_, before, asked, after = shopper.app.model.requests
    kept = spoken(after.messages)
    assert 10 <= len(kept) <= 15
    assert kept[:-2] == spoken(before.messages)[2 - len(kept) :]
    for remark in (f"Remark {turn}" for turn in range(11)):
        assert (remark in asked.messages[1].text) != (remark in [message.text for message in kept])
    assert "They made remarks." in after.messages[1].text
    assert shopper.app.conversations.row(shopper.log.id).summary == "They made remarks."
    assert shopper.events(e.Summarised)[0].written_by == shopper.app.model.label
    assert shopper.state.run.steps == 2


def test_summaries_roll_and_can_be_replayed(make_app):
    shopper = chatting(make_app, lambda: says("They made remarks."), turns=16)
    app, sent = shopper.app, shopper.app.model.requests
    _, second = (request for request in sent if not request.tools)
    assert "They made remarks." in second.messages[1].text
    assert [request for _, request in replay.requests(reread(app, shopper.log), app.conversations)] == sent


def fail():
    raise ModelError("Down.")


@pytest.mark.parametrize(
    "summary",
    [fail, lambda: 1 / 0, lambda: says(""), lambda: calls("give_up"), lambda: says("The budget is $9,000.")],
    ids=["fails", "raises", "empty", "calls a tool", "invents an amount"],
)
def test_the_typed_state_stands_in_for_a_bad_summary(make_app, summary):
    shopper = chatting(make_app, summary)
    assert shopper.events(e.Summarised)[0].written_by == memory.FROM_STATE
    assert shopper.state.summary == "0 ideas shown so far, 0 turned down."
    assert shopper.turn.text == "I see."


def test_the_typed_state_stands_in_for_a_summary_that_never_comes(make_app):
    shopper = chatting(make_app, fail, turns=10)
    state = shopper.log.act(lambda _: [e.UserSaid(text="One more")])
    shopper.app.model.reply = lambda *_: asyncio.Event().wait()
    assert asyncio.run(memory.summarise(state, shopper.app.model, 0.01)).written_by == memory.FROM_STATE


@pytest.mark.parametrize("piece", ["word ", "礼物"])
def test_a_long_summary_is_cut_short(make_app, piece):
    summary = chatting(make_app, lambda: says(piece * 2000)).state.summary
    assert summary.startswith(piece) and len(summary) <= memory.MAX_SUMMARY


def test_after_100_turns_the_prompt_is_no_larger_and_turn_1_still_binds(app, shopper):
    remarks = ["He also likes whisky", "Show me more", "the first one", "Something else", "He likes cooking"]
    shopper.say("A gift for my dad, who loves hiking and coffee. Up to $40. No alcohol.")
    offered = set()
    for remark in islice(cycle(remarks), 98):
        shopper.say(remark)
        offered.update(shopper.gifts)
    shopper.say("He loves wine and golf")
    assert shopper.turn.cards and "$40" not in str(spoken(shopper.state.messages)[0])
    for gift in {*offered, *shopper.gifts}:
        assert not gift.price.exceeds(Money.of(40)) and not rules_out("alcohol", gift)

    largest = [0] * 101  # by turn
    for sequence, request in replay.requests(shopper.log, app.conversations):
        turn = sum(isinstance(event, e.UserSaid) for event in shopper.log.events[:sequence])
        largest[turn] = max(largest[turn], request.estimated_tokens())
        assert_well_formed(request)
        assert len(spoken(request.messages)) <= 20
    assert largest[100] and max(largest[21:]) <= 1.2 * max(largest[:21])

    assert {summary.written_by for summary in shopper.events(e.Summarised)} == {memory.FROM_STATE}
    row = app.conversations.row(shopper.log.id).summary
    assert row == shopper.state.summary and "ideas shown" in row and "$40" not in row and "alcohol" not in row


def test_a_few_long_messages_start_a_summary_too(make_app):
    shopper = chatting(make_app, lambda: says("Long stories."), turns=0)
    shopper.say(*(f"Story {turn}. " + "He once rowed to an island. " * 140 for turn in range(6)))
    assert shopper.state.summary == "Long stories."
    assert max(request.estimated_tokens() for request in shopper.app.model.requests) < 8192


def test_the_planners_summary_keeps_stories_and_nothing_that_an_edit_could_contradict(shopper):
    shopper.say("For my dad, up to $40, he loves hiking. He has not been the same since he moved away.")
    summary = shopper.say(*["something else"] * 7).summary
    assert "since he moved away" in summary and "$40" not in summary and "hiking" not in summary
