"""The database's tables. A change here needs a new file in migrations/versions."""

from sqlmodel import Field, SQLModel


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversation"
    id: str = Field(primary_key=True)
    owner: str = Field(index=True)
    parent_id: str | None = None
    title: str
    summary: str | None = None  # a readable copy of the log's latest summary
    created_at: float
    runner: str | None = None
    lease_until: float = 0


class EventRow(SQLModel, table=True):
    __tablename__ = "event"
    conversation_id: str = Field(primary_key=True, foreign_key="conversation.id", ondelete="CASCADE")
    sequence: int = Field(primary_key=True)
    version: int
    kind: str
    body: str


class TextRow(SQLModel, table=True):
    """A prompt or a set of tool schemas, stored once however often it is sent."""

    __tablename__ = "text"
    hash: str = Field(primary_key=True)
    text: str


class DraftRow(SQLModel, table=True):
    """What the local checkout back end keeps."""

    __tablename__ = "draft"
    key: str = Field(primary_key=True)
    conversation_id: str = Field(index=True, foreign_key="conversation.id", ondelete="CASCADE")
    body: str


class SourceRow(SQLModel, table=True):
    __tablename__ = "source"
    name: str = Field(primary_key=True)
    fingerprint: str  # changes whenever its products do
    enabled: bool = True


class ProductRow(SQLModel, table=True):
    __tablename__ = "product"
    id: str = Field(primary_key=True)
    source: str = Field(index=True, foreign_key="source.name", ondelete="CASCADE")
    body: str


class PersonRow(SQLModel, table=True):
    __tablename__ = "person"
    owner: str = Field(primary_key=True)
    relationship: str = Field(primary_key=True)
    body: str
