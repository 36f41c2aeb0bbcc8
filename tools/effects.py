"""What a tool call changed. Effects are stored in the log, inside the call's result."""

from typing import Annotated, Literal

from pydantic import Field

from data.catalog.product import Product
from data.frozen import Frozen
from data.money import Money
from tools.brief import Brief, Topic
from tools.order import Draft


class Card(Frozen):
    product: Product
    reason: str
    score: float


class BriefUpdated(Frozen):
    kind: Literal["brief"] = "brief"
    brief: Brief


class Asked(Frozen):
    kind: Literal["asked"] = "asked"
    topics: tuple[Topic, ...]
    options: tuple[str, ...]


class Found(Frozen):
    kind: Literal["found"] = "found"
    prices: dict[str, Money]  # by product id
    fitting: int | None = None  # how many a search found that match what was asked for


class Shown(Frozen):
    kind: Literal["shown"] = "shown"
    cards: tuple[Card, ...]


class Drafted(Frozen):
    kind: Literal["drafted"] = "drafted"
    draft: Draft


class Declined(Frozen):
    kind: Literal["declined"] = "declined"


Effect = Annotated[BriefUpdated | Asked | Found | Shown | Drafted | Declined, Field(discriminator="kind")]
