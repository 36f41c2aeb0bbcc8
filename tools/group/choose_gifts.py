"""search_for and choose_gifts: carry out a plan, with one search and one gift for each person."""

from pydantic import Field

from data.catalog.index import ANYONE, Index
from data.catalog.product import Product
from data.phrases import phrase
from data.vocabulary import term_in
from tools.contract import Arguments, ListOf, Refusal, Result, Tool, as_json
from tools.group.plan import Part, Plan
from tools.shopping.context import Context
from tools.shopping.effects import Found, Planned
from tools.shopping.elsewhere import look_elsewhere
from tools.shopping.fit import misfit
from tools.shopping.grounding import refuse_untrue
from tools.shopping.picking import pick
from tools.shopping.revision import Phrase
from tools.shopping.search_gifts import from_live_shops, row, usual_phrases

CHOICES = 3  # for each person, beyond those that someone like them may take


class Who(Arguments):
    who: Phrase


class Choice(Who):
    id: str
    reason: str = Field("", max_length=400, description="One sentence on why it suits this person")


class Choices(Arguments):
    gifts: ListOf[Choice] = Field([], max_length=40)
    message: str = Field("", max_length=1500, description="What you say above the gifts")


def search_for(person: Who, context: Context) -> Result:
    plan, part = _find(person.who, context)
    index, brief = context.catalog.index(), part.brief
    currency = _one_currency(index, plan)

    def allowed(product: Product) -> bool:
        # Converted prices are rounded, so they must stay under the share for their sum to stay in the total.
        if (
            product.price.currency != currency
            or plan.part_with(product.id)
            or misfit(product, brief, context.today)
        ):
            return False
        return currency == plan.currency or not part.share or product.price.to(plan.currency) != part.share

    phrases = usual_phrases(brief)
    rivals = sum(
        not other.chosen and bool({*phrases} & {*usual_phrases(other.brief)}) for other in plan.parts
    )
    wanted = CHOICES + rivals - 1
    live = look_elsewhere(phrases, brief, context, currency=currency)
    picks = pick(index, phrases, brief, allowed, wanted, live.found)
    if len(picks) < max(rivals, 1):
        general = pick(index, [ANYONE], brief, allowed, wanted)
        picks += [found for found in general if all(found.product != other.product for other in picks)]
    return Result(
        text=as_json({"who": part.name, "gifts": [row(found, plan.currency, context) for found in picks]}),
        note=f"{len(picks)} for {brief.in_words()}",
        effect=Found(
            prices={found.product.id: found.product.price for found in picks},
            offered=from_live_shops(picks),
            recipient=part.name,
        ),
        says=live.says,
    )


def choose_gifts(choices: Choices, context: Context) -> Result:
    """Whoever the call leaves out gets the best of their results that is still free."""
    plan = _agreed_plan(context)
    waiting = [part for part in plan.parts if not part.chosen]
    for choice in choices.gifts:
        plan = _with_choice(plan, choice, context)
    for part in sorted(
        (part for part in plan.parts if not part.chosen), key=lambda p: len(p.candidates or ())
    ):
        products = (context.known(id_) for id_ in part.candidates or ())
        gift = next(
            (each for each in (*products, part.swapped) if each and _fits(each, part, plan, context)), None
        )
        reason = _reason(gift, part, plan) if gift else ""
        plan = plan.with_part(part.model_copy(update={"chosen": True, "gift": gift, "reason": reason}))
    if not any(part.gift for part in plan.parts):
        says, effect = plan.say("plan_nothing"), Planned(plan=plan.model_copy(update={"agreed": False}))
        return Result(text=says, note=says, effect=effect, ends="gave_up", says=says)
    refuse_untrue(choices.message, context.shopping.after(Planned(plan=plan)))
    fresh = [part for part in plan.parts if part.name in {each.name for each in waiting}]
    note = "; ".join(
        f"{part.name}: {part.gift.shown.title if part.gift else 'nothing fits'}" for part in fresh
    )
    says = " ".join(
        [
            choices.message or plan.say("plan_chosen"),
            *filter(None, (_caveat(part, plan, context) for part in fresh)),
        ]
    )
    return Result(text=f"Chosen. {note}", note=note, effect=Planned(plan=plan), says=says)


def _with_choice(plan: Plan, choice: Choice, context: Context) -> Plan:
    part = next((part for part in plan.called(choice.who) if not part.chosen), None)
    if not part:
        raise Refusal(f"Nobody called {choice.who!r} is waiting for a gift.", "count")
    product = context.product(choice.id)
    if product.id not in (part.candidates or ()):
        raise Refusal(f"{product.id} is not among the results for {part.name}.", "ids")
    if not _fits(product, part, plan, context):
        raise Refusal(f"{product.id} does not fit {part.name}, or is already someone else's gift.", "fit")
    refuse_untrue(choice.reason, context.shopping)
    reason = choice.reason or _reason(product, part, plan)
    return plan.with_part(part.model_copy(update={"chosen": True, "gift": product, "reason": reason}))


def _fits(product: Product, part: Part, plan: Plan, context: Context) -> bool:
    brief = part.brief.model_copy(update={"rejected": ()}) if product == part.swapped else part.brief
    return not plan.part_with(product.id) and misfit(product, brief, context.today) is None


def _matched(gift: Product, part: Part, context: Context) -> bool:
    index = context.catalog.index()
    row = index.rows.get(gift.id)  # a live source's products are not indexed, and it did its own matching
    return row is None or any(index.scores(interest)[0][row] for interest in part.brief.interests)


def _caveat(part: Part, plan: Plan, context: Context) -> str | None:
    if part.gift and part.gift == part.swapped:
        return plan.say("plan_kept", name=plan.label(part))
    if part.gift and part.brief.interests and not _matched(part.gift, part, context):
        return plan.say("plan_general", name=plan.label(part), interests=", ".join(part.brief.interests))
    return None


def _reason(gift: Product, part: Part, plan: Plan) -> str:
    if not (interest := next((each for each in part.brief.interests if each in gift.interests), None)):
        return plan.say("top_result")
    return str(phrase("because", plan.language, it=term_in(plan.language, interest), who=plan.label(part))[2])


def _one_currency(index: Index, plan: Plan) -> str:
    """One order has one currency: the shopper's own if the catalog sells in it, or else its commonest."""
    sold_in = index.currencies
    return (
        plan.currency
        if plan.currency in sold_in
        else max(sold_in, key=sold_in.__getitem__, default=plan.currency)
    )


def _agreed_plan(context: Context) -> Plan:
    if not (plan := context.shopping.plan) or not plan.agreed:
        raise Refusal("The shopper has not agreed to a plan.", "brief first")
    return plan


def _find(who: str, context: Context) -> tuple[Plan, Part]:
    plan = _agreed_plan(context)
    if not (parts := plan.called(who)):
        raise Refusal(plan.say("plan_unknown", who=who, names=plan.names()), "brief first")
    return plan, parts[0]


SEARCH_FOR = Tool(
    name="search_for",
    description="Find gifts for one person in the plan, inside their share.",
    arguments=Who,
    run=search_for,
    doing="Searching for one person",
    checks=("brief first",),
    read_only=True,
)
CHOOSE_GIFTS = Tool(
    name="choose_gifts",
    description="Choose one gift for each person, from their own results. No gift may be chosen twice.",
    arguments=Choices,
    run=choose_gifts,
    doing="Choosing a gift for each",
    checks=("brief first", "count", "ids", "fit", "amounts"),
)
