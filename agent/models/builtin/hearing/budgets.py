"""A budget that has to be worked out: doubled, topped up, shared, or in another currency."""

import re
from decimal import Decimal

from agent.models.builtin.hearing.wishes import Heard
from agent.models.builtin.reader import numbers
from agent.models.builtin.reader.budget import Amount
from agent.models.builtin.reader.group import is_each
from agent.models.builtin.reader.message import Message
from agent.models.builtin.scene import Json, Scene
from data.text import mentions, word_list


def worked_out(scene: Scene, heard: Heard, is_new_person: bool) -> Json:
    old, wish = scene.brief.budget_max, heard.last("budget")
    said = numbers(scene.said)
    if old and is_new_person and mentions(scene.said, word_list("pointing")["same_budget"]):
        return (
            {}
            if any(n.currency for n in said)
            else {"budget_max": float(old.amount), "currency": old.currency}
        )
    if not wish:
        return {}
    figures = numbers(wish.text) or said
    amount = max(figures, key=lambda number: (bool(number.currency), number.value), default=None)
    if (
        wish.detail == "each" and amount and not amount.currency and amount.value < 8 and old
    ):  # "two more, the same each"
        return {
            "budget_max": float(
                old.amount * (amount.value + mentions(wish.text, word_list("pointing")["others"]))
            )
        }
    figure, now = amount.value if amount else Decimal(0), old.amount if old else Decimal(0)
    each = amount and is_each(Message(wish.text), Amount(None, figure, None, amount.start, amount.end))
    givers = next(
        (number.value for number in reversed(said) if 1 < number.value < 100 and number.value != figure), 2
    )
    step = now * figure / 100 if "%" in wish.text else figure * (givers if each else 1)
    sums = {
        "plus": now + step,
        "minus": now - step,
        "double": now * 2,
        "half": now / 2,
        "each": figure * givers,
    }
    sums |= {"set": sums["each"]} if each else {}
    if any(
        n.value == givers and mentions(scene.said[n.end : n.end + 8], word_list("pointing")["others"])
        for n in said
    ):
        sums["each"] = now + figure * givers  # "two more people, 15 each"
    if (total := sums.get(wish.detail, 0)) > 0 and (old or wish.detail == "each"):
        return {"budget_max": float(total), "currency": (amount and amount.currency) or scene.brief.currency}
    if wish.detail == "none":
        return {}
    # "In Canadian dollars" is read as "1 Canadian dollars" would be.
    rests = (wish.text[word.start() :] for word in re.finditer(r"\b[^\W\d]{3,}|[$£€]", wish.text))
    named = (code for rest in rests if (code := numbers(f"1 {rest}")[0].currency))
    denies_first = mentions(wish.text.split(",")[0][:6], word_list("pointing")["not_a_count"])
    codes = [] if figures else list(named)
    return {"currency": codes[-1 if denies_first else 0]} if codes else {}
