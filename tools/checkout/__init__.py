"""Checkout back ends. None of them takes a payment."""

from typing import Protocol

from data.errors import Problem
from tools.checkout.order import Draft, Order, Quote


class Declined(Exception):
    """The back end said no, and made nothing."""


class Unknown(Problem):
    """The back end may have acted. The approval stays open, to be tried again with the same key."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"{why}, so it is unknown whether a draft was made. "
            "Your approval is saved, and trying again cannot make a second draft."
        )


class Requoted(Exception):
    """The merchant's total is not the approved one."""

    def __init__(self, approved: Order, quote: Quote) -> None:
        warning = f"The merchant's total, with any tax, shipping and discounts, is {quote.total} and not {approved.total}."
        self.order = approved.model_copy(update={"quote": quote, "warnings": (warning,)})


class Checkout(Protocol):
    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        """Called again with the same key, this returns the same draft and makes no other."""
