"""What an LLM gets from the same tools: going back, bundles, kinds, and typed buttons."""

import pytest

from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, calls, says
from data.money import Money
from tests.shopper import REQUEST


@pytest.fixture
def browsing(shopper):
    """The planner sets the scene. A test then hands over to a scripted model."""
    shopper.say(REQUEST)
    return shopper


def then(shopper, words, *moves):
    shopper.app.model = ScriptedModel([*moves, says("Done.")])
    shopper.say(words)
    return shopper.turn.entries[0]


def test_going_back_needs_the_latest_words_and_shows_what_it_loosens(browsing):
    browsing.say("make it $20")
    assert then(browsing, "hm", calls("go_back", to="undo", quote="make it $20")).failed
    assert browsing.brief.budget_max == Money.of(20)
    then(browsing, "zurück bitte", calls("go_back", to="previous_budget", quote="zurück bitte"))
    assert browsing.brief.budget_max == Money.of(50) and browsing.turn.changes[0].loosens


def test_a_bundle_over_the_budget_is_refused(browsing):
    gifts = [{"id": gift.id} for gift in browsing.gifts]
    assert (
        "Together these cost more"
        in then(browsing, "all", calls("present_gifts", gifts=gifts, together=True)).note
    )


def test_a_new_card_needs_a_reason(browsing):
    unshown = next(id_ for id_ in browsing.state.shopping.seen if id_ not in browsing.state.shopping.shown)
    assert "needs a reason" in then(browsing, "more", calls("present_gifts", gifts=[{"id": unshown}])).note


def test_a_kind_withdraws_the_cards_of_other_kinds(browsing):
    then(browsing, "ein Erlebnis", calls("update_brief", kind="experience"))
    assert all(gift.kind == "experience" for gift in browsing.gifts)


def test_what_a_button_asked_for_holds_whatever_the_model_searches(browsing):
    cheapest_half = sorted(gift.price.minor for gift in browsing.gifts)[2]
    browsing.app.model = model = ScriptedModel([calls("search_gifts", query="coffee"), says("Done.")])
    found = browsing.do(buttons.press("cheaper")).shopping.found
    assert found.prices and all(price.minor < cheapest_half for price in found.prices.values())
    assert "pressed a button" in model.requests[0].messages[-1].text
    assert len(browsing.state.shopping.said) == 1
