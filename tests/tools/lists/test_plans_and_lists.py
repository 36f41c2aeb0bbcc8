"""Going through a plan one person at a time, and the list that it becomes only when asked."""

import pytest

from data.money import Money
from tests.tools.lists.test_chat import column

PLAN = "I need gifts for Ingrid $60, coffee; Mateo $45, chess; and my mum $30, gardening"


@pytest.mark.parametrize(
    "words", ["Let's do Mateo first", "ideas for Mateo", "Start with Mateo, he's into chess"]
)
def test_turning_to_one_person_brings_their_cards_and_keeps_nothing(app, shopper, words):
    shopper.say(PLAN, words)
    assert (shopper.brief.who, shopper.brief.budget_max) == ("Mateo", Money.of(45))
    assert "chess" in shopper.gifts[0].interests and not app.people().everyone()


def test_telling_of_someone_changes_the_plan_and_stays_in_it(shopper):
    shopper.say(PLAN, "Mateo likes tea too", "knock $10 off Ingrid", "add Bilal, $20")
    shares = {part.name: part.share.amount for part in shopper.state.shopping.plan.parts}
    assert shares == {"Ingrid": 50, "Mateo": 45, "mother": 30, "Bilal": 20}


def test_the_others_wait_their_turn(shopper):
    turns = [shopper.say(words) and shopper.brief.who for words in (PLAN, *["next person"] * 3)]
    assert turns[1:] == ["Ingrid", "Mateo", "mother"] and shopper.brief.budget_max == Money.of(30)


def test_a_purchase_makes_a_list_of_the_whole_plan_even_after_an_undo(app, shopper):
    shopper.say(PLAN, "ideas for Mateo", "I bought Ingrid a grinder for $50", "undo")
    assert not app.people().everyone()
    shopper.say("I bought Ingrid a mug for $12")
    assert column(app, "spent") == {"Ingrid": "12.00", "Mateo": "0.00", "mother": "0.00"}
    assert column(app, "budget") == {"Ingrid": "60.00", "Mateo": "45.00", "mother": "30.00"}


def test_a_card_saved_with_no_list_goes_on_the_shortlist_and_the_reply_says_where(app, shopper):
    shopper.say(PLAN, "ideas for Mateo", "save the second one")
    assert [card.product for card in shopper.state.shopping.shortlist] == [shopper.gifts[1]]
    assert "Compare" in shopper.turn.text and not app.people().everyone()
