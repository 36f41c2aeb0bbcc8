"""The default back end: it keeps the draft in the database and contacts nobody."""

from data.database import Database
from data.tables import DraftRow
from tools.order import Draft, Order

NOTICE = "Saved on this computer. No money moved and nothing was ordered."


class LocalCheckout:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        with self._database.write() as session:
            if stored := session.get(DraftRow, key):
                return Draft.model_validate_json(stored.body)
            draft = Draft(id=f"draft-{key[:12]}", order=order, notice=NOTICE)
            session.add(DraftRow(key=key, conversation_id=conversation_id, body=draft.model_dump_json()))
            return draft
