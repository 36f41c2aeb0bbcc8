"""What Stripe and ACP share: one approval opens one session at the merchant, however often it is tried."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from data.catalog.product import LIVE
from data.database import Database
from data.links import web_link
from data.money import Money
from data.phrases import phrase
from data.tables import CheckoutRequestRow, DraftRow
from tools.checkout import Declined, Requoted, Unknown
from tools.checkout.local import MOVED, LocalCheckout
from tools.checkout.order import Draft, Order, Quote

Json = dict[str, Any]
KEY_LIFE = 23 * 3600  # a merchant may forget a key after a day, and would then open a second session


class KeyRefused(Declined):
    """Says nothing of what an earlier try did."""


@dataclass(frozen=True)
class Session:
    id: str
    total: Money
    url: str | None


class Merchant(Protocol):
    name: str
    destination: str  # changes with the address or the account
    notice: str  # its key in the message catalogs

    def request(self, order: Order) -> Json: ...

    def open(self, key: str, request: Json) -> Session: ...

    def fetch(self, session_id: str) -> Session: ...


class SessionCheckout:
    def __init__(
        self, database: Database, merchant: Merchant, way_back: Callable[[str], Json] = lambda _: {}
    ) -> None:
        """`way_back` adds to a request whatever leads to its conversation."""
        self._way_back = way_back
        self._database = database
        self._merchant = merchant

    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        if all(line.product.source == LIVE for line in order.lines):  # paid for at their own sellers
            return LocalCheckout(self._database).create(key, order, conversation_id)
        if any(line.product.source == LIVE for line in order.lines):
            raise Declined(phrase("mixed_checkouts", order.language))
        with self._database.read() as reading:
            if stored := reading.get(DraftRow, key):
                return Draft.model_validate_json(stored.body)
        session = (
            self._merchant.fetch(order.quote.session)
            if order.quote
            else self._open(key, order, conversation_id)
        )
        if session.total != order.total:
            raise Requoted(order, Quote(session=session.id, total=session.total))
        links = tuple(filter(None, [web_link(session.url)]))
        draft = Draft(
            id=session.id, order=order, links=links, notice=phrase(self._merchant.notice, order.language)
        )
        with self._database.write(alone=key) as writing:
            writing.merge(DraftRow(key=key, conversation_id=conversation_id, body=draft.model_dump_json()))
        return draft

    def _open(self, key: str, order: Order, conversation_id: str) -> Session:
        merchant = self._merchant
        with self._database.write(alone=key) as writing:
            earlier = writing.get(CheckoutRequestRow, key)
            frozen = earlier or CheckoutRequestRow(
                key=key,
                conversation_id=conversation_id,
                destination=merchant.destination,
                body=json.dumps(merchant.request(order) | self._way_back(conversation_id)),
                created_at=time.time(),
            )
            writing.add(frozen)
        if frozen.destination != merchant.destination:
            raise Unknown(MOVED)
        if time.time() - frozen.created_at > KEY_LIFE:
            raise Unknown(
                f"{merchant.name} was first asked a day ago, which is too long ago to ask again safely"
            )
        try:
            return merchant.open(key, json.loads(frozen.body))
        except KeyRefused:
            if earlier:
                raise Unknown(f"{merchant.name} no longer accepts the key") from None
            raise
