"""Exercise 2: add a guard.

A tired shopper may approve anything. Wrap the checkout tool so that an order over a cap never reaches them.
Refuse it under the check's name, so that the model is told why and the Guards view shows it.
"""

from typing import Any

from data.money import Money
from tools.contract import Tool

CHECK = "The order is under the cap"


def capped(tool: Tool[Any], cap: Money) -> Tool[Any]:
    """Your turn: `tool.run` gives an Order with a `total`. `dataclasses.replace` gives a changed tool."""
    return tool
