"""What the shopper will spend, as against what something cost."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from agent.models.builtin.reader.message import Message
from data.numerals import Number

SIGN_BEFORE = re.compile(r"(?:\b[a-z]{1,2}\$|[$£€¥₹]|\b(?:usd|eur|gbp|cad|aud|chf)) ?$")
JOIN = re.compile(r"(?: ?(?:[$£€]|[a-z]{3,7}))?(?: ?[-~/]+ ?| (?:(?:up )?to|a|or|ou|and|et) )")
MINUS = re.compile(r"(?:(?:^|[a-z:] |[$£€])-|\bminus |\bnegative )[$£€]?$")


@dataclass(frozen=True)
class Budget:
    low: Decimal | None = None
    high: Decimal | None = None
    currency: str | None = None


@dataclass(frozen=True)
class Amount:
    """One number, or a range."""

    low: Decimal | None
    value: Decimal
    currency: str | None
    start: int  # with its sign
    end: int


def read_budget(message: Message, taken: set[Number], asked: bool) -> Budget:
    """The most plainly stated amount; of equals, the last."""
    low = high = currency = None
    best = 1
    for amount in amounts(message, taken):
        sure = sureness(message, amount, asked)
        is_floor = sure > 0 and amount.low is None and _is_floor(message, amount)
        if is_floor:
            low, currency = amount.value, currency or amount.currency
            high = None if message.before(amount.start, "correction") else high
        elif sure >= best:
            low = amount.low or (low if high is None else None)
            best, high, currency = sure, amount.value, amount.currency or currency
    return Budget(None if low and high and low >= high else low, high, currency)


def amounts(message: Message, taken: set[Number]) -> Iterator[Amount]:
    text = message.text
    pending = None
    for number in message.numbers:
        sign = SIGN_BEFORE.search(text, max(pending.end if pending else 0, number.start - 4), number.start)
        start = sign.start() if sign else number.start
        if pending and JOIN.fullmatch(text, pending.end, start):
            if pending.currency and number.currency and pending.currency != number.currency:
                continue  # "£30/$40" is one amount, converted
            if pending.value < number.value:
                currency = number.currency or pending.currency
                pending = Amount(pending.value, number.value, currency, pending.start, number.end)
                continue
        if pending:
            yield pending
        negative = MINUS.search(text, max(0, start - 9), number.start)
        usable = number not in taken and number.value > 0 and not negative
        pending = Amount(None, number.value, number.currency, start, number.end) if usable else None
    if pending:
        yield pending


def sureness(message: Message, amount: Amount, asked: bool) -> int:
    """0 for an amount that is no budget; more the more plainly it is one."""
    start, end = amount.start, amount.end
    stated = message.before(start, "budget_lead") or message.after(end, "budget_tail")
    if message.before(start, "not_amount") or message.after(end, "price_tail"):
        return 0
    if not amount.currency and (
        any(message.after(end, name) for name in ("unit", "age_unit", "years_old", "ordinal", "decade"))
        or message.after(start, "pronoun")
        or message.before(start, "my_age")
    ):
        return 0
    if message.before(start, "correction"):
        return 3 if amount.currency or amount.value >= 8 else 0  # "make it two" is a quantity
    if message.before(start, "price_lead"):
        return 0
    if stated or message.before(start, "at_most") or message.before(start, "at_least"):
        return 3 if amount.currency or asked or amount.value >= 5 else 0
    if amount.currency:
        return 2
    loose = message.before(start, "roughly") or amount.low is not None or message.before(start, "opening")
    return int(asked or (loose and message.after(end, "pause") and amount.value >= 10 and start > 0))


def _is_floor(message: Message, amount: Amount) -> bool:
    if message.before(amount.start, "not_under"):
        return True
    if message.before(amount.start, "at_most"):  # "no more than" ends like "more than"
        return False
    return message.before(amount.start, "at_least") or message.after(amount.end, "or_more")
