"""Where each source came from, changes to single products, and requests to outside checkouts."""

from alembic import op
from sqlalchemy import Column, Float, ForeignKey, Integer, String

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("source", Column("origin", String))
    op.add_column("source", Column("revision", Integer, nullable=False, server_default="0"))
    op.add_column("product", Column("revision", Integer, nullable=False, server_default="0"))
    op.create_index("ix_product_revision", "product", ["revision"])
    op.create_table(
        "checkout_request",
        Column("key", String, primary_key=True),
        Column(
            "conversation_id",
            String,
            ForeignKey("conversation.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        Column("destination", String, nullable=False),
        Column("body", String, nullable=False),
        Column("created_at", Float, nullable=False),
    )
