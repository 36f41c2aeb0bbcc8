"""search_gifts: the best few products for a query, from those inside the brief."""

import re
from itertools import zip_longest
from typing import TypeVar

from pydantic import Field

from data.catalog.index import ANYONE
from data.catalog.product import Product
from data.money import DEFAULT_CURRENCY, Money
from data.text import word_list
from tools.contract import Arguments, Context, Refusal, Result, Tool
from tools.shopping.brief import Brief
from tools.shopping.effects import Found
from tools.shopping.fit import misfit
from tools.shopping.phrases import phrase as in_language
from tools.shopping.picking import Pick, pick
from tools.shopping.state import Shopping
from tools.shopping.update_brief import brief_is_behind

T = TypeVar("T")
RESULTS = 6
MAX_PHRASES = 12
ABSENT = "Not in the catalog: "
FAILED = "Sources that did not answer: "
NEXT = (
    "Next, call present_gifts with the best 3 to 5: an id, a short reason and a score from 0 to 1 for each."
)
NOTHING = f"Nothing fits. Try other words or '{ANYONE}', ask what to relax, or give_up."
ROW = re.compile(
    r'- "id": "(?P<id>.*?)" \| (?P<title>.*?) \| (?P<price>.*?) \| (?P<fit>for|close to) (?P<phrase>.*?) \| .*? \|(?P<tip>.*)'
)


class Search(Arguments):
    query: str = Field(max_length=1000, description="Their interests in English, separated by commas")
    max_price: float | None = Field(None, ge=0, lt=1e15, description="Only to go below the budget")
    only_new: bool = Field(False, description="Leave out gifts already shown")


def search_gifts(search: Search, context: Context) -> Result:
    shopping, brief = context.shopping, context.shopping.brief
    require_current_brief(shopping)
    if shopping.missing:
        raise Refusal(f"Too early to search. First ask_user about: {shopping.missing[0]}.", "brief first")
    ceiling = (
        Money.of(str(search.max_price), brief.currency or DEFAULT_CURRENCY) if search.max_price else None
    )

    def allowed(product: Product) -> bool:
        if (ceiling and product.price.exceeds(ceiling)) or (search.only_new and product.id in shopping.shown):
            return False
        return misfit(product, brief, context.today) is None

    index = context.catalog.index()
    phrases = phrases_in(search.query)
    aim = brief.model_copy(update={"budget_min": None, "budget_max": ceiling}) if ceiling else brief
    wanted = max(RESULTS, min(brief.count or 0, 7))
    live = context.catalog.search_live(phrases, ceiling or brief.budget_max)
    picks = pick(index, phrases, aim, allowed, wanted, live.found)
    if len(picks) < wanted and not set(phrases) <= {*brief.interests, ANYONE} and not shopping.cards:
        # A sentence for a query ("gift for dad who hikes") matches little; the brief says what was meant.
        picks = pick(index, [*phrases, *(brief.interests or [ANYONE])], aim, allowed, wanted, live.found)

    effect = Found(prices={found.product.id: found.product.price for found in picks}, fitting=len(picks))
    lines = [row(found, brief.currency) for found in picks]
    matched = {found.phrase for found in picks} | {phrase for phrase, found in live.found.items() if found}
    if absent := [phrase for phrase in phrases if not (phrase in matched or index.scores(phrase)[0].any())]:
        lines.append(ABSENT + ", ".join(absent))
    if live.failed:
        lines.append(FAILED + ", ".join(live.failed))
    lines.append(NEXT if picks else NOTHING)
    note = f"{len(picks)} inside the brief for “{search.query}”. {index.notice or ''}"
    return Result(
        text="\n".join(lines), note=note.strip(), effect=effect, says=sources_down(live.failed, shopping)
    )


def phrases_in(query: str) -> list[str]:
    return [part.strip().lower() for part in re.split("[,;]", query) if part.strip()][:MAX_PHRASES]


def sources_down(names: list[str], shopping: Shopping) -> str:
    """Told by code, so that no model can pass off part of the catalog as the whole."""
    return str(in_language("sources_down", shopping.language, names=", ".join(names))) if names else ""


def require_current_brief(shopping: Shopping) -> None:
    if brief_is_behind(shopping):
        raise Refusal(
            "The shopper said something that the brief does not hold yet. Call update_brief first.",
            "brief first",
        )


def usual_phrases(brief: Brief, use_interests: bool = True) -> list[str]:
    """With no interests to go on: their job, an occasion that gifts are made for, and safe choices."""
    if brief.interests and use_interests:
        return list(brief.interests)
    occasion = brief.occasion if brief.occasion in word_list("wishes")["occasions"] else None
    return [phrase for phrase in (brief.profession, occasion, ANYONE) if phrase]


def in_turn(lists: list[list[T]]) -> list[T]:
    """The first of each list, then the second of each, and so on."""
    return [entry for rank in zip_longest(*lists) for entry in rank if entry is not None]


def row(found: Pick, currency: str | None) -> str:
    """A line, not JSON: given JSON, a weak model copies whole rows into its next call."""
    product = found.product
    fit = f"{'for' if found.direct else 'close to'} {found.phrase}"
    cells = (product.title, product.price.beside(currency), fit, product.description[:140], product.tip)
    return " | ".join(
        [f'- "id": "{product.id}"', *(" ".join(cell.replace("|", "/").split()) for cell in cells)]
    )


def read_results(text: str) -> tuple[list[dict[str, str]], list[str]]:
    """A result's rows, and the phrases that matched nothing."""
    lines = text.split("\n")
    absent = next((line.removeprefix(ABSENT).split(", ") for line in lines if line.startswith(ABSENT)), [])
    return [cells.groupdict() for line in lines if (cells := ROW.match(line))], absent


SEARCH_GIFTS = Tool(
    name="search_gifts",
    description="Find gifts in the catalog. Results already fit the budget, age and exclusions.",
    arguments=Search,
    run=search_gifts,
    doing="Searching the catalog",
    checks=("brief first",),
    useful=lambda shopping: not (shopping.missing or brief_is_behind(shopping)),
    read_only=True,
)
