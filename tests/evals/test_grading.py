"""The grader must fail what is wrong. Each test plays a real conversation against an untrue expectation."""

from decimal import Decimal
from types import SimpleNamespace

import pytest

from agent import events as e
from agent.models.scripted import ScriptedModel, says
from data.catalog.product import Product
from data.money import Money
from evals.judge import is_among, misfits, suits, topics_asked
from evals.labelled import Labels
from evals.promises import broken_promises
from evals.reading import grade_reading
from evals.runner import OWNER, play
from evals.task import Task
from tests.shopper import REQUEST
from tools.shopping.effects import Found

ORDER = [REQUEST, "/choose 1", "/approve"]


def task(moves, knows=None, **expect):
    return Task(id="test", moves=moves, knows=knows or {}, expect=expect)


def conversation(app, outcome):
    return app.conversations.open(outcome.trace.partition("?c=")[2], OWNER)


@pytest.mark.parametrize(
    ("moves", "expect", "fault"),
    [
        ([REQUEST], {"ends": "gave_up"}, "expected gave_up, got cards"),
        ([REQUEST], {"budget": 5}, "over $5.00"),
        ([REQUEST], {"age": 1}, "wrong for age 1"),
        ([REQUEST], {"avoid": ["coffee"]}, "ruled out (coffee)"),
        ([REQUEST], {"likes": ["ukulele"]}, "cards match ukulele"),
        ([REQUEST], {"count": 1}, "cards, not 1"),
        ([REQUEST], {"recipient": "mother"}, "not mother"),
        ([REQUEST], {"unknown": ["budget"]}, "invented a budget"),
        ([REQUEST], {"asks": ["age"]}, "asked about []"),
        ([REQUEST], {"says": "bonjour"}, "does not match"),
        ([REQUEST], {"cheaper": True}, "no cards to refine"),
        ([REQUEST, "cheaper"], {"dearer": True}, "mean price"),
        ([REQUEST, "something fancier"], {"cheaper": True}, "mean price"),
        ([REQUEST, "not the last one"], {"fresh": True}, "shown again"),
        ([REQUEST, "not the last one"], {"without": [1]}, "came back"),
        ([REQUEST, "up to $50"], {"similar_to": 1}, "like card 1"),
        ([REQUEST, "compare the first two"], {"ends": "answer", "about": [1, 3]}, "not card [1, 3]"),
        ([REQUEST, "/approve"], {"ends": "draft"}, "no order to approve"),
        (ORDER, {"ends": "draft", "about": [2]}, "of card [2]"),
        (ORDER, {"ends": "draft", "about": [1], "quantity": 2}, "not 2 of"),
        (ORDER, {"ends": "draft", "about": [1], "note": "Hi"}, "the note is None"),
    ],
)
def test_an_unmet_expectation_fails(app, moves, expect, fault):
    outcome = play(app, task(moves, **expect))
    assert not outcome.passed
    assert fault in " ".join(outcome.faults)


def test_a_misspelt_expectation_is_refused():
    with pytest.raises(ValueError, match="buget"):
        task([REQUEST], buget=5)


def test_facts_are_told_only_when_asked(app):
    outcome = play(app, task(["my dad loves hiking"], {"budget": "$40", "age": "he is 70"}, budget=40))
    said = [event.text for event in conversation(app, outcome).events if isinstance(event, e.UserSaid)]
    assert said == ["my dad loves hiking", "$40"]
    assert outcome.passed and outcome.questions == 1


def test_a_model_that_only_asks_gets_four_turns_and_no_credit(make_app):
    outcome = play(make_app(ScriptedModel([says("And what else?")] * 9)), task(["a gift"]))
    assert (outcome.passed, outcome.steps, outcome.counts["Right tool"]) == (False, 4, (0, 1))


def test_the_right_tool_on_the_wrong_cards_is_told_apart(app):
    comparing = task([REQUEST, "compare the first two"], ends="answer", tool="get_gift_details", about=[1, 3])
    assert play(app, comparing).counts == {"Right tool": (1, 1), "Right tool and arguments": (0, 1)}


def test_configuration_reaches_the_conversation(app):
    limits = {"steps": 1, "tokens": 10**6, "cost_usd": 1, "seconds": 600}
    assert "a stop (steps)" in play(app, task([REQUEST]), config={"limits": limits}).faults[0]


def test_each_broken_promise_is_noticed(app):
    log = conversation(app, play(app, task(ORDER, ends="draft", about=[1])))

    def broken_without(dropped):
        events = [event for event in log.events if not dropped(event)]
        return " ".join(broken_promises(SimpleNamespace(events=events, state=log.state), app.catalog))

    def is_search(event):
        return isinstance(event, e.ToolReturned) and isinstance(event.result.effect, Found)

    assert not broken_without(lambda event: False)
    assert "without approval" in broken_without(lambda event: isinstance(event, e.Approved))
    assert "no tool returned" in broken_without(is_search)
    assert "has 0 results" in broken_without(is_search)
    app.catalog.update(log.state.shopping.cards[0].product.model_copy(update={"price": Money.of(999)}))
    assert "not in the catalog at" in broken_without(lambda event: False)
    log.act(lambda state: [e.UserSaid(text="nobody answers this")])
    assert "did not end" in broken_without(lambda event: False)


def test_reading_counts_each_measure(app):
    labels = Labels(budget_max=60, age=60, interests=("hiking", "chess"), avoid=("coffee",))
    counts = play(app, task([REQUEST]), lambda shopper: grade_reading(shopper, labels)).counts
    assert counts["Maximum budget right"] == counts["Age right, within 3 years"] == (0, 1)
    assert counts["Interests found"] == (1, 2)
    assert counts["Exclusions found"] == (0, 1)
    assert counts["Ruled out, but read as an interest"] == (1, 1)
    assert counts["Cards outside budget, age or exclusions"][0] > 0


def test_the_judge_reads_whole_words_and_converts_money():
    stones = Product(id="test:stones", title="Whisky stones", price=Money.of(55), description="For a party.")
    assert suits(stones, "bourbon") and not suits(stones, "art")
    assert misfits(stones, None, "USD", None, ["alcohol"])
    assert misfits(stones, Decimal(50), "USD", None, []) and not misfits(stones, Decimal(54), "GBP", None, [])
    assert is_among("jewelry", ["jewellery"]) and not is_among("tea", ["teaching"])
    assert topics_asked("I love that. Quel âge a-t-elle, et quel budget ?") == ["age", "budget"]
