"""Chooses a short, varied list from everything that matches: the judgement behind search_gifts."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import islice

import numpy as np

from data.catalog.index import ANYONE, DIRECT, MAIN_TAG, OTHER_TAG, SIMILAR, Index
from data.catalog.product import Product
from data.money import Money
from data.text import stems
from tools.shopping.brief import Brief
from tools.shopping.fit import misfit

POOL = 24  # candidates weighed for each phrase
MOST_JUDGED = 1500  # for each phrase, however many of them the brief rules out
ENOUGH = 3
NEAR_MISSES = 3
ELDERLY = 75
USUAL_SPEND = Money.of(60)


@dataclass(frozen=True)
class Pick:
    product: Product
    phrase: str  # what it matched
    direct: bool
    merit: float


def pick(
    index: Index,
    phrases: list[str],
    brief: Brief,
    allowed: Callable[[Product], bool],
    count: int,
    live: Mapping[str, list[Product]] | None = None,
) -> list[Pick]:
    """The top of a budget is a limit. Its floor is a wish, kept whenever enough gifts reach it."""
    pool = [found for phrase in phrases for found in islice(_candidates(index, phrase, brief, allowed), POOL)]
    pool += [
        _offered(product, phrase, place, brief)
        for phrase in phrases
        for place, product in enumerate(filter(allowed, (live or {}).get(phrase, ())))
    ]
    picks = _varied(pool, count)
    floor = brief.budget_min
    in_range = _varied([found for found in pool if not (floor and floor.exceeds(found.product.price))], count)
    return in_range if len(in_range) >= min(count, brief.count or ENOUGH) else picks


def near_misses(index: Index, phrases: list[str], brief: Brief, today: date) -> list[tuple[Product, str]]:
    """Good matches that the brief rules out, the cheapest first, each with what it breaks."""
    rows: set[int] = set()
    for phrase in phrases:
        evidence, cosine = index.scores(phrase)
        direct = np.flatnonzero(evidence >= DIRECT)
        rows.update(direct[np.argsort(-(evidence + 0.3 * cosine)[direct], kind="stable")][:POOL])
    products = sorted((index.products[row] for row in sorted(rows)), key=lambda product: product.price.minor)
    unwanted = (*brief.rejected, *brief.given)
    misses = [
        (each, why) for each in products if each.id not in unwanted and (why := misfit(each, brief, today))
    ]
    # What the shopper could change, such as the budget or the date, comes before what they ruled out.
    firm = brief.model_copy(update={"budget_max": None, "needed_by": None})
    return sorted(misses, key=lambda miss: bool(misfit(miss[0], firm, today)))[:NEAR_MISSES]


def _varied(pool: list[Pick], count: int) -> list[Pick]:
    """Take the best candidate, again and again, marking down whatever resembles those already taken."""
    picks: list[Pick] = []
    while pool and len(picks) < count:
        best = max(pool, key=lambda candidate: candidate.merit - _sameness(candidate, picks))
        picks.append(best)
        pool = [other for other in pool if not _near_duplicates(other.product, best.product)]
    return picks


def _candidates(
    index: Index, phrase: str, brief: Brief, allowed: Callable[[Product], bool]
) -> Iterator[Pick]:
    evidence, cosine = index.scores(phrase)
    rows, rank = np.flatnonzero(evidence > 0), evidence + 0.3 * cosine
    if budget := brief.budget_max:  # a quick, generous sieve: `allowed` has the last word
        rows = rows[index.prices(budget.currency, rows) <= float(budget.amount) * 1.01 + 1]
    for row in rows[np.argsort(-rank[rows], kind="stable")][:MOST_JUDGED]:
        product = index.products[row]
        if allowed(product):
            merit = rank[row] + 0.45 * _use_of_budget(product.price, brief)
            merit += 0.12 * len({*brief.interests, brief.occasion}.intersection(product.interests) - {phrase})
            # A guitar strap is tagged "music" too, but is no use to someone who only listens.
            merit -= 0.25 * (evidence[row] in (OTHER_TAG, SIMILAR) and phrase != ANYONE)
            merit -= 0.4 * ((brief.age or 0) >= ELDERLY and "active" in product.traits)
            merit -= 0.3 * brief.is_assumed("interests", phrase)
            yield Pick(product, phrase, bool(evidence[row] >= DIRECT), float(merit))


def _offered(product: Product, phrase: str, place: int, brief: Brief) -> Pick:
    """A live source has done its own matching, so its order counts."""
    direct = stems(phrase) <= stems(" ".join((product.title, *product.interests)))
    merit = (
        (MAIN_TAG + 0.15 if direct else SIMILAR) - 0.01 * place + 0.45 * _use_of_budget(product.price, brief)
    )
    return Pick(product, phrase, direct, merit)


def _use_of_budget(price: Money, brief: Brief) -> float:
    """1 for a price that suits the budget, falling towards 0 for a trinket."""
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
    return sum(
        0.3 * (candidate.phrase == other.phrase)
        + 0.06 * (candidate.product.category == other.product.category)
        for other in picks
    )


def _near_duplicates(one: Product, other: Product) -> bool:
    mine, theirs = stems(one.title), stems(other.title)
    return len(mine & theirs) >= 0.5 * len(mine | theirs)
