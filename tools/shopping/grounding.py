"""Checks what a model says: its amounts must follow from known ones, and it must claim no order."""

import re
from collections.abc import Iterator
from functools import cache

from data.numerals import numbers
from data.text import SENTENCE, plain, stems, word_list
from tools.contract import Refusal
from tools.shopping.amounts import invented_amounts as invented_amounts
from tools.shopping.state import Shopping

NOT_SHOWN = "Not shown:"


def correction(text: str, shopping: Shopping) -> str | None:
    """What to tell a model whose words cannot be shown."""
    if invented := invented_amounts(text, shopping):
        quoted = ", ".join(dict.fromkeys(text[number.start : number.end] for number in invented))
        return (
            f"{NOT_SHOWN} {quoted} came from neither a tool nor the shopper. Use only their amounts, or none."
        )
    if next(_false_claims(text, shopping), None) is not None:
        return f"{NOT_SHOWN} no such order exists. Only the Approve button makes a draft, and nothing is ever paid here."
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
            is_on_the_list = any(stems(each) <= stems(words) for each in shopping.bought) and not _pattern(
                "by_us"
            ).search(words)
            if not (is_conditional or is_on_the_list or any(title & stems(words) for title in titles)):
                yield sentence.start()


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(word_list('claims')[name].splitlines())})(?![a-z])")
