"""The planner's small models, and the sentences that they are trained on."""

from collections import Counter

import pytest

from agent.models.builtin.hearing import wishes
from agent.models.builtin.learned.acts import guess
from agent.models.builtin.learned.linear import model, shipped
from agent.models.builtin.learned.sentences import CARD, fingerprint, sentences
from agent.models.builtin.reader import read
from data.catalog.sample_source import sample_products
from data.phrases import messages


@pytest.mark.parametrize("name", ["acts", "pastimes", "tagger", "names"])
def test_the_models_were_trained_on_these_sentences(name):
    assert str(shipped(name)["fingerprint"]) == fingerprint(), "Run `make train`."


def test_every_act_has_sentences_in_each_language_and_is_handled():
    counts = Counter((each.act, each.file.parent.name) for each in sentences())
    groups = ("TELLING", "REFINING", "GOING_BACK", "ASKING", "ORDERING", "ASIDES")
    families = {family for group in groups for family in getattr(wishes, group)} | {"note", "cancel", "list"}
    for act in model("acts").labels:
        assert min(counts[act, "en"], counts[act, "fr"]) >= 10, act
        assert act.partition("/")[0] in families


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_chip_is_understood_as_what_it_offers(language):
    chips = {key[5:]: text for key, text in messages(language).items() if key.startswith("chip_")}
    odds = guess([text.format(card=CARD) for text in chips.values()])
    assert [max(each, key=each.get).replace("/", "_") for each in odds] == list(chips)


@pytest.mark.parametrize(
    "text",
    [
        "our anniversary is on 6/5",
        "for my mum, by 2027-01-15",
        "for my dad: 1) coffee 2) hiking",
        "my dad likes 1. chess 2. jazz 3. tea",
        "for my son, by 12/25",
        "my wife's birthday is June 5",
        "pour ma mère, avant le 24/12",
        "my brother swims at 6am",
    ],
)
def test_dates_times_and_list_numbers_are_no_age_and_no_budget(text):
    assert (read(text).age, read(text).budget_max) == (None, None)


@pytest.mark.parametrize(
    ("text", "day"), [("I need it by 12/25", (12, 25)), ("il me le faut avant le 3/4", (4, 3))]
)
def test_a_date_in_digits_is_read_in_the_languages_order(text, day):
    assert read(text).needed_by.timetuple()[1:3] == day


@pytest.mark.parametrize("text", ["he wants a pop up outlet", "she'd like a pop-up tent"])
def test_pop_up_is_no_music(text):
    assert "pop music" not in read(text).interests


def test_a_code_that_is_also_a_word_is_money_only_in_capitals():
    assert (read("up to 300 MAD").currency, read("he's 6 mad on trains").currency) == ("MAD", None)


@pytest.mark.parametrize(
    "lead", ["my dad hikes a lot", "sister, 30, yoga", "for my buddy who camps and fishes a lot"]
)
@pytest.mark.parametrize("thing", ["candles", "alcohol", "socks", "mugs"])
def test_a_plain_no_is_never_read_as_a_like(lead, thing):
    reading = read(f"{lead}, no {thing}, $50")
    assert thing in reading.avoid and thing not in reading.interests


def test_the_sample_has_gifts_for_every_pastime():
    tags = {tag for product in sample_products() for tag in product.interests}
    assert {label.replace("_", " ") for label in model("pastimes").labels} - tags == {""}
