"""What a search finds outside the index: at real shops, at MCP vendors, and among the ideas that take a name."""

import re
from dataclasses import dataclass

from data.catalog.fandoms import fandom_called
from data.catalog.index import ANYONE
from data.catalog.product import LIVE, Product
from data.money import DEFAULT_CURRENCY, Money
from data.text import plain, stems, word_list
from data.vocabulary import term_in
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.naming import ideas_named

MOST_QUERIES, MOST_WORDS = 4, 8  # keyless quotas are small, and a search is never a whole message


@dataclass(frozen=True)
class Elsewhere:
    found: dict[str, list[Product]]  # by phrase, the best first
    failed: list[str]
    says: str  # told by code, so that no model can pass off part of the shops as the whole


def look_elsewhere(
    phrases: list[str],
    brief: Brief,
    context: Context,
    floor: Money | None = None,
    currency: str | None = None,
) -> Elsewhere:
    vendors = context.catalog.search_live(phrases, brief.budget_max)
    shops, trouble = _at_real_shops(
        phrases, brief, context, floor, currency or brief.currency or DEFAULT_CURRENCY
    )
    found = {
        phrase: [*shops.get(phrase, ()), *vendors.found.get(phrase, ()), *ideas_named(phrase, brief, context)]
        for phrase in phrases
    }
    lines = [context.say("sources_down", names=", ".join(vendors.failed))] * bool(vendors.failed) + trouble
    return Elsewhere(found, vendors.failed + ["real shops"] * bool(trouble and not shops), " ".join(lines))


def shop_words(phrase: str) -> str:
    """A shop knows nothing of "anyone" or "office_swap"."""
    return str(word_list("kinds")["at_shops"].get(phrase, phrase))


def unchecked(products: list[Product], brief: Brief, context: Context) -> str:
    """A live listing gives a price and some text, and nothing else to hold the brief against."""
    if all(product.source != LIVE for product in products):
        return ""
    by_text = [context.say("brief_age", age=brief.age)] * (brief.age is not None and brief.age < 18)
    by_text += [context.say("brief_avoid", it=term_in(context.language, entry)) for entry in brief.avoid]
    lines = [context.say("unchecked_by_text", limits=", ".join(by_text))] * bool(by_text)
    return " ".join([*lines, context.say("unchecked_delivery")])


def _at_real_shops(
    phrases: list[str], brief: Brief, context: Context, floor: Money | None, currency: str
) -> tuple[dict[str, list[Product]], list[str]]:
    if not (context.shops and context.searches_shops):
        return {}, []
    padding = set(word_list("kinds")["broad"]) - {*brief.interests, *phrases[:1]}
    names = _names(brief, context)
    queries = {
        phrase: words for phrase in phrases if phrase not in padding and (words := _to_send(phrase, names))
    }
    if ANYONE in queries and brief.age is not None and brief.age < 18:
        queries[ANYONE] = "baby toy" if brief.age < 2 else "kids gift"
    sent = list(dict.fromkeys(queries.values()))[:MOST_QUERIES]
    low, high = (limit and limit.to(currency) for limit in (floor, brief.budget_max))
    results = context.shops.search(sent, context.market(currency, brief), low, high)
    found = {
        phrase: apt
        for phrase, words in queries.items()
        if (apt := _about(words, results.found.get(words, [])))
    }
    if results.trouble:
        return found, [
            f"{context.say(f'shops_{results.trouble}')} {context.say('shops_some' if found else 'shops_none')}"
        ]
    return found, [context.say("shops_other_currency", currency=currency)] * bool(
        results.in_other_currencies and not found
    )


def _about(words: str, products: list[Product]) -> list[Product]:
    """A shop answers even nonsense with something."""
    return [each for each in products if stems(words) & stems(f"{each.title} {each.description} {each.tip}")]


def _names(brief: Brief, context: Context) -> set[str]:
    shopping = context.shopping
    briefs = [
        brief,
        *shopping.briefs.values(),
        *(part.brief for part in (shopping.plan.parts if shopping.plan else ())),
    ]
    briefs += [person.brief for person in context.the_people.book().people.values()]
    return {word for each in briefs for word in re.findall(r"\w+", plain(each.name or ""))}


def _to_send(phrase: str, names: set[str]) -> str:
    """Whoever wrote the query, nobody's name leaves. Harry Potter does, though the nephew is a Harry."""
    words = shop_words(phrase).split()
    if not fandom_called(phrase):
        words = [
            word
            for word in words
            if names.isdisjoint(re.findall(r"\w+", plain(word))[:1]) and "@" not in word
        ]
    sent = " ".join(words[:MOST_WORDS])
    return sent if stems(sent) else ""
