"""What is asked of real shops: a search, and one variant as it stands now."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from babel.core import get_global
from babel.numbers import get_territory_currencies

from data.catalog.live.calls import Json, NoAnswer, Service, Why
from data.catalog.live.replies import Listed, Offer, digits, listed_in, product_of
from data.catalog.product import Product, Variant
from data.money import Money
from data.settings import Settings

SHOP_MCP, GLOBAL_CATALOG = "https://mcp.shop.com/", "https://catalog.shopify.com/api/ucp/mcp"
SEARCH_SECONDS, LOOK_UP_SECONDS = 2.8, 10.0  # local gifts wait for a search, and are due in four
RESULTS = 20
Offers = list[tuple[Listed, Offer, Product]]


@dataclass(frozen=True)
class Market:
    currency: str
    country: str | None

    @classmethod
    def of(cls, currency: str, country: str | None, language: str = "en") -> "Market":
        """Unless the shopper names a country, it is one that spends their currency: GBP is GB's."""
        guesses = (currency[:2], get_global("likely_subtags")[language].rpartition("_")[2])
        return cls(
            currency, country or next((c for c in guesses if currency in get_territory_currencies(c)), None)
        )

    def arguments(self, **filters: object) -> Json:
        context = {"currency": self.currency} | ({"address_country": self.country} if self.country else {})
        return {
            "context": context,
            "filters": filters | ({"ships_to": {"country": self.country}} if self.country else {}),
        }


@dataclass
class Results:
    found: dict[str, list[Product]] = field(default_factory=dict)  # by the words sent
    trouble: Why | None = None
    in_other_currencies: int = 0


class LiveShops:
    def __init__(self, *services: Service) -> None:
        """Each is asked only if those before it fail."""
        self.services = services

    @classmethod
    def chosen_in(cls, settings: Settings) -> "LiveShops | None":
        if settings.live_search == "off":
            return None
        if settings.live_search in (None, "on"):
            return cls(Service(SHOP_MCP), Service(GLOBAL_CATALOG, settings.live_profile))
        return cls(Service(settings.live_search))

    def search(
        self, queries: list[str], market: Market, low: Money | None = None, high: Money | None = None
    ) -> Results:
        limits = {
            name: int(limit.amount.scaleb(digits(limit.currency)))
            for name, limit in (("min", low), ("max", high))
            if limit
        }
        arguments = market.arguments(condition=["new"], **({"price": limits} if limits else {}))
        arguments["pagination"] = {"limit": RESULTS}
        results = Results()
        answers = [
            self._ask("search_catalog", {"query": query} | arguments, SEARCH_SECONDS) for query in queries
        ]
        for query, answer in zip(queries, answers, strict=True):
            try:
                featured = [product for listed, offer, product in answer() if offer is listed.variants[0]]
            except NoAnswer as failure:
                results.trouble = failure.why
                continue
            # The service mixes currencies, and its terms say that a converted price is no match.
            results.found[query] = [each for each in featured if each.price.currency == market.currency]
            results.in_other_currencies += len(featured) - len(results.found[query])
        return results

    def look_up(self, product: Product, variant: Variant | None, market: Market) -> Product:
        """That very variant at that very seller, with no stock if it is gone. Never another in its place."""
        arguments, ref = market.arguments(available=False), variant.ref if variant else product.ref
        if variant and not ref:
            selected = [{"name": name, "label": label} for name, label in variant.selected]
            offers = self._ask(
                "get_product", {"id": product.key, "selected": selected} | arguments, LOOK_UP_SECONDS
            )()
            same = [
                now
                for listed, offer, now in offers
                if now.seller == product.seller and _is(variant, listed, offer)
            ]
        else:
            offers = self._ask("lookup_catalog", {"ids": [ref]} | arguments, LOOK_UP_SECONDS)()
            same = [now for _, _, now in offers if now.ref == ref]
        if not same:
            return product.model_copy(update={"stock": 0, "variants": ()})
        now = {name: getattr(same[0], name) for name in ("price", "stock", "ref", "url", "checkout_url")}
        warnings = tuple(dict.fromkeys(product.warnings + same[0].warnings))
        return product.model_copy(
            update=now | {"image": same[0].image or product.image, "warnings": warnings, "variants": ()}
        )

    def _ask(self, tool: str, arguments: Json, seconds: float) -> Callable[[], Offers]:
        """Starts a call, and gives the way to wait for it. A thread of its own holds even a name look-up to the time."""
        deadline, pool = time.monotonic() + seconds, ThreadPoolExecutor(1)
        future: Future[Offers] = pool.submit(self._first_answer, tool, arguments, deadline)
        pool.shutdown(wait=False)

        def answer() -> Offers:
            try:
                return future.result(max(0, deadline - time.monotonic()))
            except TimeoutError:
                raise NoAnswer("slow") from None

        return answer

    def _first_answer(self, tool: str, arguments: Json, deadline: float) -> Offers:
        failures = []
        for service in self.services:
            try:
                return [
                    (listed, offer, product_of(listed, offer, warnings, urlsplit(service.address).hostname))
                    for listed, warnings in listed_in(service.call(tool, arguments, deadline))
                    for offer in listed.variants
                ]
            except NoAnswer as failure:
                failures.append(failure)
        raise failures[0]


def _is(variant: Variant, listed: Listed, offer: Offer) -> bool:
    """The service may drop a selection in silence, and answer with another size."""
    told = offer.options or (listed.selected if offer is listed.variants[0] else [])
    return {(each.name, each.label) for each in told} == set(variant.selected)
