"""One thing that can be given."""

from data.frozen import Frozen
from data.money import Money


class Product(Frozen):
    id: str  # "source:slug"
    title: str
    price: Money
    description: str = ""
    category: str = ""
    interests: tuple[str, ...] = ()  # the main one first
    traits: tuple[str, ...] = ()  # what people rule out: see words/taboos.toml
    min_age: int | None = None
    max_age: int | None = None
    stock: int | None = None  # None where the source does not say
    delivery_days: int | None = None
    ships_to: tuple[str, ...] = ()  # country codes; empty for anywhere
    tip: str = ""
    url: str | None = None

    @property
    def source(self) -> str:
        return self.id.partition(":")[0]
