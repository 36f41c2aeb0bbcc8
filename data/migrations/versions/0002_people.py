"""People whom a shopper asked to have remembered."""

from alembic import op
from sqlalchemy import Column, String

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "person",
        Column("owner", String, primary_key=True),
        Column("relationship", String, primary_key=True),
        Column("body", String, nullable=False),
    )
