"""The default back end: it keeps the draft in the database, with links to shops' carts, and contacts nobody."""

from data.database import Database
from data.phrases import phrase
from data.tables import CheckoutRequestRow, DraftRow
from tools.checkout import Unknown
from tools.checkout.cart_links import cart_links
from tools.checkout.order import Draft, Order

MOVED = "This order was sent to another checkout than the one now set"


class LocalCheckout:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        with self._database.write(alone=key) as session:
            if stored := session.get(DraftRow, key):
                return Draft.model_validate_json(stored.body)
            if session.get(CheckoutRequestRow, key):
                raise Unknown(MOVED)
            links, caveats = cart_links(order)
            notice = " ".join((phrase("draft_local", order.language), *caveats))
            draft = Draft(id=f"draft-{key[:12]}", order=order, links=links, notice=notice)
            session.add(DraftRow(key=key, conversation_id=conversation_id, body=draft.model_dump_json()))
            return draft
