"""The recipient's age, as against the shopper's, the dog's or the length of a marriage."""

import re

from agent.models.builtin.reader.message import Mention, Message
from data.numerals import RANGE, Number

OLDEST = 115
NEARBY = 22  # characters within which "no wait, 61" corrects the number before


def read_age(
    message: Message, recipient: Mention | None, asked: str | None
) -> tuple[int | None, set[Number]]:
    """The age, and the numbers that are ages and so cannot be the budget."""
    for_self = recipient is not None and recipient.name == "self"
    ages: dict[Number, int] = {}  # how sure each is
    previous = None
    for number in message.numbers:
        if not number.currency and 0 <= number.value <= OLDEST:
            if previous and previous in ages and _corrects(message, previous, number):
                ages[number] = ages[previous] + 1
            elif (for_self or not _is_someone_elses(message, number)) and (
                sureness := _sureness(message, number, recipient, asked)
            ):
                ages[number] = sureness
        previous = number
    if ages:
        best = max(ages, key=ages.__getitem__)
        return _years(message, best), {number for number in ages if ages[number] > 1 or number == best}
    stages = [
        each
        for each in message.mentions("ages")
        if not (message.before(each.start, "bystander") or message.after(each.end, "counted_from"))
    ]
    return (int(stages[0].name) if stages else None), set()


def _corrects(message: Message, previous: Number, number: Number) -> bool:
    return (
        number.start - previous.end < NEARBY
        and message.before(number.start, "correction")
        and not message.after(number.end, "unit")
    )


def _is_someone_elses(message: Message, number: Number) -> bool:
    return message.before(number.start, "my_age") or message.after(number.end, "their_age")


def _sureness(message: Message, number: Number, recipient: Mention | None, asked: str | None) -> int:
    """0 for a number that is no age; more the more plainly it is the recipient's."""
    start, end = number.start, number.end
    if message.before(start, "not_age") or message.after(end, "lasting") or _is_a_day(message, number):
        return 0
    if re.search(r"[a-z]{2}$", message.text[:start]) and not message.before(start, "age_lead"):  # "CE2"
        return 0
    beside = recipient is not None and (0 <= start - recipient.end <= 10 or 0 <= recipient.start - end <= 12)
    restated = 3 * message.before(start, "restated_age")
    if message.after(end, "years_old"):
        return 2 + beside + restated
    led = message.before(start, "age_lead")
    if message.after(end, "age_unit") and (led or beside or asked == "age" or start == 0):
        return 2 + beside + restated
    if message.after(end, "unit") or message.before(start, "not_amount") or message.after(start, "pronoun"):
        return 0
    if message.after(end, "ordinal"):
        return 2 * message.before(start, "their") if number.value >= 13 else 0
    if led or restated or _is_decade(message, number):
        return 2 + beside + restated
    if message.before(start, "budget_lead") or message.after(end, "budget_tail"):
        return 0
    if asked != "age" and _is_in_a_range(message, number):  # "for my boss, 35-70"
        return 0
    if asked == "age" or (recipient and start == recipient.end + 1):
        return 1
    # "Mum, 50, £50": a number standing alone, with someone it could belong to
    alone = message.after(end, "pause") and (message.before(start, "opening") or beside)
    priced = any(
        other != number and not message.after(other.end, "unit") for other in message.numbers
    )  # the budget?
    is_last = not beside and not re.search(r"\w{4}", message.text[end:])  # "Dad, grilling, 60"
    if not priced and (
        asked == "budget" or message.before(start, "roughly") or (is_last and number.value >= 15)
    ):
        return 0
    return int(alone and (recipient is not None or any(other.currency for other in message.numbers)))


def _is_a_day(message: Message, number: Number) -> bool:
    """As in "June 5" and "the 5th of June"; but "turns 5 in June" is an age."""
    gaps = (
        gap
        for month in message.mentions("months")
        for gap in (message.text[month.end : number.start], message.text[number.end : month.start])
    )
    is_beside = any(re.fullmatch(r"\.? (?:the )?|(?:st|nd|rd|th|er)? (?:of )?", gap) for gap in gaps)
    return is_beside and number.value <= 31


def _is_in_a_range(message: Message, number: Number) -> bool:
    """The only numbers in the message, and too far apart for a guess at an age."""
    if len(message.numbers) != 2 or number.value < 10:
        return False
    low, high = message.numbers
    is_between = message.text.endswith(("between ", "entre "), 0, low.start)
    return high.value >= low.value + 10 and (
        is_between or bool(RANGE.fullmatch(message.text[low.end : high.start]))
    )


def _is_decade(message: Message, number: Number) -> bool:
    """Like "in her 50s", "mid thirties" and "la trentaine"; not "80s music"."""
    ends_so = message.text[: number.end].endswith(("ies", "aine")) or message.after(number.end, "decade")
    return ends_so and (
        message.before(number.start, "decade_lead") or message.before(number.start, "opening")
    )


def _years(message: Message, number: Number) -> int:
    age = int(number.value)
    if message.after(number.end, "months"):
        return age // 12
    if message.after(number.end, "weeks"):
        return 0
    if age % 10 == 0 and _is_decade(message, number):
        early, late = (message.before(number.start, part) for part in ("early", "late"))
        return age + (2 if early else 8 if late else 5)
    return age
