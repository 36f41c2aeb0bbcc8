"""Whether a search phrase is a fandom, a team or a brand, and the sample's ideas with that name in them."""

import re

from data.catalog.fandoms import Fandom, fandom_called, fandoms_in, is_a_name, sort_in, without_its_sort
from data.catalog.product import Product
from data.catalog.sample_source import ideas_for
from data.text import SENTENCE, plain, stems
from data.vocabulary import fold, is_a_term, relationship_named
from tools.shopping.brief import Brief
from tools.shopping.context import Context

MOST_WORDS = 7


def ideas_named(phrase: str, brief: Brief, context: Context) -> list[Product]:
    index = context.catalog.index()
    fandom = index.has_sample and _meant(
        phrase, [said.text for said in context.shopping.said[-20:]], index.is_tag(phrase)
    )
    return ideas_for(fandom) if fandom and plain(fandom.name) != plain(brief.name or "") else []


def _meant(phrase: str, messages: list[str], is_tag: bool) -> Fandom | None:
    if found := fandoms_in(phrase):
        return found[0][2]
    known = fandom_called(phrase)
    for *_, said in (each for text in messages for each in fandoms_in(text)):
        if said == known or stems(said.name) in (stems(phrase), stems(without_its_sort(phrase))):
            return said
    if known and not (is_tag or relationship_named(phrase)) and known.sort != "place":
        return known  # nobody's interest is "one piece" in the ordinary sense
    phrase = without_its_sort(phrase)
    if known or not phrase or is_a_term(phrase) or len(phrase.split()) > MOST_WORDS:
        return None
    for sentence in (sentence for text in reversed(messages) for sentence in SENTENCE.findall(text)):
        if (at := re.search(rf"(?<!\w){re.escape(fold(phrase))}(?!\w)", fold(sentence))) and _is_proper(
            sentence, *at.span()
        ):
            if fandoms_in(sentence):  # more likely a part of that one
                return None
            name = sentence[at.start() : at.end()]
            return Fandom(name.title() if name.islower() else name, sort_in(sentence))
    return None


def _is_proper(sentence: str, start: int, end: int) -> bool:
    """ "Italian cooking" begins with a capital too."""
    words = sentence[start:end].split()
    is_capitalised = words[0][0].isupper() and not words[-1][0].islower() and sentence[:start].strip()
    return bool(is_capitalised) or (sentence.islower() and is_a_name(sentence, start, end))
