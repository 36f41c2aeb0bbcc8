"""Chooses a short, varied list from everything that matches: the judgement behind search_gifts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from statistics import mean, median

import numpy as np

from data.catalog.embeddings import Vectors
from data.catalog.index import ANYONE, DIRECT, MAIN_TAG, OTHER_TAG, SIMILAR, Index
from data.catalog.product import LIVE, Product
from data.catalog.sample_source import SAMPLE
from data.money import Money
from data.text import stems, word_list
from tools.shopping.brief import Brief
from tools.shopping.elsewhere import shop_words
from tools.shopping.fit import misfit

POOL = 24  # candidates weighed for each phrase
MOST_JUDGED = 1500  # for each phrase, however many of them the brief rules out
TOLD_OF = 0.42  # the cosine at which a request speaks of what a product is for
OFFERED = MAIN_TAG + 0.8  # as good as the index's best
ENOUGH = 3
NEAR_MISSES = 3
TEEN, ELDERLY = 13, 75
USUAL_SPEND = Money.of(60)


@dataclass(frozen=True)
class Pick:
    product: Product
    phrase: str  # what it matched
    direct: bool
    merit: float
    topic: frozenset[str] = frozenset()  # words that all its rivals have in their titles too


def pick(
    index: Index,
    phrases: list[str],
    brief: Brief,
    allowed: Callable[[Product], bool],
    count: int,
    live: Mapping[str, list[Product]] | None = None,
    story: str = "",
) -> list[Pick]:
    """The top of a budget is a limit. Its floor is a wish, kept whenever enough gifts reach it.

    `story` is the request in the shopper's words, which say more than a brief holds. It only ranks.
    """
    told = index.closeness(story)
    pool = [
        found
        for phrase in phrases
        for found in islice(_candidates(index, phrase, brief, allowed, told), POOL)
    ]
    pool += [
        _offered(product, phrase, place, brief)
        for phrase in phrases
        for place, product in enumerate(filter(allowed, (live or {}).get(phrase, ())))
    ]
    picks = _varied(pool, count)
    floor = brief.budget_min
    in_range = _varied([found for found in pool if not (floor and floor.exceeds(found.product.price))], count)
    return in_range if len(in_range) >= min(count, brief.count or ENOUGH) else picks


def near_misses(
    index: Index, phrases: list[str], brief: Brief, today: date, language: str = "en"
) -> list[tuple[Product, str]]:
    """Good matches that the brief rules out, the cheapest first, each with what it breaks."""
    rows: set[int] = set()
    for phrase in phrases:
        evidence, cosine = index.scores(phrase)
        direct = np.flatnonzero(evidence >= DIRECT)
        rows.update(direct[np.argsort(-(evidence + 0.3 * cosine)[direct], kind="stable")][:POOL])
    products = sorted((index.products[row] for row in sorted(rows)), key=lambda product: product.price.minor)
    # A near miss breaks only what could give: the budget or the date, or failing that an exclusion.
    firm = brief.model_copy(update={"budget_max": None, "needed_by": None})
    loose = firm.model_copy(update={"avoid": ()})
    misses = [
        (each, why)
        for each in products
        if (why := misfit(each, brief, today, language)) and not misfit(each, loose, today)
    ]
    return sorted(misses, key=lambda miss: bool(misfit(miss[0], firm, today)))[:NEAR_MISSES]


def cheaper_than(prices: list[Decimal]) -> float:
    """A ceiling that makes a set cheaper both at the top and on average."""
    return max(0.01, round(float(min(median(prices), mean(prices))) - 0.01, 2))


def _varied(pool: list[Pick], count: int) -> list[Pick]:
    """Take the best candidate, again and again, marking down whatever resembles those already taken."""
    picks: list[Pick] = []
    while pool and len(picks) < count:
        best = max(pool, key=lambda candidate: candidate.merit - _sameness(candidate, picks))
        picks.append(best)
        pool = [other for other in pool if not _near_duplicates(other, best)]
    return picks


def _candidates(
    index: Index, phrase: str, brief: Brief, allowed: Callable[[Product], bool], told: Vectors
) -> Iterator[Pick]:
    evidence, cosine = index.scores(phrase)
    rows, rank = np.flatnonzero(evidence > 0), evidence + 0.3 * cosine + told
    if phrase not in brief.interests and rows.size:  # among general gifts, the story is all there is to go by
        rank += told - np.quantile(told[rows], 0.95)
    if budget := brief.budget_max:  # a quick, generous sieve: `allowed` has the last word
        rows = rows[index.prices(budget.currency, rows) <= float(budget.amount) * 1.01 + 1]
    rows = rows[np.argsort(-rank[rows], kind="stable")][:MOST_JUDGED]
    is_aside = bool(brief.interests) and phrase not in brief.interests  # "a book", for a cyclist

    def wished(product: Product) -> float:
        return _as_wished(product, brief) + 0.3 * (
            is_aside and bool({*brief.interests} & {*product.interests})
        )

    for row in (
        sorted(rows, key=lambda row: -wished(index.products[row]))
        if brief.feel or brief.situation or is_aside or "clutter" in brief.avoid
        else rows
    ):
        product = index.products[row]
        if allowed(product) and _is_called_for(product, phrase, brief, told[row]):
            merit = rank[row] + 0.45 * _use_of_budget(product.price, brief) + wished(product)
            merit += 0.12 * len({*brief.interests, brief.occasion}.intersection(product.interests) - {phrase})
            # A guitar strap is tagged "music" too, but is no use to someone who only listens.
            merit -= 0.25 * (evidence[row] in (OTHER_TAG, SIMILAR) and phrase != ANYONE)
            merit -= 0.4 * ((brief.age or 0) >= ELDERLY and "active" in product.traits)
            merit += 0.4 * (brief.age is not None and brief.age < TEEN and product.max_age is not None)
            merit -= 0.3 * brief.is_assumed("interests", phrase)
            yield Pick(product, phrase, bool(evidence[row] >= DIRECT), float(merit))


def _is_called_for(product: Product, phrase: str, brief: Brief, closeness: float) -> bool:
    """A condolence box is tea, but no gift for someone who merely likes tea."""
    if (
        "romantic" in product.traits
        and brief.relationship
        and not {brief.relationship, brief.occasion} & {*word_list("kinds")["romance"]}
    ):
        return False
    if "situational" not in product.traits or brief.situation in product.suits:
        return True
    is_for_the_day = "personal" in brief.feel and brief.occasion in product.interests[:1]
    if not product.suits and (
        closeness >= TOLD_OF or is_for_the_day
    ):  # cufflinks for the father of the bride
        return True
    return phrase in product.suits or (
        stems(phrase) <= stems(product.title) and phrase not in (*brief.interests, *product.interests)
    )


def _as_wished(product: Product, brief: Brief) -> float:
    felt = len(set(brief.feel) & set(product.feel)) / (len(brief.feel) or 1)
    is_wanted = brief.kind or felt or (brief.situation and "situational" in product.traits)
    is_unasked = product.kind in ("homemade", "donation") and not is_wanted
    leaves_nothing = "clutter" in brief.avoid and product.kind in ("experience", "edible", "subscription")
    # The giver can sew, but a gardener's apron is still only for a gardener.
    is_anothers = brief.kind == "homemade" and {ANYONE, *brief.interests}.isdisjoint(product.interests)
    merit = 1.2 * felt + 0.5 * leaves_nothing + 0.3 * (brief.situation in product.suits)
    return merit - 0.3 * is_unasked - 0.3 * is_anothers


def _offered(product: Product, phrase: str, place: int, brief: Brief) -> Pick:
    """It was found outside the index, by a source whose order counts."""
    wanted = stems(shop_words(phrase)) - stems("gift set")
    in_title = wanted <= stems(" ".join((product.title, *product.interests)))
    direct = in_title or product.source == SAMPLE or wanted <= stems(product.description)
    merit = (OFFERED - 0.25 * (not in_title) if direct else SIMILAR) - 0.025 * min(place, 16)
    merit += 0.3 * (product.source == LIVE and direct)  # the shopper asked for real things
    return Pick(
        product,
        phrase,
        direct,
        merit + 0.45 * _use_of_budget(product.price, brief) + _as_wished(product, brief),
        wanted | stems(" ".join(product.interests[:1])),
    )


def _use_of_budget(price: Money, brief: Brief) -> float:
    """1 for a price that suits the budget, falling towards 0 for a trinket."""
    if brief.kind == "homemade":  # its worth is not in its materials
        return 1.0
    if brief.budget_min and brief.budget_min.exceeds(price):
        return 0.8 * price.to(brief.budget_min.currency).minor / brief.budget_min.minor - 0.6
    if brief.budget_max:
        return min(1.0, price.to(brief.budget_max.currency).minor / (0.6 * brief.budget_max.minor))
    if not price.converts_to(USUAL_SPEND.currency):
        return 1.0
    if brief.budget_min or brief.no_limit:
        return min(1.0, price.to(USUAL_SPEND.currency).minor / (2 * USUAL_SPEND.minor))
    ratio = max(price.to(USUAL_SPEND.currency).minor, 1) / USUAL_SPEND.minor
    return min(1.0, 2 * ratio, 1 / ratio)


def _sameness(candidate: Pick, picks: list[Pick]) -> float:
    product = candidate.product
    return sum(
        0.3 * (candidate.phrase == other.phrase)
        + 0.14 * (product.category == other.product.category != "")
        + 0.15 * (product.kind == other.product.kind == "homemade")
        + 0.08 * (product.icon is not None and product.icon == other.product.icon)
        + 0.08 * (product.seller is not None and product.seller == other.product.seller)
        + 0.4 * bool(_things(product) & _things(other.product) - stems(candidate.phrase))
        for other in picks
    )


@lru_cache(maxsize=5000)
def _things(product: Product) -> frozenset[str]:
    """What its title says that it is: a mug, a print, socks."""
    return stems(product.title) & stems(word_list("kinds")["things"])


def _near_duplicates(one: Pick, other: Pick) -> bool:
    """Every gift for a fan has the fandom in its title, and is no duplicate for that."""
    mine, theirs = (stems(each.product.title) - each.topic for each in (one, other))
    return one.product.id == other.product.id or len(mine & theirs) >= 0.5 * len(mine | theirs)
