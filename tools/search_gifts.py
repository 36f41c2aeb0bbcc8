"""search_gifts: the best few products for a query, from those inside the brief."""

import re

from pydantic import Field

from data.catalog.product import Product
from data.money import DEFAULT_CURRENCY, Money
from tools.contract import Arguments, Context, Refusal, Result, Tool, as_json
from tools.effects import Found
from tools.fit import misfit
from tools.picking import ANYONE, Pick, pick
from tools.shopping import Shopping
from tools.update_brief import brief_is_behind

RESULTS = 6
MAX_PHRASES = 12


class Search(Arguments):
    query: str = Field(max_length=1000, description="Their interests in English, separated by commas")
    max_price: float | None = Field(None, ge=0, lt=1e9, description="Only to go below the budget")
    only_new: bool = Field(False, description="Leave out gifts already shown")


def search_gifts(search: Search, context: Context) -> Result:
    shopping, brief = context.shopping, context.shopping.brief
    require_current_brief(shopping)
    if shopping.missing:
        raise Refusal(f"Too early to search. First ask_user about: {shopping.missing[0]}.")
    ceiling = (
        Money.of(str(search.max_price), brief.currency or DEFAULT_CURRENCY) if search.max_price else None
    )

    def allowed(product: Product) -> bool:
        if (ceiling and product.price.exceeds(ceiling)) or (search.only_new and product.id in shopping.shown):
            return False
        return misfit(product, brief, context.today) is None

    index = context.catalog.index()
    phrases = [part.strip().lower() for part in re.split("[,;]", search.query) if part.strip()][:MAX_PHRASES]
    aim = brief.model_copy(update={"budget_min": None, "budget_max": ceiling}) if ceiling else brief
    wanted = max(RESULTS, min(brief.count or 0, 7))
    picks = pick(index, phrases, aim, allowed, wanted)
    if len(picks) < wanted and not set(phrases) <= {*brief.interests, ANYONE} and not shopping.cards:
        # A sentence for a query ("gift for dad who hikes") matches little; the brief says what was meant.
        picks = pick(index, [*phrases, *(brief.interests or [ANYONE])], aim, allowed, wanted)

    effect = Found(prices={found.product.id: found.product.price for found in picks}, fitting=len(picks))
    answer: dict[str, object] = {"gifts": [_row(found, brief.currency) for found in picks]}
    if unmatched := [phrase for phrase in phrases if not index.scores(phrase)[0].any()]:
        answer["not_in_catalog"] = unmatched
    answer["next"] = (
        "Call present_gifts with these ids."
        if picks
        else f"Nothing fits. Try other words or '{ANYONE}', ask what to relax, or give_up."
    )
    note = f"{len(picks)} inside the brief for “{search.query}”. {index.notice or ''}"
    return Result(text=as_json(answer), note=note.strip(), effect=effect)


def require_current_brief(shopping: Shopping) -> None:
    if brief_is_behind(shopping):
        raise Refusal("The shopper said something that the brief does not hold yet. Call update_brief first.")


def _row(found: Pick, currency: str | None) -> dict[str, str]:
    product = found.product
    row = {"id": product.id, "title": product.title, "price": product.price.beside(currency)}
    row |= {"matches" if found.direct else "close_to": found.phrase, "about": product.description[:140]}
    return row | ({"tip": product.tip} if product.tip else {})


SEARCH_GIFTS = Tool(
    name="search_gifts",
    description="Find gifts in the catalog. Results already fit the budget, age and exclusions.",
    arguments=Search,
    run=search_gifts,
    doing="Searching the catalog",
    useful=lambda shopping: not (shopping.missing or brief_is_behind(shopping)),
    read_only=True,
)
