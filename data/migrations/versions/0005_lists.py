"""Gift lists, and a date on each remembered age so that it moves with the years."""

import json
from contextlib import suppress
from datetime import date

from alembic import op
from sqlalchemy import Column, ForeignKey, String, text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "gift_list",
        Column("owner", String, primary_key=True),
        Column("id", String, primary_key=True),
        Column("body", String, nullable=False),
    )
    op.create_table(
        "list_change",
        Column(
            "conversation_id", String, ForeignKey("conversation.id", ondelete="CASCADE"), primary_key=True
        ),
        Column("key", String, primary_key=True),
        Column("result", String, nullable=False),
    )
    connection = op.get_bind()
    for owner, key, body in connection.execute(text("SELECT owner, relationship, body FROM person")).all():
        with suppress(ValueError, TypeError):  # a damaged row stays as it is
            dated = json.dumps(json.loads(body) | {"age_on": str(date.today())})
            change = text("UPDATE person SET body = :body WHERE owner = :owner AND relationship = :key")
            connection.execute(change, {"body": dated, "owner": owner, "key": key})
