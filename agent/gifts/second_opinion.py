"""What the planner's reader finds in the shopper's messages that the brief lacks or contradicts.

It only adds a line, to a tool's result or to the approval card. It never writes, refuses or reroutes.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from agent.models.builtin.noting import merged, reading_of
from data.money import DEFAULT_CURRENCY, Money
from data.text import stems
from tools.checkout.order import Order
from tools.contract import Result, Tool, as_json
from tools.shopping.amounts import sign_of
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.effects import BriefUpdated
from tools.shopping.fit import rules_out
from tools.shopping.state import Shopping


def with_second_opinion(tool: Tool[Any]) -> Tool[Any]:
    return replace(
        tool,
        run=lambda arguments, context: _annotated(tool.run(arguments, context), context),
        recheck=lambda order, context: _annotated(tool.recheck(order, context), context),
    )


def overlooked(shopping: Shopping) -> Brief:
    """Since this person came up, or the shopper last edited their brief."""
    start, plan = max(shopping.begun, shopping.edited), shopping.plan
    brief = Brief(budget_max=plan.total) if plan else shopping.brief
    readings = [reading_of(said) for said in shopping.said[start:]]

    def worked_out(name: str) -> bool:
        """Rules do no arithmetic, so they cannot judge a figure derived from the words that they read."""
        later = readings[max(0, shopping.set_at.get((brief.who, name), 0) - start) :]
        return brief.origins.get(name) == "derived" and not any(getattr(each, name) for each in later)

    heard, held, budget = merged(readings), brief.budget_max, None
    currency = heard.currency or brief.currency or DEFAULT_CURRENCY
    agrees = held and (held.amount, sign_of(held.currency)) == (heard.budget_max, sign_of(currency))
    if heard.budget_max and not (agrees or worked_out("budget_max")):
        budget = Money.of(heard.budget_max, currency)
    if plan:
        return Brief(budget_max=budget)
    figures = (brief.age, *(money.amount for money in (brief.budget_min, held) if money))
    age = None if heard.age in figures or worked_out("age") else heard.age
    avoid = [entry for entry in dict.fromkeys(heard.avoid) if not stems(entry) & stems(" ".join(brief.avoid))]
    return Brief(budget_max=budget, age=age, avoid=tuple(avoid))


def _annotated(outcome: Any, context: Context) -> Any:
    if not context.by_llm:  # the built-in planner has weighed the reader's opinion already
        return outcome
    if isinstance(outcome, Order):
        warnings = _warnings(outcome, overlooked(context.shopping))
        return outcome.model_copy(update={"warnings": (*outcome.warnings, *warnings)})
    missed = overlooked(context.shopping.after(outcome.effect)) if isinstance(outcome, Result) else Brief()
    if missed == Brief():
        return outcome
    line = f"The shopper's messages seem to say: {missed.in_words()}. The brief does not."
    flag = f"Second opinion: {missed.in_words()} may be missing. " * isinstance(outcome.effect, BriefUpdated)
    text = as_json(json.loads(outcome.text) | {"second_opinion": line})
    return outcome.model_copy(update={"text": text, "note": flag + outcome.note})


def _warnings(order: Order, missed: Brief) -> Iterator[str]:
    budget = missed.budget_max
    if budget and order.total.converts_to(budget.currency) and order.total.exceeds(budget):
        yield f"You seem to have said a budget of {budget}, and the total is over it."
    if missed.age is not None:
        yield f"You seem to have said that they are {missed.age}, and this order was not checked against that age."
    for line in order.lines:
        if entries := [entry for entry in missed.avoid if rules_out(entry, line.product)]:
            yield f"You seem to have ruled out {', '.join(entries)}, which rules out {line.product.title}."
