"""A French conversation stays French, from the first reply to the draft."""

import re

import pytest

from agent.gifts import buttons
from agent.views.timeline import last_turns
from data.money import Money
from ui.report import report
from ui.wording import receipt

EUROS = re.compile(r"\d+,\d\d\s€")


@pytest.fixture
def browsing(shopper):
    shopper.say("Il adore le foot, c'est pour mon neveu de 12 ans, 45 €")
    return shopper


def test_le_foot_is_soccer_and_the_cards_are_french(browsing):
    assert browsing.brief.interests == ("soccer",)
    assert "45,00\xa0€" in browsing.turn.text
    assert all(
        gift.shown.title != gift.title and "american football" not in gift.interests
        for gift in browsing.gifts
    )


def test_buttons_and_short_messages_keep_the_language(browsing):
    for action in (buttons.press("cheaper"), buttons.press("more")):
        browsing.do(action)
    browsing.do(buttons.press("reject", browsing.gifts[0].id))
    (turn,) = last_turns(browsing.log.events, 1, browsing.app.language(browsing.state))
    assert turn.said.startswith("Pas celui-ci") and turn.entries[0].title == "Je cherche dans le catalogue"
    browsing.say("ok", "2")
    assert browsing.app.language(browsing.state) == "fr"


def test_a_whole_english_sentence_changes_the_language(browsing):
    browsing.say("Sorry, could you show me something cheaper in English please?")
    assert browsing.app.language(browsing.state) == "en"


def test_a_quantity_and_the_euro_amount_reach_the_draft(browsing):
    order = browsing.say("Je prends 3 du premier").pending.order
    assert [(line.product, line.quantity) for line in order.lines] == [(browsing.gifts[0], 3)]
    (draft,) = browsing.approve().shopping.drafts
    assert EUROS.search(receipt(draft)) and browsing.gifts[0].shown.title in receipt(draft)
    assert "Rien n'a été payé" in draft.notice


def test_the_weather_is_no_deadline(browsing):
    browsing.say("Il va pleuvoir demain ?")
    assert browsing.brief.needed_by is None and browsing.gifts


def test_a_french_word_that_the_reader_lacks_still_rules_out(shopper):
    shopper.say("Ma mère adore le thé, 60 €")
    word = shopper.gifts[0].shown.title.split()[0].lower()
    shopper.do(buttons.edit_brief(shopper.brief.edited(avoid=(word,))))
    assert shopper.gifts and not any(word in gift.shown.title.lower().split() for gift in shopper.gifts)


def test_script_mode_keeps_the_catalogs_title_beside_the_shown_one(browsing):
    answer, gift = report("a", browsing.log), browsing.gifts[0]
    assert (answer["language"], answer["gifts"][0]["title"]) == ("fr", gift.title)
    assert answer["gifts"][0]["shown_as"]["title"] == gift.shown.title


def test_amounts_are_written_the_french_way():
    assert Money.of("1234.5", "EUR").written("fr") == "1\u202f234,50\xa0€"
