"""What the gift tools may read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date

from data.catalog.live.shops import LiveShops, Market
from data.catalog.product import LIVE, Product, Wording
from data.catalog.sample_source import translated
from data.catalog.store import Catalog
from data.errors import Unreachable
from data.phrases import phrase
from data.text import stems
from tools.checkout import Checkout
from tools.contract import Refusal
from tools.shopping.brief import Brief
from tools.shopping.people import People, Rehearsal
from tools.shopping.state import Shopping


class Unchecked(Refusal):
    """A shop did not answer, so nothing is known either way."""


@contextmanager
def unless_unreachable() -> Iterator[None]:
    try:
        yield
    except Unreachable as why:
        raise Unchecked(
            f"The price and stock could not be checked, so no draft was made. {why}", "stock"
        ) from None


@dataclass(frozen=True)
class Context:
    conversation_id: str
    shopping: Shopping
    catalog: Catalog
    checkout: Checkout
    today: date
    people: People | None = None
    by_model: bool = True  # or else a button or a pattern's code chose the call
    language: str = "en"  # of what code says, and of the sample's cards
    by_llm: bool = True
    shops: LiveShops | None = None
    searches_shops: bool = False  # the shopper's switch. A gift already found can be looked up without it.

    def say(self, key: str, **values: object) -> str:
        return str(phrase(key, self.language, **values))

    def shown(self, product: Product) -> Wording:
        return translated(product, self.language).shown

    @property
    def the_people(self) -> People:
        return self.people or Rehearsal(None, self.shopping.list_changes.values())

    def market(self, currency: str, brief: Brief) -> Market:
        return Market.of(currency, brief.country, self.language)

    def current(self, product_id: str) -> Product:
        """The same, at the price and stock that its shop gives this minute. A live shop is asked variant by variant."""
        product = self.product(product_id)
        if product.source != LIVE and not self.catalog.source(product.source).enabled:
            raise Refusal(self.say("source_off", title=product.shown.title), "stock")
        with unless_unreachable():
            return product if product.source == LIVE else self.catalog.recheck(product)

    def known(self, product_id: str) -> Product | None:
        return self.shopping.offered.get(product_id) or self.catalog.get(product_id)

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
        if not (product := self.known(matches[0])):
            cards = (*self.shopping.cards, *self.shopping.shortlist)
            title = next(
                (card.product.shown.title for card in cards if card.product.id == matches[0]), "That gift"
            )
            raise Refusal(f"{title} is no longer in the catalog. Search again.", "ids")
        return translated(product, self.language)

    def _titled(self, title: str) -> list[str]:
        """Small models also make an id of a title that they have just read."""
        latest = map(self.known, self.shopping.found.prices if self.shopping.found else ())
        return [
            product.id
            for product in latest
            if product and stems(title) and stems(product.title) == stems(title)
        ]
