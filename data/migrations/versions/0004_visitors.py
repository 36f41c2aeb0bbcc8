"""Whose each conversation is where the app is shared, and what visitors have spent."""

from alembic import op
from sqlalchemy import Column, Float, Integer, String

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("conversation", Column("visitor", String, nullable=False, server_default="local"))
    op.create_index("ix_conversation_visitor", "conversation", ["visitor"])
    op.create_table(
        "spend",
        Column("id", Integer, primary_key=True),
        Column("at", Float, nullable=False, index=True),
        Column("visitor", String, nullable=False),
        Column("tokens", Integer, nullable=False),
        Column("cost_usd", Float, nullable=False),
    )
