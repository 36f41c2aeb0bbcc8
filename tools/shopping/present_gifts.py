"""present_gifts: the answer, as cards. The model gives ids and reasons; the catalog gives the rest."""

from pydantic import Field, model_validator

from data.catalog.product import Product
from tools.contract import Arguments, ListOf, Refusal, Result, Tool
from tools.shopping.context import Context
from tools.shopping.effects import Card, Shown
from tools.shopping.elsewhere import unchecked
from tools.shopping.fit import misfit
from tools.shopping.grounding import refuse_untrue
from tools.shopping.state import Shopping

FEWEST, USUAL_COUNT, MOST = 3, 5, 7
UNSCORED = 0.5
AS_BEFORE = "as before"


class Gift(Arguments):
    id: str
    reason: str = Field(max_length=400, description="One sentence on why it suits this person")
    score: float = Field(ge=0, le=1, description="Fit, from 0 to 1")

    @model_validator(mode="before")
    @classmethod
    def _only_the_id_is_needed(cls, values: object) -> object:
        """A card that was shown before keeps its reason. No card shows its score."""
        if not isinstance(values, dict):
            return values
        blank = {"reason": AS_BEFORE, "score": UNSCORED}
        return values | {name: value for name, value in blank.items() if values.get(name) in (None, "")}


class Gifts(Arguments):
    gifts: ListOf[Gift] = Field(min_length=1, max_length=MOST)
    message: str = Field("", max_length=1500, description="What you say above the cards")
    together: bool = Field(False, description="They are a bundle, inside the budget in total")


def present_gifts(offer: Gifts, context: Context) -> Result:
    shopping = context.shopping
    if shopping.plan:
        raise Refusal("A plan for several people is open. Use plan_gifts to go ahead, swap or cancel.", "fit")
    cards: dict[str, Card] = {}
    for gift in offer.gifts:
        product = context.product(gift.id)
        if why := misfit(product, shopping.brief, context.today):
            raise Refusal(f"{product.id} {why}. Leave it out, or search again.", "fit")
        cards.setdefault(product.id, _card(gift, product, shopping))
    caveat = unchecked([card.product for card in cards.values()], shopping.brief, context)
    shown = Shown(cards=tuple(cards.values()), together=offer.together, unchecked=caveat)
    if offer.together and (budget := shopping.brief.budget_max):
        total = sum(card.product.price.to(budget.currency).minor for card in shown.cards)
        if total > budget.minor:
            raise Refusal(f"Together these cost more than the budget of {budget}. Leave one out.", "fit")
    refuse_untrue("\n".join([offer.message, *(gift.reason for gift in offer.gifts)]), shopping.after(shown))

    if len(cards) < (fewest := _fewest(shopping)) and not offer.together:
        raise Refusal(
            f"Present {fewest} to {MOST} different gifts the first time, not {len(cards)}, "
            "unless the brief's count asks for fewer.",
            "count",
            choose_from=list(shopping.found.prices if shopping.found else ()),
        )
    note = ", ".join(card.product.shown.title for card in cards.values())
    return Result(text="Shown to the shopper.", note=note, effect=shown, ends="answer", says=offer.message)


def _card(gift: Gift, product: Product, shopping: Shopping) -> Card:
    if gift.reason != AS_BEFORE:
        return Card(product=product, reason=gift.reason, score=gift.score)
    earlier = (
        *shopping.cards,
        *shopping.shortlist,
        *(card for view in reversed(shopping.views) for card in view.cards),
    )
    if not (card := next((card for card in earlier if card.product.id == product.id), None)):
        raise Refusal(f"{product.id} needs a reason.", "arguments")
    return card.model_copy(update={"product": product})


def _fewest(shopping: Shopping) -> int:
    """A first showing for someone gives them a choice, where there is one to give."""
    has_choice = shopping.found and (shopping.found.fitting or 0) >= FEWEST
    return (
        min(shopping.count or FEWEST, FEWEST)
        if has_choice and shopping.brief.who and not shopping.shown
        else 1
    )


PRESENT_GIFTS = Tool(
    name="present_gifts",
    description="Show gifts from the search results as cards, best first: 3 to 7 at first, later 1 to 7. Ends your turn.",
    arguments=Gifts,
    run=present_gifts,
    doing="Picking the best",
    checks=("ids", "fit", "amounts", "count"),
)
