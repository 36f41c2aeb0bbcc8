"""Conversations, their events, drafts and the catalog."""

from alembic import op
from sqlalchemy import Boolean, Column, Float, ForeignKey, Integer, String

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "conversation",
        Column("id", String, primary_key=True),
        Column("owner", String, nullable=False, index=True),
        Column("parent_id", String),
        Column("title", String, nullable=False),
        Column("summary", String),
        Column("created_at", Float, nullable=False),
        Column("runner", String),
        Column("lease_until", Float, nullable=False),
    )
    op.create_table(
        "event",
        Column("conversation_id", String, _belongs_to("conversation.id"), primary_key=True),
        Column("sequence", Integer, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("kind", String, nullable=False),
        Column("body", String, nullable=False),
    )
    op.create_table("text", Column("hash", String, primary_key=True), Column("text", String, nullable=False))
    op.create_table(
        "draft",
        Column("key", String, primary_key=True),
        Column("conversation_id", String, _belongs_to("conversation.id"), nullable=False, index=True),
        Column("body", String, nullable=False),
    )
    op.create_table(
        "source",
        Column("name", String, primary_key=True),
        Column("fingerprint", String, nullable=False),
        Column("enabled", Boolean, nullable=False),
    )
    op.create_table(
        "product",
        Column("id", String, primary_key=True),
        Column("source", String, _belongs_to("source.name"), nullable=False, index=True),
        Column("body", String, nullable=False),
    )


def _belongs_to(column: str) -> ForeignKey:
    return ForeignKey(column, ondelete="CASCADE")
