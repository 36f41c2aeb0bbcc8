"""Checks that what a model writes down or quotes really came from the shopper or a tool."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from data.money import DEFAULT_CURRENCY, Money
from data.text import stems
from tools.checkout.order import MAX_QUANTITY
from tools.contract import Refusal
from tools.reader import Number, numbers
from tools.shopping.state import Said, Shopping

VAGUE_AGE = 5  # "in her fifties" supports 50 to 60


def budgets_said(shopping: Shopping) -> dict[Decimal, str | None]:
    """Each amount that the shopper gave as money, and its currency if they named one."""
    amounts: dict[Decimal, str | None] = {}
    for said in shopping.said:
        reading = said.reading
        amounts |= {n.value: n.currency for n in said.numbers if n.currency or _unread(said)}
        amounts |= {value: reading.currency for value in (reading.budget_min, reading.budget_max) if value}
    return amounts


def age_was_said(age: int, shopping: Shopping) -> bool:
    for said in shopping.said:
        written = {number.value for number in said.numbers if not number.currency}
        if (read := said.reading.age) is not None:
            if abs(age - read) <= (0 if read in written else VAGUE_AGE):
                return True
        elif _unread(said) and age in written:
            return True
    return False


def was_mentioned(phrase: str, shopping: Shopping) -> bool:
    words = stems(phrase)
    return any(
        words & stems(" ".join((said.text, *said.reading.interests, *said.reading.avoid)))
        for said in reversed(shopping.said)
    )


def invented_amounts(text: str, shopping: Shopping) -> list[Number]:
    """The sums of money in the text that neither a tool nor the shopper gave, and that total no such sums."""
    quoted = [number for number in numbers(text) if number.currency]
    if not quoted:
        return []
    given = [Money.of(n.value, n.currency or DEFAULT_CURRENCY) for n in quoted]
    known = set(_known_amounts(shopping))
    bare = {value for value, currency in budgets_said(shopping).items() if not currency}
    on_show = [card.product.price for card in shopping.cards]
    just_found = list(shopping.found.prices.values()) if shopping.found else []
    known |= {
        *_totals([money for money in given if money in known][:8], up_to=8),
        *_totals(on_show, up_to=len(on_show)),
        *_totals(just_found, up_to=3),
    }
    return [
        number
        for number, money in zip(quoted, given, strict=True)
        if number.value not in bare and not any(_same(money, other, shopping) for other in known)
    ]


def correction(text: str, shopping: Shopping) -> str | None:
    """What to tell a model whose words quote an invented amount."""
    if not (invented := invented_amounts(text, shopping)):
        return None
    quoted = ", ".join(dict.fromkeys(text[number.start : number.end] for number in invented))
    return f"Not shown: {quoted} came from neither a tool nor the shopper. Use only their amounts, or none."


def refuse_invented_amounts(text: str, shopping: Shopping) -> None:
    if why := correction(text, shopping):
        raise Refusal(why, "amounts")


def safe_so_far(partial: str, shopping: Shopping) -> str:
    """As much of a text that is still streaming as can be shown."""
    cuts = [number.start for number in invented_amounts(partial, shopping)]
    # A number at the very end may yet grow, or turn out to be followed by "dollars".
    cuts += [number.start for number in numbers(partial) if len(partial[number.end :].split()) < 2]
    return partial[: min(cuts, default=len(partial))].rstrip("$£€¥")


def _unread(said: Said) -> bool:
    """In a language that the reader does not know, any number may be the age or the budget."""
    reading = said.reading
    return not (reading.language or reading.age or reading.budget_max or reading.relationship)


def _known_amounts(shopping: Shopping) -> Iterator[Money]:
    yield from shopping.seen.values()
    for value, currency in budgets_said(shopping).items():
        yield Money.of(value, currency or DEFAULT_CURRENCY)
    for brief in (shopping.brief, *shopping.briefs.values()):
        yield from (budget for budget in (brief.budget_min, brief.budget_max) if budget)
    if plan := shopping.plan:
        yield from filter(None, (plan.total, *(part.share for part in plan.parts)))
    for draft in shopping.drafts:
        yield from (draft.order.total, *(line.product.price for line in draft.order.lines))


def _totals(prices: list[Money], up_to: int) -> Iterator[Money]:
    for price in prices:
        yield from (price.times(quantity) for quantity in range(2, MAX_QUANTITY // 4 + 1))
    for size in range(2, up_to + 1):
        for group in combinations(prices, size):
            if len({price.currency for price in group}) == 1:
                yield Money(minor=sum(price.minor for price in group), currency=group[0].currency)


def _same(quoted: Money, known: Money, shopping: Shopping) -> bool:
    if quoted.amount == known.amount and _sign(quoted) == _sign(known):
        return True
    # Tools also give prices converted to the shopper's currency, and the budget to the catalog's.
    pair = {quoted.currency, known.currency}
    return (
        len(pair) == 2
        and pair == {shopping.brief.currency, DEFAULT_CURRENCY}
        and known.to(quoted.currency) == quoted
    )


def _sign(money: Money) -> str:
    """A bare "$" reads as USD, also where the shopper's dollars are Canadian."""
    return "$" if money.currency in ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN") else money.currency
