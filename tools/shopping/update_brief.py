"""update_brief: write down what the shopper said, as the model understood it."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from pydantic import Field, model_validator

from data.catalog.product import Feel, Kind, Situation
from data.money import DEFAULT_CURRENCY, Money, has_rate
from data.numerals import as_meant, numbers
from data.phrases import phrase
from data.vocabulary import term_in
from tools.contract import ListOf, Refusal, Result, Tool, as_json
from tools.shopping.brief import BUDGET, Brief
from tools.shopping.changes import Change, changes_between
from tools.shopping.context import Context
from tools.shopping.effects import BriefUpdated, Card
from tools.shopping.evidence import Evidence
from tools.shopping.fit import misfit
from tools.shopping.recipient import brief_for, corrected, is_pronoun
from tools.shopping.revision import CLEARABLE, Amount, Details, Phrase, Quote, Revision


class BriefChanges(Details):
    relationship: Phrase | None = Field(None, description="Who the gift is for, in English, such as mother")
    name: Phrase | None = None
    same_person: bool = Field(False, description="The relationship is a correction: keep the rest")
    budget_min: Amount | None = None
    budget_max: Amount | None = None
    currency: Phrase | None = Field(None, description="As EUR")
    situation: Situation | None = None
    kind: Kind | None = Field(None, description="Only if they want nothing but this kind")
    feel: ListOf[Feel] = Field([], description="What to favour. Replaces the last")
    count: int | None = Field(None, description="How many ideas were asked for this time")
    rejected: ListOf[str] = Field([], description="Ids of gifts the shopper turned down")
    quote: Quote = None

    @model_validator(mode="before")
    @classmethod
    def _a_lone_blank_clears(cls, values: object) -> object:
        """A field sent blank, with a quote and nothing else, can only mean "not any more"."""
        if isinstance(values, dict) and values.get("quote") and len(values) == 2:
            blank = [name for name, value in values.items() if name in CLEARABLE and value in (None, "")]
            return values | {"forget": blank} if blank else values
        return values


def update_brief(changes: BriefChanges, context: Context) -> Result:
    return noted(*revised(changes, context), context)


def revised(changes: BriefChanges, context: Context) -> tuple[Brief, list[str]]:
    """The new brief, and why each refused field was."""
    evidence = Evidence(context.shopping, changes.quote)
    relationship, name = (None if is_pronoun(word) else word for word in (changes.relationship, changes.name))
    if changes.same_person and relationship and context.shopping.brief.who:
        brief = corrected(context.shopping.brief, relationship)
    else:
        brief = brief_for(relationship, name, evidence, context, changes.occasion)
    known_as = brief.who if brief.who in context.shopping.briefs else context.shopping.brief.who
    revision = Revision(brief, evidence, known_as)
    if (relationship, name) != (changes.relationship, changes.name):
        revision.refused.append("A pronoun names nobody, so the brief is still the same person's.")
    revision.apply(changes, context.today)
    _budget(revision, changes, context)
    for field in ("situation", "kind", "feel"):
        if value := getattr(changes, field):
            revision.put(field, tuple(dict.fromkeys(value)) if isinstance(value, list) else value)
    count = None if "count" in changes.forget else changes.count or context.shopping.count
    revision.put("count", count if count and count > 0 else None)
    for product_id in changes.rejected:
        try:
            rejected = (*revision.brief.rejected, context.product(product_id).id)
            revision.put("rejected", tuple(dict.fromkeys(rejected)))
        except Refusal:
            revision.refused.append(f"No gift called {product_id[:60]!r} was shown.")
    return revision.brief, revision.refused


def noted(brief: Brief, refused: list[str], context: Context) -> Result:
    shopping, language = context.shopping, context.language
    effect = BriefUpdated(brief=brief, withdrawn=no_longer_fitting(shopping.cards, brief, context.today))
    is_same_person = not shopping.is_someone_else(brief)
    changes = list(changes_between(shopping.brief if is_same_person else Brief(), brief, language))
    if not is_same_person:
        plan, left = shopping.plan, term_in(language, shopping.brief.who)
        left = plan.names([part for part in plan.parts if part.name != brief.who]) if plan else left
        text = phrase("change_instead", language, change=changes[0].text, left=left)
        changes[0] = Change(text=text, loosens=bool(shopping.limits()))
    answer = {
        "brief": brief.describe(),
        "refused": refused,
        "cards_withdrawn": is_same_person and effect.withdrawn,
    }
    return Result(
        text=as_json({name: value for name, value in answer.items() if value or name == "brief"}),
        note="".join(f"Refused: {why} " for why in refused) + brief.in_words(language),
        effect=effect.model_copy(update={"changes": tuple(changes)}),
        refused_by="said" if refused else None,
    )


def no_longer_fitting(cards: tuple[Card, ...], brief: Brief, today: date) -> dict[str, str]:
    return {card.product.id: why for card in cards if (why := misfit(card.product, brief, today))}


def currency_named(text: str | None) -> str | None:
    """A code, or a sign or a word such as "euros"."""
    return text and (next((number.currency for number in numbers(f"1 {text}")), None) or text.upper())


def currency_meant(given: str | None, amounts: Iterable[Decimal], evidence: Evidence, brief: Brief) -> str:
    written = filter(None, map(evidence.currency_of, amounts))
    named = currency_named(given) or next(written, brief.currency or DEFAULT_CURRENCY)
    return as_meant(named, brief.currency, evidence.shopping.latest)


def _budget(revision: Revision, changes: BriefChanges, context: Context) -> None:
    old = revision.brief
    given = {name: Decimal(f"{value:.15g}") for name in BUDGET if (value := getattr(changes, name))}
    currency = currency_meant(changes.currency, reversed(given.values()), revision.evidence, old)
    if not given and changes.currency and currency != old.currency:  # "I meant euros"
        given = {name: money.amount for name in BUDGET if (money := getattr(old, name))}
    if given and not has_rate(currency) and currency not in context.catalog.index().currencies:
        return revision.refused.append(f"There is no exchange rate for {currency}. Ask for it in USD.")
    for name, amount in given.items():
        if Money.of(amount, currency) != getattr(old, name):
            revision.figure(name, amount, Money.of(amount, currency))
    low, high = revision.brief.budget_min, revision.brief.budget_max
    if low and high and (low.currency != high.currency or not high.exceeds(low)):  # they cannot both stand
        if "budget_max" not in given:
            revision.put("budget_max", None)
        if revision.brief.budget_max:
            revision.put("budget_min", None)
    revision.put("no_limit", revision.brief.no_limit and not revision.brief.currency)


UPDATE_BRIEF = Tool(
    name="update_brief",
    description="Record what the shopper said about one recipient. Give only what is new.",
    arguments=BriefChanges,
    run=update_brief,
    doing="Noting what you said",
    checks=("said",),
)
