"""Checkout back ends. None of them takes a payment."""

from typing import Protocol

from tools.order import Draft, Order


class Checkout(Protocol):
    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        """Called again with the same key, this returns the same draft and makes no other."""
