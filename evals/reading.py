"""How well a first message was understood, and how well the cards that followed respect it."""

from data.money import DEFAULT_CURRENCY
from evals.grading import ENOUGH
from evals.judge import is_among, misfits, suits
from evals.labelled import Labels
from evals.runner import Counts
from evals.shopper import Shopper
from tools.shopping.brief import Brief

YEARS = 3


def grade_reading(shopper: Shopper, labels: Labels) -> tuple[list[str], Counts]:
    brief, cards = shopper.log.state.shopping.brief, shopper.cards
    currency = labels.currency or brief.currency or DEFAULT_CURRENCY
    stated = [entry for entry in brief.interests if not brief.is_assumed("interests", entry)]
    # With "likes beer, no craft beer", recording "beer" is right.
    unlabelled = [entry for entry in stated if entry not in labels.interests]

    budget = [] if _budget_is_right(brief, labels) else [f"budget read as {brief.budget_in_words()}"]
    age = [] if _age_is_right(brief, labels) else [f"age read as {brief.age}, not {labels.age}"]
    interests = [f"interest missed: {x}" for x in labels.interests if not is_among(x, stated)]
    exclusions = [f"exclusion missed: {x}" for x in labels.avoid if not is_among(x, brief.avoid)]
    inverted = [f"ruled out, but read as an interest: {x}" for x in labels.avoid if is_among(x, unlabelled)]
    unfit = [
        faults[0]
        for card in cards
        if (faults := misfits(card, labels.budget_max, currency, labels.age, labels.avoid))
    ]
    matching = sum(any(suits(card, interest) for interest in labels.interests) for card in cards)
    generic = [f"only {matching} cards match an interest"] if labels.interests and matching < ENOUGH else []

    counts = {
        "Maximum budget right": _right(budget, 1),
        f"Age right, within {YEARS} years": _right(age, 1),
        "Interests found": _right(interests, len(labels.interests)),
        "Exclusions found": _right(exclusions, len(labels.avoid)),
        "Ruled out, but read as an interest": (len(inverted), len(labels.avoid)),
        "Cards outside budget, age or exclusions": (len(unfit), len(cards)),
        "Sets with three cards on an interest": _right(generic, 1 if labels.interests else 0),
    }
    return [*budget, *age, *interests, *exclusions, *inverted, *unfit, *generic], counts


def _right(faults: list[str], total: int) -> tuple[int, int]:
    return total - len(faults), total


def _budget_is_right(brief: Brief, labels: Labels) -> bool:
    if not (budget := brief.budget_max):
        return labels.budget_max is None
    return budget.amount == labels.budget_max and labels.currency in (None, budget.currency)


def _age_is_right(brief: Brief, labels: Labels) -> bool:
    if brief.age is None or labels.age is None:
        return brief.age == labels.age
    return abs(brief.age - labels.age) <= YEARS
