"""Checks what a model says: its amounts must follow from known ones, and it must claim no order."""

import re
from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from itertools import combinations

from data.money import DEFAULT_CURRENCY, Money
from data.numerals import Number, numbers
from data.text import mentions, plain, stems, word_list
from data.vocabulary import load
from tools.contract import Refusal
from tools.shopping.state import Shopping

SENTENCE = re.compile(r"(?:[^.!?\n。！？]|\.(?=\S))+[.!?\n。！？]*")
FEW = range(2, 11)  # of items, or of people who share a cost
Sum = tuple[Decimal, str]


def correction(text: str, shopping: Shopping) -> str | None:
    """What to tell a model whose words cannot be shown."""
    if invented := invented_amounts(text, shopping):
        quoted = ", ".join(dict.fromkeys(text[number.start : number.end] for number in invented))
        return (
            f"Not shown: {quoted} came from neither a tool nor the shopper. Use only their amounts, or none."
        )
    if next(_false_claims(text, shopping), None) is not None:
        return "Not shown: no such order exists. Only the Approve button makes a draft, and nothing is ever paid here."
    return None


def refuse_untrue(text: str, shopping: Shopping) -> None:
    if why := correction(text, shopping):
        raise Refusal(why, "amounts")


def safe_so_far(partial: str, shopping: Shopping) -> str:
    """As much of a text that is still streaming as can be shown."""
    cuts = [
        *(number.start for number in invented_amounts(partial, shopping)),
        *_false_claims(partial, shopping),
    ]
    # A number at the very end may yet grow, or turn out to be followed by "dollars".
    cuts += [number.start for number in numbers(partial) if len(partial[number.end :].split()) < 2]
    return partial[: min(cuts, default=len(partial))].rstrip("$£€¥")


def invented_amounts(text: str, shopping: Shopping) -> list[Number]:
    """The sums of money in the text that nobody gave, and that simple arithmetic does not lead to."""
    if not (quoted := [number for number in numbers(text) if number.currency]):
        return []
    said = [number for each in shopping.said for number in numbers(each.text)]
    given = [*said, *(number for result in shopping.other_results for number in numbers(result))]
    known = _sums(_known(shopping), shopping) | {_sum(number) for number in given if number.currency}
    bare = {number.value for number in given if not number.currency}
    if not (doubtful := [n for n in quoted if _sum(n) not in known and n.value not in bare]):
        return []
    read = {_sum(number) for result in shopping.read for number in numbers(result) if number.currency}
    doubtful = [
        number for number in doubtful if _sum(number) not in read
    ]  # a product's text may hold amounts
    worked_out = _arithmetic({_sum(number) for number in quoted if number not in doubtful}, shopping)
    rounded = {(value.quantize(Decimal(1), ROUND_HALF_UP), sign) for value, sign in known | worked_out}
    cues = word_list("claims")

    def follows(number: Number) -> bool:
        sentence = next(each for each in SENTENCE.finditer(text) if each.end() > number.start)
        lead, words = (
            " ".join(re.findall(r"[^\W\d]+", text[sentence.start() : number.start])[-2:]),
            sentence[0],
        )
        if mentions(lead, cues["roughly"]) and _sum(number) in rounded:
            return True
        is_supposed = number.value % 5 == 0 and bool(
            re.search("[?？]", words) or mentions(words, cues["supposing"])
        )
        if is_supposed and mentions(words, cues["budget"]):
            return True  # "Could you stretch to $60?"
        if mentions(lead, cues["price"]) and not mentions(words, cues["arithmetic"]):
            return False  # given as something's price, which is never worked out
        return _sum(number) in worked_out or (is_supposed and not shopping.seen)

    return [number for number in doubtful if not follows(number)]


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


def _arithmetic(quoted: set[Sum], shopping: Shopping) -> set[Sum]:
    """Totals, multiples, shares, differences and what is left, of the amounts under discussion."""
    found, orders = shopping.found, [shopping.order, *(draft.order for draft in shopping.drafts[-3:])]
    on_show = _sums(
        [*(card.product.price for card in shopping.cards), *(o.total for o in orders if o)], shopping
    )
    just_found = _sums([*found.prices.values(), *found.near_misses] if found else [], shopping)
    results: set[Sum] = set()
    for sign in {sign for _, sign in quoted | on_show | just_found | _sums(_budgets(shopping), shopping)}:
        prices, others, budgets = (
            sorted(value for value, its_sign in sums if its_sign == sign)
            for sums in (quoted | on_show, just_found, _sums(_budgets(shopping), shopping))
        )
        totals = [
            sum(group) for size in (2, 3, len(prices)) for group in combinations(prices[:12], size) if group
        ]
        totals += [price * count for price in prices for count in FEW]
        values = [*totals, *(abs(one - other) for one, other in combinations(prices, 2))]
        values += [abs(budget - spent) for budget in budgets for spent in (*prices, *others, *totals)]
        values += [round(whole / count, 2) for whole in (*prices, *budgets) for count in FEW]
        results |= {(Decimal(value), sign) for value in values}
    return results


def _sums(amounts: Iterable[Money], shopping: Shopping) -> set[Sum]:
    """Tools also give prices in the shopper's currency, and the budget in the catalog's."""
    wanted = {DEFAULT_CURRENCY, (shopping.plan or shopping.brief).currency or DEFAULT_CURRENCY}
    converted = (
        money.to(code) for money in amounts for code in {money.currency, *wanted} if money.converts_to(code)
    )
    return {(money.amount, _sign(money.currency)) for money in converted}


def _sum(number: Number) -> Sum:
    return number.value, _sign(number.currency or DEFAULT_CURRENCY)


def _sign(currency: str) -> str:
    """A bare "$" reads as USD, also where the shopper's dollars are Canadian. So with "¥"."""
    return "USD" if currency in load("currencies")["dollars"] else "JPY" if currency == "CNY" else currency


def _false_claims(text: str, shopping: Shopping) -> Iterator[int]:
    """Where each sentence begins that tells of an order for which there is no draft."""
    drafted = [draft.order for draft in shopping.drafts]
    if drafted and shopping.order and shopping.order.lines == drafted[-1].lines:
        return
    for sentence in SENTENCE.finditer(text):
        words = plain(sentence[0])
        claim = _pattern("ordered").search(words)
        if claim and not _pattern("unless").search(re.split("[,;:—，]", words[: claim.end()])[-1]):
            is_conditional = _pattern("conditional").search(words)
            titles = (stems(line.product.title) for order in drafted for line in order.lines)
            if not (is_conditional or any(title & stems(words) for title in titles)):
                yield sentence.start()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(word_list('claims')[name].splitlines())})(?![a-z])")
