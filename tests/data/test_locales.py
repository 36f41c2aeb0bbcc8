"""The message catalogs and the sample's translations are whole."""

import re
import tomllib
from string import Formatter

import pytest

from data.catalog.sample_source import LANGUAGES, sample_products, translated
from data.phrases import LOCALES, messages, phrase
from tools.shopping.grounding import correction
from tools.shopping.state import Shopping

ENGLISH = messages("en")
OTHERS = [file.stem for file in LOCALES.glob("*.toml") if file.stem != "en"]


def blanks(entry):
    texts = [entry] if isinstance(entry, str) else entry
    return {name for text in texts for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", OTHERS)
def test_a_catalog_has_every_message_and_no_new_blank(language):
    own = tomllib.loads((LOCALES / f"{language}.toml").read_text("utf-8"))
    assert {key for key in own if not re.match("step_(?!failed)|the_loop", key)} == ENGLISH.keys()
    for key, entry in ENGLISH.items():
        assert type(own[key]) is type(entry) and blanks(own[key]) <= blanks(entry), key


def test_every_key_that_the_source_names_is_there():
    root = LOCALES.parents[1]
    source = "".join(
        f.read_text("utf-8") for folder in ("agent", "tools", "ui") for f in (root / folder).rglob("*.py")
    )
    named = set(
        re.findall(r"""(?:\bwords|(?<!_)phrase|(?:context|plan|self)\.say)\(\s*["'](\w+)["']""", source)
    )
    assert len(named) > 100 and named <= ENGLISH.keys()


def test_a_language_with_no_catalog_is_english():
    assert phrase("approve", "tlh") == "Approve"


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_idea_in_the_sample_is_translated(language):
    assert all(translated(product, language).translation for product in sample_products())


def test_no_listing_reads_as_a_false_claim_when_the_planner_quotes_it():
    texts = [
        translated(p, language).shown.description
        for p in sample_products()
        for language in ("en", *LANGUAGES)
    ]
    assert not [text for text in texts if "order" in (correction(text, Shopping()) or "")]
