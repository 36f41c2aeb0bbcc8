"""What a tool call changed. Effects are stored in the log, inside the call's result."""

from typing import Any, Literal

from data.catalog.product import Product
from data.frozen import Frozen
from data.money import Money
from data.tagged import Tagged
from tools.checkout.order import Draft
from tools.contract import Declined as Declined
from tools.group.plan import Plan
from tools.lists.patches import Patch
from tools.shopping.brief import Brief, Topic
from tools.shopping.changes import Change


class Card(Frozen):
    product: Product
    reason: str
    score: float


class Press(Frozen):
    """A button that asks for other cards."""

    wish: Literal["cheaper", "more", "like", "reject", "skip", "surprise", "shops"]
    card: str | None = None  # its id
    max_price: float | None = None


class BriefUpdated(Tagged):
    kind: Literal["brief"] = "brief"
    brief: Brief
    changes: tuple[Change, ...] = ()
    withdrawn: dict[str, str] = {}  # the cards that no longer fit: why, by id
    back_to: int | None = None  # how many of the earlier views still stand; none, to start again


class Asked(Tagged):
    kind: Literal["asked"] = "asked"
    topics: tuple[Topic, ...]
    options: tuple[str, ...]


class Found(Tagged):
    kind: Literal["found"] = "found"
    prices: dict[str, Money]  # by product id
    fitting: int | None = None  # how many a search found that match what was asked for
    recipient: str | None = None  # in a plan
    near_misses: tuple[Money, ...] = ()  # their prices, which may be spoken of
    offered: tuple[Product, ...] = ()  # by live shops: no catalog holds them
    searched: dict[str, Any] = {}  # its queries, min_price and max_price


class Shown(Tagged):
    kind: Literal["shown"] = "shown"
    cards: tuple[Card, ...]
    together: bool = False  # a bundle
    unchecked: str = ""  # what their listings could not settle


class Listed(Tagged):
    """A look at the gift list or, with a patch, a change to it."""

    kind: Literal["listed"] = "listed"
    key: str = ""
    patch: Patch = ()
    undoes: str | None = None  # another change's key
    label: str = ""  # beside its Undo
    says: str = ""
    list_id: str | None = None
    briefs: dict[str, Brief] = {}  # of this conversation, brought up to date
    withdrawn: tuple[str, ...] = ()  # the cards that no longer fit
    bought: tuple[str, ...] = ()  # the people and gifts of which that may be said
    shortlisted: tuple[Card, ...] = ()
    plan: Plan | None = None  # the open one, where it has just become a list
    ends_plan: bool = False


class Drafted(Tagged):
    kind: Literal["drafted"] = "drafted"
    draft: Draft
    listed: Listed | None = None


class Planned(Tagged):
    kind: Literal["planned"] = "planned"
    plan: Plan | None = None  # None drops it
    asks_budget: bool = False
    heard: bool = True  # or else the shopper's message still needs its answer
    changes: tuple[Change, ...] = ()
    listed: Listed | None = None


def listed_in(effect: object) -> Listed | None:
    return (
        effect.listed
        if isinstance(effect, Drafted | Planned)
        else effect
        if isinstance(effect, Listed)
        else None
    )
