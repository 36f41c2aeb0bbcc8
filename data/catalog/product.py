"""One thing that can be given."""

from typing import Literal

from data.frozen import Frozen
from data.money import Money

LIVE = "live_shop"  # the source of what real shops offer. No imported source can have this name.
Kind = Literal["object", "experience", "edible", "digital", "homemade", "donation", "subscription"]
Feel = Literal["practical", "playful", "personal", "unusual", "calm", "safe", "small"]
Situation = Literal[
    "bereavement",
    "new_parent",
    "hospital",
    "dementia",
    "first_date",
    "host",
    "office_swap",
    "pet_loss",
    "hard_time",
    "apology",
    "low_vision",
]


class Wording(Frozen):
    title: str
    description: str
    tip: str


class Shop(Frozen):
    """Where a cart link leads."""

    platform: Literal["shopify", "woocommerce"]
    address: str


class Variant(Frozen):
    name: str  # such as "Large / Blue"
    price: Money
    stock: int | None = None
    ref: str | None = None
    url: str | None = None  # where it has a page of its own
    selected: tuple[tuple[str, str], ...] = ()  # as a live shop names it: ("Size", "Large")


class Rating(Frozen):
    stars: float  # out of five
    count: int | None = None
    of_variant: bool = False


class Product(Frozen):
    id: str  # "source:slug"
    title: str
    price: Money
    description: str = ""
    category: str = ""
    interests: tuple[str, ...] = ()  # the main one first
    traits: tuple[str, ...] = ()  # what people rule out: see words/taboos.toml
    kind: Kind | None = None  # None where the source does not say
    feel: tuple[Feel, ...] = ()
    suits: tuple[Situation, ...] = ()
    unsuited: tuple[Situation, ...] = ()
    min_age: int | None = None
    max_age: int | None = None
    stock: int | None = None  # None where the source does not say
    delivery_days: int | None = None
    ships_to: tuple[str, ...] = ()  # country codes; empty for anywhere
    tip: str = ""
    url: str | None = None
    image: str | None = None
    icon: str | None = None  # a Material Symbol, for an idea that has no photo
    seller: str | None = None
    rating: Rating | None = None
    warnings: tuple[str, ...] = ()  # the seller's, which must be shown with it
    checkout_url: str | None = None  # the seller's own, for one of it
    shop: Shop | None = None
    key: str | None = None  # what its source calls it, to look it up there
    ref: str | None = None  # the shop's own id for what goes in a cart
    variants: tuple[Variant, ...] = ()  # where there is a choice; the price is then the cheapest in stock
    translation: Wording | None = None  # into the shopper's language

    @property
    def shown(self) -> Wording:
        """What the shopper reads. Search and the checks read the source's own words."""
        return self.translation or Wording(title=self.title, description=self.description, tip=self.tip)

    def as_variant(self, variant: Variant) -> "Product":
        own = {
            "price": variant.price,
            "stock": variant.stock,
            "ref": variant.ref,
            "variants": (),
            "url": variant.url or self.url,
        }
        return self.model_copy(update=own)

    @property
    def source(self) -> str:
        return self.id.partition(":")[0]
