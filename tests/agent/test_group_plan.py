"""A plan for several people, from the request to one draft."""

import json

import pytest

from agent import events as e
from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, calls, found_ids, says
from data.errors import Problem
from data.money import Money
from tests.promises import WatchedCheckout, assert_one_draft_per_approval, assert_one_result_per_call
from tests.shopper import Shopper
from tools.group.plan_changes import PlanChanges
from ui.commands.script import respond

GROUP = "Mum, my brother and two colleagues, $200 in all"


def shares(shopper):
    return {part.name: float(part.share.amount) for part in shopper.state.shopping.plan.parts}


def gifts(shopper):
    return {line.recipient: line.product for line in shopper.state.pending.order.lines}


def part(shopper, who):
    return shopper.state.shopping.plan.called(who)[0]


def test_from_a_request_to_one_draft(app, shopper):
    app.checkout = WatchedCheckout(app)
    state = shopper.say(GROUP)
    assert shares(shopper) == {"mother": 50, "brother": 50, "coworker 1": 50, "coworker 2": 50}
    assert {each.brief.origins["budget_max"] for each in state.shopping.plan.parts} == {"derived"}
    assert not state.shopping.seen

    order = shopper.do(buttons.go_ahead()).pending.order
    assert list(gifts(shopper)) == list(shares(shopper))
    assert len({gift.id for gift in gifts(shopper).values()}) == 4
    assert (order.total.amount <= 200, order.warnings, shopper.state.run.steps) == (True, (), 1)
    assert not shopper.state.shopping.drafts

    shopper.say("yes, go ahead")
    assert "Words never approve" in shopper.turn.text
    assert (shopper.state.pending.order, shopper.events(e.Approved)) == (order, [])

    state = shopper.approve()
    assert ([draft.order for draft in state.shopping.drafts], state.shopping.plan) == ([order], None)
    assert_one_draft_per_approval(app, shopper.log)
    assert_one_result_per_call(shopper.log)
    assert shopper.say("now my dad, who loves golf").status == "question"  # the total is not his budget


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("give Mum $80", [80, 40, 40, 40]),
        ("mum 80 and my brother 60", [80, 60, 30, 30]),
        ("$30 more for my brother", [40, 80, 40, 40]),
        ("$20 each for the colleagues", [80, 80, 20, 20]),
        ("colleague 2 gets $20", [60, 60, 60, 20]),
        ("make it $100 total", [25, 25, 25, 25]),
        ("actually $100", [25, 25, 25, 25]),
        ("$30 each", [30, 30, 30, 30]),
        ("drop my brother", [66.66, 66.66, 66.66]),
        ("remove one colleague", [66.66, 66.66, 66.66]),
        ("forget the colleagues", [100, 100]),
        ("just mum and my brother", [100, 100]),
        ("add my dad", [40] * 5),
        ("and another colleague", [40] * 5),
        ("80 $ pour ma mère", [80, 40, 40, 40]),
        ("enlève mon frère", [66.66, 66.66, 66.66]),
        ("give mum $500", [50] * 4),
        ("give mum $200", [50] * 4),
        ("my brother is 35", [50] * 4),
        ("no candles for mum", [50] * 4),
        ("don't go ahead yet", [50] * 4),
        ("what's the weather?", [50] * 4),
    ],
)
def test_editing_in_words(shopper, words, expected):
    state = shopper.say(GROUP, words)
    assert list(shares(shopper).values()) == expected
    assert (state.status, state.shopping.plan.agreed, bool(shopper.turn.text)) == ("idle", False, True)


def test_tastes_in_words_reach_only_that_persons_gift(shopper):
    shopper.say(GROUP, "Mum loves gardening and tea, my brother is into chess. Go ahead")
    assert [part(shopper, who).brief.interests for who in shares(shopper)] == [
        ("gardening", "tea"),
        ("chess",),
        (),
        (),
    ]
    assert "chess" in gifts(shopper)["brother"].interests


def test_swapping_changes_one_gift_and_keeps_quantities_and_the_note(shopper):
    shopper.say(GROUP, "go ahead")
    before = gifts(shopper)
    order = shopper.do(buttons.edit_order(shopper.state.pending.order, [1, 9, 1, 0], "Enjoy")).pending.order
    assert [line.recipient for line in order.lines] == ["mother", "brother", "coworker 1"]
    assert order.warnings == ("The total is over your budget of $200.00.",)
    order = shopper.say("something else for mum").pending.order
    assert [who for who, gift in gifts(shopper).items() if gift != before[who]] == ["mother"]
    assert ([line.quantity for line in order.lines], order.gift_note) == ([1, 9, 1], "Enjoy")


def test_a_question_is_answered_and_the_card_comes_back(shopper):
    order = shopper.say(GROUP, "go ahead").pending.order
    assert shopper.say("when will they arrive?").pending.order == order
    assert shopper.turn.text.count("arrives") == 4


def test_a_rejected_plan_can_still_be_changed(shopper):
    shopper.say(GROUP, "go ahead")
    assert (shopper.reject().status, shopper.state.pending) == ("idle", None)
    shopper.say("drop my brother")
    assert list(gifts(shopper)) == ["mother", "coworker 1", "coworker 2"]


def test_someone_whom_nothing_fits_is_named(shopper):
    order = shopper.say("$1 for my mom and $50 for my brother", "go ahead").pending.order
    assert list(gifts(shopper)) == ["brother"]
    assert "Nothing in the catalog fits mother" in order.warnings[0]


def test_nothing_for_anyone_gives_up_and_keeps_the_plan(shopper):
    assert shopper.say("mum and my brother, $2 total", "go ahead").run.stop.reason == "gave_up"
    assert shopper.say("make it $80 and go ahead").pending


def test_the_most_people_get_different_gifts_and_more_are_refused(shopper):
    assert not shopper.say("$30 each for my 11 coworkers").shopping.plan
    assert "at most 10 people" in shopper.turn.text
    state = shopper.say("$30 each for my 10 coworkers", "go ahead")
    assert len({gift.id for gift in gifts(shopper).values()}) == 10
    assert state.pending.order.total.amount <= 300


def test_a_missing_budget_is_asked_for(shopper):
    assert shopper.say("gifts for my wife and my boss").status == "question"
    shopper.say("90")
    assert shares(shopper) == {"wife": 45, "boss": 45}


def test_in_french_and_euros(shopper):
    shopper.say("pour ma mère qui adore jardiner et mon frère, 100 € en tout")
    assert "Voici mon plan" in shopper.turn.text
    order = shopper.say("vas-y").pending.order
    assert [line.label for line in order.lines] == ["mère", "frère"]
    assert not order.total.exceeds(Money.of(100, "EUR"))


def test_turning_to_someone_else_drops_the_plan(shopper):
    state = shopper.say(GROUP, "Actually, something for my dad who loves golf, $40")
    assert (state.shopping.plan, shopper.brief.relationship, len(shopper.gifts) >= 3) == (
        None,
        "father",
        True,
    )


def test_an_impossible_edit_leaves_the_approval_open(shopper):
    request = shopper.say(GROUP, "go ahead").pending
    with pytest.raises(Problem, match="more than the total"):
        shopper.do(buttons.edit_plan(PlanChanges(people=[{"who": "mum", "share": 201}])))
    assert shopper.state.pending == request


@pytest.mark.parametrize("change", [{"price": Money.of(49)}, {"stock": 0}])
def test_a_catalog_change_during_approval_makes_no_draft(app, shopper, change):
    shopper.say(GROUP, "go ahead")
    app.catalog.update(gifts(shopper)["mother"].model_copy(update=change))
    assert not shopper.approve().shopping.drafts
    assert shopper.say("swap mum's gift").pending.order.lines[0].recipient == "mother"


def test_a_model_cannot_raise_the_total_or_give_one_gift_twice(make_app):
    def same_for_all(request):
        return calls(
            "choose_gifts", gifts=[{"who": who, "id": found_ids(request)[0]} for who in ("mother", "brother")]
        )

    people = [{"who": who} for who in ("mother", "brother", "coworker", "coworker")]
    script = [calls("plan_gifts", people=people, total=200), calls("plan_gifts", total=900), says("Sorry.")]
    shopper = Shopper(
        make_app(ScriptedModel([*script, calls("plan_gifts", go_ahead=True), same_for_all, says("Hm.")]))
    )
    shopper.say(GROUP, "be generous", "go ahead")
    refusals = [event.result.refused_by for event in shopper.events(e.ToolReturned) if event.result.error]
    assert refusals == ["said", "fit"]
    assert len({gift.id for gift in gifts(shopper).values()}) == 4
    assert shopper.state.pending.order.total.amount <= 200


def test_script_mode(app):
    def send(**line):
        return json.loads(json.dumps(respond(app, json.dumps({"conversation": "a", **line}).encode())))

    assert [person["share"] for person in send(say=GROUP)["plan"]["people"]] == ["50.00"] * 4
    assert "nobody called" in send(plan={"people": [{"who": "uncle", "remove": True}]})["error"]
    assert "plan.totl" in send(plan={"totl": 5})["error"]
    edits = [{"who": "mother", "share": "80", "interests": ["tea"]}, {"who": "brother", "remove": True}]
    reply = send(plan={"people": edits, "go_ahead": True})
    assert [person["share"] for person in reply["plan"]["people"]] == ["80.00", "60.00", "60.00"]
    assert [item["recipient"] for item in reply["approval"]["items"]] == [
        "mother",
        "coworker 1",
        "coworker 2",
    ]
    reply = send(approve=reply["approval"]["id"])
    assert (reply["plan"], len(reply["drafts"])) == (None, 1)
