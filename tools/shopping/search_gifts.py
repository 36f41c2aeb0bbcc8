"""search_gifts: the best few products for each query, from those inside whatever there is of a brief."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import Annotated, Any, TypeVar

from pydantic import Field, model_validator

from data.catalog.index import ANYONE
from data.catalog.product import LIVE, Product
from data.money import DEFAULT_CURRENCY, Money
from data.text import word_list
from data.vocabulary import term_in
from tools.contract import Arguments, ListOf, Result, Tool, as_json
from tools.shopping.brief import Brief
from tools.shopping.context import Context
from tools.shopping.effects import Found, Press
from tools.shopping.elsewhere import look_elsewhere
from tools.shopping.fit import arrival, kind_of, misfit, traits
from tools.shopping.picking import Pick, near_misses, pick

T = TypeVar("T")
RESULTS = 6
MAX_PHRASES = 12
MAX_QUERIES = 6
Query = Annotated[str, Field(max_length=1000)]


class Search(Arguments):
    query: Query = Field("", description="An interest or a kind of thing, in a few English words")
    queries: ListOf[Query] = Field([], max_length=MAX_QUERIES, description="Or several, for more results")
    max_price: float | None = Field(None, ge=0, lt=1e15, description="Only to go below the budget")
    min_price: float | None = Field(None, ge=0, lt=1e15)
    only_new: bool = Field(False, description="Leave out gifts already shown")

    @model_validator(mode="before")
    @classmethod
    def _query_may_be_several(cls, values: object) -> object:
        if isinstance(values, dict) and isinstance(values.get("query"), list):
            return values | {"query": "", "queries": values["query"] + (values.get("queries") or [])}
        return values


def search_gifts(search: Search, context: Context) -> Result:
    shopping, brief, index = context.shopping, context.shopping.brief, context.catalog.index()
    search = _as_pressed(search, shopping.pressed)
    floor, ceiling = (
        Money.of(str(price), brief.currency or DEFAULT_CURRENCY) if price else None
        for price in (search.min_price, search.max_price)
    )
    if ceiling and brief.budget_max and not brief.budget_max.exceeds(ceiling):
        ceiling = None
    aim = brief.model_copy(update={"budget_min": None, "budget_max": ceiling}) if ceiling else brief
    picks: dict[str, Pick] = {}

    def allowed(product: Product) -> bool:
        is_old = product.id in picks or (search.only_new and product.id in shopping.shown)
        is_cheap = floor and product.price.converts_to(floor.currency) and floor.exceeds(product.price)
        return not (is_old or is_cheap) and misfit(product, aim, context.today) is None

    queries = [phrases_in(query) for query in (search.query, *search.queries) if query] or [
        usual_phrases(brief)
    ]
    phrases = list(dict.fromkeys(phrase for query in queries for phrase in query))[: 2 * MAX_PHRASES]
    live = look_elsewhere(phrases, aim, context, floor)
    story = max((said.text for said in shopping.said[shopping.begun :]), key=len, default="")[:400]
    for query in queries:
        hits = pick(index, query, aim, allowed, max(RESULTS, min(shopping.count or 0, 7)), live.found, story)
        picks |= {hit.product.id: hit for hit in hits}

    matched = {hit.phrase for hit in picks.values()} | {
        phrase for phrase, found in live.found.items() if found
    }
    near = near_misses(index, phrases, aim, context.today, context.language)
    extras = {
        "near_misses": [
            {"title": context.shown(p).title, "price": p.price.beside(brief.currency), "but": why}
            for p, why in near
        ],
        "not_in_catalog": [each for each in phrases if not (each in matched or index.scores(each)[0].any())],
        "sources_down": live.failed,
    }
    rows = [row(hit, brief.currency, context) for hit in picks.values()]
    words = ", ".join(term_in(context.language, phrase) for phrase in phrases[:6]) + "…" * bool(phrases[6:])
    return Result(
        text=as_json({"gifts": rows} | {name: value for name, value in extras.items() if value}),
        note=f"{context.say('searched', count=len(picks), words=words)} {index.notice or ''}".strip(),
        effect=Found(
            prices={product_id: hit.product.price for product_id, hit in picks.items()},
            fitting=sum(hit.direct for hit in picks.values()),
            near_misses=tuple(product.price for product, _ in near),
            offered=from_live_shops(picks.values()),
            searched={"queries": [", ".join(query) for query in queries]}
            | search.model_dump(include={"min_price", "max_price"}, exclude_none=True),
        ),
        says=live.says,
    )


def _as_pressed(search: Search, pressed: Press | None) -> Search:
    """What a button asked for holds, whoever searches."""
    if not pressed:
        return search
    only_new = search.only_new or pressed.wish in ("more", "like", "reject")
    return search.model_copy(
        update={"max_price": search.max_price or pressed.max_price, "only_new": only_new}
    )


def row(hit: Pick, currency: str | None, context: Context) -> dict[str, Any]:
    product, shown = hit.product, context.shown(hit.product)
    values = {
        "id": product.id,
        "title": shown.title,
        "price": product.price.beside(currency),
        "for" if hit.direct else "close_to": hit.phrase,
        "about": shown.description[:160],
        "kind": kind_of(product),
        "feel": product.feel,
        "traits": sorted(traits(product)),
        "arrives": str(arrival(product, context.today) or "unknown"),
        "tip": shown.tip,
        "seller": product.seller,
        "rating": product.rating and product.rating.stars,
        "options": [option.name for option in product.variants if option.stock != 0][:6],
        "warnings": product.warnings,
    }
    return {name: value for name, value in values.items() if value}


def phrases_in(query: str) -> list[str]:
    return [part.strip().lower() for part in re.split("[,;]", query) if part.strip()][:MAX_PHRASES]


def from_live_shops(picks: Iterable[Pick]) -> tuple[Product, ...]:
    return tuple(hit.product for hit in picks if hit.product.source == LIVE)


def usual_phrases(brief: Brief, use_interests: bool = True) -> list[str]:
    """With no interests to go on: their job, an occasion that gifts are made for, and safe choices."""
    situation = [brief.situation] if brief.situation else []
    if brief.interests and use_interests:
        return [*situation, *brief.interests[1 - MAX_PHRASES :]]
    occasion = brief.occasion if brief.occasion in word_list("kinds")["occasions"] else None
    if brief.is_thanked:
        return [*situation] or ["thank you"]
    return [*situation] or [phrase for phrase in (brief.profession, occasion, ANYONE) if phrase]


def in_turn(lists: list[list[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [entry for rank in zip_longest(*lists) for entry in rank if entry is not None]


SEARCH_GIFTS = Tool(
    name="search_gifts",
    description=f"Find gifts that fit the brief, if there is one. '{ANYONE}' finds gifts for any taste.",
    arguments=Search,
    run=search_gifts,
    doing="Searching the catalog",
    read_only=True,
)
