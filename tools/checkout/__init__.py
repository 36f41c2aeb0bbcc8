"""Checkout back ends. None of them takes a payment."""

from typing import Protocol

from tools.checkout.order import Draft, Order, Quote
from tools.contract import Refusal
from tools.contract import Unknown as Unknown


class Declined(Refusal):
    """The back end said no, and made nothing."""


class Requoted(Exception):
    """The merchant's total is not the approved one."""

    def __init__(self, approved: Order, quote: Quote) -> None:
        warning = f"The merchant's total, with any tax, shipping and discounts, is {quote.total} and not {approved.total}."
        self.order = approved.model_copy(update={"quote": quote, "warnings": (warning,)})


class Checkout(Protocol):
    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        """Called again with the same key, this returns the same draft and makes no other."""
