"""The database's tables. A change here needs a new file in migrations/versions."""

from sqlmodel import Field, SQLModel


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversation"
    id: str = Field(primary_key=True)
    owner: str = Field(index=True)
    visitor: str = Field("local", index=True)  # whose it is, where the app is shared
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
    fingerprint: str  # changes whenever an import changes its products
    enabled: bool = True
    origin: str | None = None  # where it was imported from, as JSON
    revision: int = 0  # counts changes to single products since


class ProductRow(SQLModel, table=True):
    __tablename__ = "product"
    id: str = Field(primary_key=True)
    source: str = Field(index=True, foreign_key="source.name", ondelete="CASCADE")
    body: str
    revision: int = Field(0, index=True)  # its source's, when it last changed


class CheckoutRequestRow(SQLModel, table=True):
    """What is sent to an outside checkout, stored first so that a retry sends the very same."""

    __tablename__ = "checkout_request"
    key: str = Field(primary_key=True)
    conversation_id: str = Field(index=True, foreign_key="conversation.id", ondelete="CASCADE")
    destination: str
    body: str
    created_at: float


class SpendRow(SQLModel, table=True):
    """A visitor's call to the host's model. It outlives the conversation, so deleting one refunds nothing."""

    __tablename__ = "spend"
    id: int | None = Field(default=None, primary_key=True)
    at: float = Field(index=True)
    visitor: str
    tokens: int
    cost_usd: float = 0


class PersonRow(SQLModel, table=True):
    __tablename__ = "person"
    owner: str = Field(primary_key=True)
    relationship: str = Field(primary_key=True)  # their id, which in 0.1 was their relationship
    body: str


class ListRow(SQLModel, table=True):
    __tablename__ = "gift_list"
    owner: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    body: str


class ListChangeRow(SQLModel, table=True):
    """A tool's result, committed with its change to the lists so that the change is made once."""

    __tablename__ = "list_change"
    conversation_id: str = Field(primary_key=True, foreign_key="conversation.id", ondelete="CASCADE")
    key: str = Field(primary_key=True)
    result: str
