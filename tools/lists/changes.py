"""A change to the gift list, as a model or the planner asks for it."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from tools.contract import Arguments, ListOf
from tools.shopping.revision import Amount, Phrase, Phrases, Quote

EVERYONE = "everyone"
Words = Annotated[str, Field(max_length=300)]


class EntryChanges(Arguments):
    model_config = ConfigDict(extra="forbid")
    who: Phrase = Field(description="Name or relationship")
    relationship: Phrase | None = None
    another: bool = Field(False, description="Not the known one")
    birthday: Phrase | None = Field(None, description="[YYYY-]MM-DD")
    age: int | None = Field(None, ge=0, le=150)
    interests: Phrases = []
    avoid: Phrases = []
    sizes: Words | None = None
    note: Words | None = None
    budget: Annotated[Amount, Field(ge=0)] | None = None
    budget_change: Annotated[Amount, Field(gt=-1e15)] | None = None
    status: Literal["open", "idea", "bought", "given"] | None = None
    gift: Words | None = Field(None, description="A card's id, or words")
    price: Annotated[Amount, Field(ge=0)] | None = None
    year: int | None = Field(None, ge=1900, le=2200, description="Of a past gift")
    reaction: Words | None = None
    remove: bool = False


class ListChanges(Arguments):
    model_config = ConfigDict(extra="forbid")
    list: Phrase | None = Field(None, description="The occasion, or 'current'")
    date: Phrase | None = Field(None, description="YYYY-MM-DD")
    total: Annotated[Amount, Field(ge=0)] | None = None
    currency: Phrase | None = None
    people: ListOf[EntryChanges] = Field([], max_length=60)
    shortlist: ListOf[str] = Field([], max_length=7, description="Card ids")
    quote: Quote = None
