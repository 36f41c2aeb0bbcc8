"""Messages that sit close to a planner's cue, and must not set it off."""

import pytest

from tests.shopper import REQUEST


@pytest.mark.parametrize(
    "words", ["what's the best thing for a chess player?", "what about chess?", "thanks, chess too"]
)
def test_a_hobby_in_a_question_or_a_thank_you_is_still_heard(shopper, words):
    shopper.say(REQUEST, words)
    assert "chess" in shopper.brief.interests


@pytest.mark.parametrize("words", ["I need it by tomorrow, is that ok?", "tomorrow"])
def test_a_deadline_is_no_small_talk(shopper, words):
    shopper.say(REQUEST, words)
    assert shopper.brief.needed_by


@pytest.mark.parametrize("words", ["can I have the second one?", "on second thought, number 2"])
def test_a_polite_or_hesitant_choice_is_still_an_order(shopper, words):
    assert [line.product for line in shopper.say(REQUEST, words).pending.order.lines] == [shopper.gifts[1]]
