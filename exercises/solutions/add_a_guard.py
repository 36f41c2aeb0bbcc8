"""Exercise 2, solved."""

from dataclasses import replace
from typing import Any

from data.money import Money
from tools.checkout.order import Order
from tools.contract import Proposal, Refusal, Result, Tool

CHECK = "The order is under the cap"


def capped(tool: Tool[Any], cap: Money) -> Tool[Any]:
    def run(arguments: object, context: object) -> Result | Proposal:
        outcome = tool.run(arguments, context)
        if isinstance(outcome, Order) and outcome.total.exceeds(cap):
            raise Refusal(f"That comes to {outcome.total}, and the cap is {cap}. Order less.", CHECK)
        return outcome

    return replace(tool, run=run, checks=(*tool.checks, CHECK))
