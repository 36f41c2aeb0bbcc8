"""Changes to a plan, whether they come from its card, a script, the planner or a model."""

from collections.abc import Callable
from datetime import date
from decimal import Decimal

from pydantic import ConfigDict, Field

from data.errors import Problem
from data.money import Money, currencies
from data.vocabulary import relationship_named
from tools.checkout.order import MAX_NOTE
from tools.contract import Arguments, ListOf, Refusal
from tools.group.plan import Part, Plan
from tools.shopping.brief import Brief
from tools.shopping.evidence import Evidence
from tools.shopping.revision import Details, Phrase, Quote, Revision
from tools.shopping.state import TOTAL
from tools.shopping.update_brief import currency_named

MOST_MONEY = 1e12


class PersonChanges(Details):
    model_config = ConfigDict(extra="forbid")
    who: Phrase = Field(description="A relationship in English, or a name")
    relationship: Phrase | None = Field(None, description="Where who is a name")
    share: float | None = Field(None, gt=0, lt=MOST_MONEY)
    add: bool = Field(False, description="One more, though the plan has such a person")
    remove: bool = False
    swap: bool = Field(False, description="Find them another gift")


class PlanChanges(Arguments):
    model_config = ConfigDict(extra="forbid")
    people: ListOf[PersonChanges] = Field([], max_length=40)
    from_list: Phrase | None = Field(None, description="Plan for who is left on it")
    total: float | None = Field(None, gt=0, lt=MOST_MONEY)
    each: float | None = Field(None, gt=0, lt=MOST_MONEY)
    currency: Phrase | None = None
    evenly: bool = Field(False, description="Split the total evenly again")
    gift_note: str | None = Field(None, max_length=MAX_NOTE)
    go_ahead: bool = Field(False, description="The shopper wants the gifts found now")
    cancel: bool = Field(False, description="Drop the open plan")
    message: str = Field("", max_length=1500, description="What you say above the plan")
    quote: Quote = None


def changed(
    plan: Plan,
    changes: PlanChanges,
    evidence: Evidence,
    known: Callable[[Brief], Brief] = lambda brief: brief,
) -> Plan:
    """The new plan, or Problem. Whoever a change touches is searched for again."""
    before, currency = plan, currency_named(changes.currency) or plan.currency
    if currency not in currencies():
        raise Problem(plan.say("plan_currency", currency=currency))
    plan = _with_budget(plan, changes, currency)
    for person in changes.people:
        parts = [] if person.add or not before.parts else plan.called(person.who)
        if not parts:
            plan = plan.with_person(_newcomer(person, before, known))
        for part in parts or plan.parts[-1:]:
            plan = _with_person(plan, part, person, currency, evidence)
    plan = plan.split()
    _require_evidence(before, plan, changes, evidence)
    new_budget = (plan.limit, plan.each) != (before.limit, before.each)
    parts = [part if _still_fits(part) and not new_budget else part.afresh() for part in plan.parts]
    note, agreed = changes.gift_note or plan.gift_note, plan.agreed or changes.go_ahead
    return plan.model_copy(update={"parts": tuple(parts), "agreed": agreed, "gift_note": note})


def _require_evidence(before: Plan, plan: Plan, changes: PlanChanges, evidence: Evidence) -> None:
    """How a total is split is free. The total itself is a limit like any other."""
    old, new = before.limit or before.total, plan.total
    rises = old and (not new or new.exceeds(old))
    since = evidence.shopping.set_at.get(TOTAL, 0) if rises else 0
    shares = [] if plan.limit else [person.share for person in changes.people]
    figures = [Decimal(str(figure)) for figure in (changes.total, changes.each, *shares) if figure]
    if unsaid := [figure for figure in figures if not evidence.for_figure(figure, since)]:
        why = f"The shopper never gave the amount {unsaid[0]:f}. If it follows from their words, quote them."
        raise Refusal(why, "said")
    if rises and not (figures or evidence.quotes(since)):
        raise Refusal("That raises the total, which needs a quote from after the shopper set it.", "said")


def _with_budget(plan: Plan, changes: PlanChanges, currency: str) -> Plan:
    if not (changes.total or changes.each or changes.evenly):
        return plan
    limit = _money(changes.total, currency, plan) or (None if changes.each else plan.total)
    each = _money(changes.each, currency, plan)
    currency = (limit or each or plan).currency
    start_over = changes.each or changes.evenly or plan.each
    parts = tuple(
        part.with_share(part.share.to(currency), part.brief.origins.get("budget_max", "said"))
        if part.share and part.is_fixed and not start_over
        else part.with_share(None, "derived")
        for part in plan.parts
    )
    return plan.model_copy(update={"limit": limit, "each": each, "currency": currency, "parts": parts})


def _newcomer(person: PersonChanges, plan: Plan, known: Callable[[Brief], Brief]) -> Brief:
    who = person.who.rstrip("0123456789 #")
    if person.remove or person.swap or not who or (plan.parts and who != person.who and not person.add):
        raise Problem(plan.say("plan_unknown", who=person.who, names=plan.names()))
    shared = (
        plan.parts[0].brief.model_dump(include={"occasion", "country", "needed_by"}) if plan.parts else {}
    )
    if person.relationship or (who[0].isupper() and not relationship_named(who)):
        relationship = person.relationship and (
            relationship_named(person.relationship) or person.relationship
        )
        return known(
            Brief(name=None if relationship_named(who) else who, relationship=relationship, **shared)
        )
    return known(Brief(relationship=relationship_named(who) or who, **shared))


def _with_person(plan: Plan, part: Part, person: PersonChanges, currency: str, evidence: Evidence) -> Plan:
    if person.remove:
        return plan.model_copy(update={"parts": tuple(other for other in plan.parts if other != part)})
    revision = Revision(part.brief, evidence, part.name)
    revision.apply(person, date.today())
    if revision.refused:
        raise Problem(f"{plan.label(part)}: {' '.join(revision.refused)}")
    if person.swap and part.gift:
        revision.put("rejected", (*part.brief.rejected, part.gift.id))
    new = Part(name=part.name, brief=revision.brief, swapped=part.gift if person.swap else None)
    if share := _money(person.share, currency, plan):
        new = new.with_share(share.to(plan.currency), "edited" if evidence.trusted else "said")
    return plan.with_part(part if new.brief == part.brief else new)


def _money(amount: float | None, currency: str, plan: Plan) -> Money | None:
    money = Money.of(str(amount), currency) if amount else None
    if money and not money.minor:
        raise Problem(plan.say("plan_nothing_left", total=money, names=plan.names()))
    return money


def _still_fits(part: Part) -> bool:
    return part.gift is not None and not (part.share and part.gift.price.exceeds(part.share))
