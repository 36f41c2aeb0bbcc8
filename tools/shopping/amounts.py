"""Which sums of money in a text were given by a tool or the shopper, or follow from those by arithmetic."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import combinations

from data.money import DEFAULT_CURRENCY, Money
from data.numerals import Number, numbers
from data.text import SENTENCE, mentions, word_list
from data.vocabulary import load
from tools.shopping.state import Shopping

FEW = range(2, 13)  # of items, or of people who share a cost
CENT = Decimal("0.01")
Sum = tuple[Decimal, str]


def invented_amounts(text: str, shopping: Shopping) -> list[Number]:
    if not (quoted := [number for number in numbers(text) if number.currency]):
        return []
    known = _sums(_known(shopping), shopping)
    if not (doubtful := [number for number in quoted if _sum(number) not in known]):
        return []
    given = [
        n
        for words in (*(said.text for said in shopping.said), *shopping.other_results)
        for n in numbers(words)
    ]
    given += [number for result in shopping.read for number in numbers(result) if number.currency]
    known |= {_sum(number) for number in given if number.currency}
    bare = {number.value for number in given if not number.currency}
    doubtful = [number for number in doubtful if _sum(number) not in known and number.value not in bare]
    for _ in range(2):  # an amount that was worked out may be worked on
        near, far = _arithmetic({_sum(number) for number in quoted if number not in doubtful}, shopping)
        doubtful = [number for number in doubtful if not _follows(number, text, known | near, far, shopping)]
    return doubtful


def _follows(number: Number, text: str, near: set[Sum], far: set[Sum], shopping: Shopping) -> bool:
    """Many amounts can be reached by some sum, so the words around one must allow for it too."""
    value, sign = _sum(number)
    sentence = next(each for each in SENTENCE.finditer(text) if each.end() > number.start)
    words, lead = sentence[0], " ".join(re.findall(r"[^\W\d]+", text[sentence.start() : number.start])[-2:])
    is_sum = _has(words, "arithmetic")
    reachable = near | far if is_sum else near
    if _has(lead, "roughly") and any(its == sign and abs(each - value) < 1 for each, its in reachable):
        return True
    is_supposed = value % 5 == 0 and bool(re.search("[?？]", words) or _has(words, "supposing"))
    if is_supposed and _has(words, "budget"):
        return True  # "Could you stretch to $60?"
    if _has(words, "fees") or (_has(lead, "price") and not is_sum):
        return False  # a fee, or something's price, is never worked out
    return (value, sign) in reachable or (is_supposed and not shopping.seen)


def _arithmetic(quoted: set[Sum], shopping: Shopping) -> tuple[set[Sum], set[Sum]]:
    """From the amounts under discussion: totals and what is left; then differences, multiples and shares."""
    found, orders = shopping.found, [shopping.order, *(draft.order for draft in shopping.drafts[-3:])]
    on_show = [*(card.product.price for card in shopping.cards), *(order.total for order in orders if order)]
    just_found = [*found.prices.values(), *found.near_misses] if found else []
    discussed = [each for money in on_show for each in _sums([money], shopping)]  # two may cost the same
    discussed += quoted.difference(discussed)
    groups = [discussed, [*_sums(just_found, shopping)], [*_sums(_budgets(shopping), shopping)]]
    near: set[Sum] = set()
    far: set[Sum] = set()
    for sign in {sign for group in groups for _, sign in group}:
        prices, others, budgets = (
            sorted(value for value, its in group if its == sign)[:12] for group in groups
        )
        sizes = (
            2,
            3,
            len(shopping.cards) - 1 if shopping.cards[3:] else 2,
            len(shopping.cards) or 1,
            len(prices) or 1,
        )
        totals = [sum(some, Decimal(0)) for size in sizes for some in combinations(prices, size)]
        usual = [*totals, *(abs(budget - spent) for budget in budgets for spent in (*prices, *others))]
        totals += [price * count for price in prices for count in FEW]
        rest = [*totals, *(abs(a - b) for a, b in combinations(prices, 2))]
        rest += [a + b for a, b in combinations(others, 2)]
        rest += [abs(budget - total) for budget in budgets for total in totals]
        rest += [round(whole / count, 2) for whole in (*prices, *budgets) for count in FEW]
        shares = (round(total / count, 2) for total in totals for count in FEW)
        rest += [share for share in shares if share % 1]  # whole shares of every total would be any number
        near |= {(value, sign) for value in usual}
        # A converted price is rounded, so a sum of them may be a cent out.
        far |= {(value + slip, sign) for value in (*usual, *rest) for slip in (-CENT, 0, CENT)}
    return near, far


def _has(text: str, kind: str) -> bool:
    """Chinese and Japanese put no spaces around a word."""
    cues = word_list("claims")[kind]
    return mentions(text, cues) or any(cue in text for cue in cues if cue[0] > "\u3000")


def _budgets(shopping: Shopping) -> list[Money]:
    plan = shopping.plan
    shares = (plan.total, *(part.share for part in plan.parts)) if plan else ()
    return [each for each in (shopping.brief.budget_max, shopping.brief.budget_min, *shares) if each]


def _known(shopping: Shopping) -> Iterator[Money]:
    yield from (*shopping.seen.values(), *shopping.near_misses, *_budgets(shopping))
    for brief in (*shopping.briefs.values(), *([shopping.before.brief] if shopping.before else [])):
        yield from filter(None, (brief.budget_min, brief.budget_max))
    for order in filter(None, (shopping.order, *(draft.order for draft in shopping.drafts))):
        yield from (
            order.total,
            *(money for line in order.lines for money in (line.product.price, line.subtotal)),
        )


def _sums(amounts: Iterable[Money], shopping: Shopping) -> set[Sum]:
    """Tools also give prices in the shopper's currency, and the budget in the catalog's."""
    wanted = {DEFAULT_CURRENCY, (shopping.plan or shopping.brief).currency or DEFAULT_CURRENCY}
    converted = (
        money.to(code) for money in amounts for code in {money.currency, *wanted} if money.converts_to(code)
    )
    return {(money.amount, sign_of(money.currency)) for money in converted}


def _sum(number: Number) -> Sum:
    return number.value, sign_of(number.currency or DEFAULT_CURRENCY)


def sign_of(currency: str) -> str:
    """A bare "$" reads as USD, also where the shopper's dollars are Canadian. So with "¥"."""
    return (
        "USD" if currency in load("currencies")["shared"]["$"] else "JPY" if currency == "CNY" else currency
    )
