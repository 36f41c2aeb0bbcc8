"""Conversations with the built-in planner, through the real loop and tools."""

import pytest

from agent.gifts import buttons
from data.money import Money
from tests.shopper import REQUEST


@pytest.fixture
def browsing(shopper):
    shopper.say(REQUEST)
    return shopper


def ordered(shopper):
    return [(line.product.id, line.quantity) for line in shopper.state.pending.order.lines]


def test_it_asks_only_for_what_is_missing(shopper):
    assert shopper.say("something for my dad, he loves hiking").status == "question"
    assert "budget" in shopper.turn.text
    assert shopper.say("40").status == "idle"
    assert shopper.gifts and all(gift.price.amount <= 40 for gift in shopper.gifts)


def test_three_skips_still_end_in_gifts(shopper):
    statuses = [shopper.say(text).status for text in ("I need a gift", "skip", "no idea", "Skip")]
    assert statuses == ["question", "question", "question", "idle"]
    assert len(shopper.gifts) >= 3


def test_a_childs_age_is_asked_for(shopper):
    shopper.say("for my nephew who loves dinosaurs, $30")
    assert "old" in shopper.turn.text
    shopper.say("4")
    assert shopper.gifts and all(gift.min_age <= 4 for gift in shopper.gifts)


def test_a_complete_request_gets_the_number_of_ideas_asked_for(shopper):
    shopper.say("4 birthday ideas for a developer colleague, $50")
    assert len(shopper.gifts) == 4


def test_the_cards_cover_each_interest_and_say_which(browsing):
    for interest in ("hiking", "coffee"):
        cards = [card for card in browsing.state.shopping.cards if interest in card.reason.split(".")[0]]
        assert cards and all(
            interest in f"{card.product.interests} {card.product.title}".lower() for card in cards
        )


@pytest.mark.parametrize(
    ("words", "places", "quantity"),
    [
        ("the second one", [1], 1),
        ("2", [1], 1),
        ("I'll take #3", [2], 1),
        ("the last one please", [4], 1),
        ("the first and the third", [0, 2], 1),
        ("two of the second", [1], 2),
        ("je prends le deuxième", [1], 1),
    ],
)
def test_choosing_in_words(browsing, words, places, quantity):
    browsing.say(words)
    assert ordered(browsing) == [(browsing.gifts[place].id, quantity) for place in places]


def test_choosing_by_name(browsing):
    gift = browsing.gifts[2]
    browsing.say(f"the {' '.join(gift.title.split()[-2:])}")
    assert ordered(browsing) == [(gift.id, 1)]


@pytest.mark.parametrize(
    "words", ["he also likes coffee", "the seventh one", "it's his second marriage", "not the first one"]
)
def test_other_words_choose_nothing(browsing, words):
    assert not browsing.say(words).pending


@pytest.mark.parametrize("words", ["yes", "will it arrive by Friday?", "what's the capital of Peru?"])
def test_words_that_change_nothing_get_an_answer_and_a_new_card(browsing, words):
    first = browsing.say("the first one").pending
    again = browsing.say(words).pending
    assert again.id != first.id and again.order == first.order
    assert not browsing.state.shopping.drafts


def test_an_order_is_amended_in_words(browsing):
    browsing.say("the first one", 'two of those, with a note saying "Happy 60th, not 70th!"')
    assert ordered(browsing) == [(browsing.gifts[0].id, 2)]
    assert browsing.state.pending.order.gift_note == "Happy 60th, not 70th!"
    assert not browsing.say("no, cancel that").pending
    browsing.say("more ideas")
    assert browsing.brief.age is None


def test_cheaper_is_cheaper_and_keeps_the_budget(browsing):
    before = sorted(gift.price.minor for gift in browsing.gifts)
    browsing.say("cheaper")
    assert max(gift.price.minor for gift in browsing.gifts) < before[2]
    assert browsing.brief.budget_max == Money.of(50)


def test_a_rejected_gift_never_returns(browsing):
    rejected = browsing.gifts[0]
    for words in ("not the first one", "cheaper", "make it $80", "more like the first one"):
        browsing.say(words)
        assert rejected not in browsing.gifts


def test_something_else_shows_nothing_twice(browsing):
    before = set(browsing.gifts)
    browsing.say("something else")
    assert browsing.gifts and not before & set(browsing.gifts)


def test_comparing_names_both(browsing):
    browsing.say("compare the first two")
    assert [gift.title in browsing.turn.text for gift in browsing.gifts[:3]] == [True, True, False]


def test_another_recipient_has_a_brief_of_their_own(browsing):
    browsing.say("now something for my sister, she likes yoga")
    assert (browsing.brief.relationship, browsing.brief.interests, browsing.brief.budget_max) == (
        "sister",
        ("yoga",),
        None,
    )
    browsing.say("back to my dad")
    assert browsing.brief.interests == ("hiking", "coffee")


def test_mentioning_someone_else_changes_no_recipient(browsing):
    browsing.say("he also plays chess with my brother")
    assert browsing.brief.relationship == "father" and "chess" in browsing.brief.interests


def test_an_edited_brief_brings_new_cards(browsing):
    browsing.do(buttons.edit_brief(browsing.brief.edited(interests=("chess",))))
    assert browsing.brief.origins["interests"] == "edited"
    assert all("chess" in f"{gift.interests} {gift.title}".lower() for gift in browsing.gifts)


def test_french_is_answered_in_french(shopper):
    shopper.say("Un cadeau pour ma mère qui adore le jardinage")
    assert shopper.turn.text == "Quel est votre budget ?"
    shopper.say("une cinquantaine d'euros")
    assert shopper.brief.budget_max == Money.of(50, "EUR")
    assert all("jardinage" in card.reason for card in shopper.state.shopping.cards)


def test_it_gives_up_rather_than_pad(shopper):
    assert shopper.say("my brother loves golf, $2").run.stop.reason == "gave_up"
    assert "raise the budget" in shopper.turn.text
    assert shopper.say("ok, $60").status == "idle" and shopper.gifts
