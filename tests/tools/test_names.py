"""Ideas that take a name, and sets of cards that are worth giving."""

from datetime import date

import pytest
from streamlit.material_icon_names import ALL_MATERIAL_ICONS

from agent.gifts import buttons
from data.catalog.fandoms import Fandom, fandoms_in
from data.catalog.importing.builder import build
from data.catalog.importing.listing import Listing, Offer
from data.catalog.sample_source import ideas_for, sample_products, translated
from data.vocabulary import fandom_rows
from tools.shopping.brief import Brief
from tools.shopping.fit import misfit


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("My sister loves studio ghibli, $50", "Studio Ghibli"),
        ("dad is a big packers fan, $60", "Green Bay Packers"),
        ("My wife is obsessed with the band Velvet Harbour, $70", "Velvet Harbour"),
        ("My brother has all the Harry Potter books already, $40", "Harry Potter"),
        ("Mon fils de 8 ans adore Pokémon, 30 €", "Pokémon"),
    ],
)
def test_the_cards_and_their_links_carry_the_name(shopper, said, name):
    shopper.say(said)
    named = [gift for gift in shopper.gifts if name in gift.shown.title]
    assert len(named) >= 3 and all(name.split()[-1][:3] in gift.url for gift in named)
    shopper.do(buttons.choose({named[0].id: 1}))
    assert name in shopper.approve().shopping.drafts[0].order.in_words()


@pytest.mark.parametrize(
    "said",
    [
        "she loves her friends",
        "my friend Chelsea loves tea",
        "he likes tea and lives in Paris",
        "Queen size bed",
    ],
)
def test_an_ordinary_word_is_no_fandom(said):
    assert not fandoms_in(said)


def test_no_named_idea_comes_from_a_sample_that_is_switched_off(shopper):
    shopper.app.catalog.switch("sample", on=False)
    assert not shopper.say("My sister loves Studio Ghibli, $50").shopping.cards


def test_every_idea_has_an_icon_that_streamlit_ships_and_a_french_title():
    named = [
        idea for sort in {row["sort"] for row in fandom_rows()} for idea in ideas_for(Fandom("Zed", sort))
    ]
    assert {idea.icon for idea in (*named, *sample_products())} <= ALL_MATERIAL_ICONS
    assert all("Zed" in idea.title and "Zed" in translated(idea, "fr").translation.title for idea in named)


def test_an_interest_that_the_catalog_lacks_gets_general_ideas_and_says_so(shopper):
    shopper.say("My uncle loves dendrochronology, $40")
    assert len(shopper.gifts) >= 3 and "no match for dendrochronology" in shopper.turn.text


@pytest.mark.parametrize(
    ("title", "description", "is_for_a_baby"),
    [
        ("Wooden stacking rings", "Painted beech.", False),
        ("Wooden stacking rings", "Suitable from 6 months.", True),
        ("Cloth book", "Safe for babies to chew.", True),
        ("Cloth book", "Not suitable for babies.", False),
        ("Baby dragon figure", "Not suitable for children under 36 months.", False),
        ("Candle", "Perfect for baby showers.", False),
    ],
)
def test_an_import_is_for_a_baby_only_if_its_text_says_so(title, description, is_for_a_baby):
    listing = Listing("1", title, "row 1", [Offer("10", "row 1")], description)
    (product,) = build("shop", [listing], "USD").products
    for baby in (Brief(age=0), Brief(relationship="baby")):
        assert (misfit(product, baby, date.today()) is None) == is_for_a_baby
