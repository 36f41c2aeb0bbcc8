"""What a tool is, what it may read, and what it gives back."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Any, Generic, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from data.catalog.product import Product
from data.catalog.store import Catalog
from data.errors import Unreachable
from data.frozen import Frozen
from data.text import stems
from tools.checkout import Checkout
from tools.checkout.order import Order
from tools.checks import Check
from tools.shopping.effects import Effect
from tools.shopping.people import People
from tools.shopping.state import Shopping


class Refusal(Exception):
    """A call that will not be carried out. The message tells the model what to do instead."""

    def __init__(self, why: str, check: Check | None = None) -> None:
        super().__init__(why)
        self.check = check


class Result(Frozen):
    text: str  # for the model
    note: str  # for the shopper's timeline
    error: bool = False
    refused_by: Check | None = None
    effect: Effect | None = None
    ends: Literal["answer", "question", "gave_up"] | None = None
    says: str = ""  # to the shopper, when the run ends here

    @classmethod
    def refused(cls, why: str, check: Check | None = None) -> "Result":
        return cls(text=f"Error: {why}", note=why, error=True, refused_by=check)


@dataclass(frozen=True)
class Context:
    conversation_id: str
    shopping: Shopping
    catalog: Catalog
    checkout: Checkout
    today: date
    people: People | None = None
    by_model: bool = True  # or else a button or a pattern's code chose the call

    def current(self, product_id: str) -> Product:
        """The same, at the price and stock that its shop gives this minute."""
        try:
            return self.catalog.recheck(self.product(product_id))
        except Unreachable as why:
            raise Refusal(
                f"The price and stock could not be checked, so no draft was made. {why}", "stock"
            ) from None

    def product(self, product_id: str) -> Product:
        """The catalog's current entry for an id that a tool has returned in this conversation."""
        seen, wanted = self.shopping.seen, product_id.strip()
        # Small models drop the "source:" prefix.
        matches = (
            [wanted] if wanted in seen else [known for known in seen if known.partition(":")[2] == wanted]
        )
        matches = matches or self._titled(wanted.rpartition(":")[2])
        if len(matches) != 1:
            recent = self.shopping.found.prices if self.shopping.found else list(seen)[-8:]
            advice = f"Use these ids: {', '.join(recent)}." if recent else "Call search_gifts first."
            raise Refusal(f"No tool returned the id {wanted[:60]!r}. {advice}", "ids")
        if not (product := self.catalog.get(matches[0])):
            raise Refusal(f"{matches[0]} is no longer in the catalog. Search again.", "ids")
        return product

    def _titled(self, title: str) -> list[str]:
        """Small models also make an id of a title that they have just read."""
        latest = map(self.catalog.get, self.shopping.found.prices if self.shopping.found else ())
        return [
            product.id
            for product in latest
            if product and stems(title) and stems(product.title) == stems(title)
        ]


class Arguments(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_means_absent(cls, values: object) -> object:
        """Strict schemas make models send null for what they leave out; weak models send ""."""
        if not isinstance(values, dict):
            return values
        return {name: value for name, value in values.items() if value not in (None, "", "null", "unknown")}


def _as_list(value: object) -> object:
    """Accept the shapes that small models give a list: JSON in a string, "a, b", or one bare entry."""
    if isinstance(value, str):
        return json.loads(value) if value.startswith("[") else [part for part in value.split(",") if part]
    return [value] if isinstance(value, dict) else value


Entry = TypeVar("Entry")
ListOf = Annotated[list[Entry], BeforeValidator(_as_list)]
A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class Tool(Generic[A]):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[A, Context], Result | Order]  # an Order waits for the shopper's approval
    doing: str  # for the timeline
    useful: Callable[[Shopping], bool] = lambda _: True  # offered to the model only while this holds
    read_only: bool = False
    checks: tuple[Check, ...] = ()  # in the order that it makes them


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
