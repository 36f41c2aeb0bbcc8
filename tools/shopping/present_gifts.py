"""present_gifts: the answer, as cards. The model gives ids and reasons; the catalog gives the rest."""

from pydantic import Field, model_validator

from tools.contract import Arguments, Context, ListOf, Refusal, Result, Tool
from tools.shopping.effects import Card, Shown
from tools.shopping.fit import misfit
from tools.shopping.grounding import refuse_invented_amounts
from tools.shopping.search_gifts import require_current_brief
from tools.shopping.state import Shopping

FEWEST, USUAL_COUNT, MOST = 3, 5, 7
UNSCORED = 0.5


class Gift(Arguments):
    id: str
    reason: str = Field(max_length=400, description="One sentence on why it suits this person")
    score: float = Field(ge=0, le=1, description="Fit, from 0 to 1")

    @model_validator(mode="before")
    @classmethod
    def _score_may_be_forgotten(cls, values: object) -> object:
        """A weak model that forgets it forgets again when told, and no card shows it."""
        if isinstance(values, dict) and values.get("score") is None:
            return values | {"score": UNSCORED}
        return values


class Gifts(Arguments):
    gifts: ListOf[Gift] = Field(min_length=1)
    message: str = Field("", max_length=600, description="A short introduction")


def present_gifts(offer: Gifts, context: Context) -> Result:
    shopping = context.shopping
    require_current_brief(shopping)
    cards: dict[str, Card] = {}
    for gift in offer.gifts:
        product = context.product(gift.id)
        if why := misfit(product, shopping.brief, context.today):
            raise Refusal(f"{product.id} {why}. Leave it out, or search again.", "fit")
        refuse_invented_amounts(gift.reason, shopping)
        cards.setdefault(product.id, Card(product=product, reason=gift.reason, score=gift.score))
    refuse_invented_amounts(offer.message, shopping)

    fewest, most = _how_many(shopping)
    if not fewest <= len(cards) <= most:
        wanted = str(most) if fewest == most else f"{fewest} to {most}"
        ids = f" Choose from: {', '.join(shopping.found.prices)}." if shopping.found else ""
        raise Refusal(f"Present {wanted} different gifts in one call, not {len(cards)}.{ids}", "count")
    return Result(
        text="Shown to the shopper.",
        note=", ".join(card.product.title for card in cards.values()),
        effect=Shown(cards=tuple(cards.values())),
        ends="answer",
        says=offer.message,
    )


def _how_many(shopping: Shopping) -> tuple[int, int]:
    asked = min(shopping.brief.count or 0, MOST)
    available = (shopping.found.fitting or 1) if shopping.found else 1
    return min(asked or FEWEST, available), asked or MOST


PRESENT_GIFTS = Tool(
    name="present_gifts",
    description="Show the shopper 3 to 7 gifts from the search results, best first. This is your answer.",
    arguments=Gifts,
    run=present_gifts,
    doing="Picking the best",
    checks=("brief first", "ids", "fit", "amounts", "count"),
    useful=lambda shopping: bool(shopping.found and shopping.found.prices),
)
