"""What a tool call changed. Effects are stored in the log, inside the call's result."""

from typing import Annotated, Literal

from pydantic import Field

from data.catalog.product import Product
from data.frozen import Frozen
from data.money import Money
from tools.checkout.order import Draft
from tools.group.plan import Plan
from tools.shopping.brief import Brief, Topic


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
    recipient: str | None = None  # in a plan


class Shown(Frozen):
    kind: Literal["shown"] = "shown"
    cards: tuple[Card, ...]


class Drafted(Frozen):
    kind: Literal["drafted"] = "drafted"
    draft: Draft


class Declined(Frozen):
    kind: Literal["declined"] = "declined"


class Planned(Frozen):
    kind: Literal["planned"] = "planned"
    plan: Plan | None = None  # None drops it
    asks_budget: bool = False
    heard: bool = True  # or else the shopper's message still needs its answer


Effect = Annotated[
    BriefUpdated | Asked | Found | Shown | Drafted | Declined | Planned, Field(discriminator="kind")
]
