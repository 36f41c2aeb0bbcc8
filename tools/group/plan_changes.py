"""Changes to a plan, whether they come from its card, a script, the reader or a model."""

from pydantic import ConfigDict, Field

from data.errors import Problem
from data.money import Money, currencies
from data.text import stems
from tools.checkout.order import MAX_NOTE
from tools.contract import Arguments, ListOf
from tools.group.plan import Part, Plan
from tools.reader import read
from tools.shopping.brief import Brief, Origin
from tools.shopping.update_brief import MAX_INTERESTS, Phrase

MOST_MONEY = 1e12


class PersonChanges(Arguments):
    model_config = ConfigDict(extra="forbid")
    who: Phrase = Field(description="As named in the plan, or someone to add")
    share: float | None = Field(None, gt=0, lt=MOST_MONEY)
    age: int | None = Field(None, ge=0, le=150)
    interests: ListOf[Phrase] = Field([], max_length=50)
    avoid: ListOf[Phrase] = Field([], max_length=50)
    forget: ListOf[Phrase] = Field([], max_length=100, description="Interests or exclusions taken back")
    add: bool = Field(False, description="One more person, even if the plan has such a one")
    remove: bool = False
    swap: bool = Field(False, description="Find them another gift")


class PlanChanges(Arguments):
    model_config = ConfigDict(extra="forbid")
    people: ListOf[PersonChanges] = Field([], max_length=40)
    total: float | None = Field(None, gt=0, lt=MOST_MONEY)
    each: float | None = Field(None, gt=0, lt=MOST_MONEY)
    currency: Phrase | None = None
    evenly: bool = Field(False, description="Split the total evenly again")
    gift_note: str | None = Field(None, max_length=MAX_NOTE)
    go_ahead: bool = Field(False, description="The shopper agrees to the plan")
    cancel: bool = False


def changed(plan: Plan, changes: PlanChanges, origin: Origin) -> Plan:
    """The new plan, or Problem. Whoever a change touches is searched for again."""
    currency = (changes.currency or plan.currency).upper()
    if currency not in currencies():
        raise Problem(plan.say("plan_currency", currency=currency))
    before = plan
    plan = _with_budget(plan, changes, currency)
    for person in changes.people:
        plan = _with_person(plan, person, currency, origin)
    plan = plan.split()
    new_budget = (plan.limit, plan.each) != (before.limit, before.each)
    parts = tuple(part if _still_fits(part) and not new_budget else part.afresh() for part in plan.parts)
    note, agreed = changes.gift_note or plan.gift_note, plan.agreed or changes.go_ahead
    return plan.model_copy(update={"parts": parts, "agreed": agreed, "gift_note": note})


def with_tastes(brief: Brief, person: PersonChanges, origin: Origin) -> Brief:
    def without(entries: tuple[str, ...], unwanted: list[str]) -> tuple[str, ...]:
        kept = {stems(entry): entry.lower() for entry in entries if stems(entry) not in map(stems, unwanted)}
        return tuple(entry for words, entry in kept.items() if words)

    avoid = without((*without(brief.avoid, person.forget + person.interests), *person.avoid), [])
    interests = without((*without(brief.interests, person.forget), *person.interests), list(avoid))
    origins = {f"interests:{entry}": origin for entry in interests if entry not in brief.interests}
    origins |= {f"avoid:{entry}": origin for entry in avoid if entry not in brief.avoid}
    values: dict[str, object] = {"interests": interests[-MAX_INTERESTS:], "avoid": avoid}
    if person.age is not None:
        values["age"], origins["age"] = person.age, origin
    return brief.model_copy(update=values | {"origins": brief.origins | origins})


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


def _with_person(plan: Plan, person: PersonChanges, currency: str, origin: Origin) -> Plan:
    parts = [] if person.add else plan.called(person.who)
    if not parts:
        reading = read(f"for my {person.who}")
        if person.remove or person.swap or not reading.relationship or person.who[-1].isdigit():
            raise Problem(plan.say("plan_unknown", who=person.who, names=plan.names()))
        first = plan.parts[0].brief if plan.parts else Brief()
        shared = first.model_dump(include={"occasion", "country", "needed_by"})
        plan = plan.with_person(Brief(relationship=reading.relationship, gender=reading.gender, **shared))
        parts = [plan.parts[-1]]
    if person.remove:
        return plan.model_copy(update={"parts": tuple(part for part in plan.parts if part not in parts)})
    for part in parts:
        brief = with_tastes(part.brief, person, origin)
        if person.swap and part.gift:
            brief = brief.model_copy(update={"rejected": (*brief.rejected, part.gift.id)})
        new = Part(name=part.name, brief=brief, swapped=part.gift if person.swap else None)
        if share := _money(person.share, currency, plan):
            new = new.with_share(share.to(plan.currency), origin)
        plan = plan.with_part(part if new.brief == part.brief else new)
    return plan


def _money(amount: float | None, currency: str, plan: Plan) -> Money | None:
    money = Money.of(str(amount), currency) if amount else None
    if money and not money.minor:
        raise Problem(plan.say("plan_nothing_left", total=money, names=plan.names()))
    return money


def _still_fits(part: Part) -> bool:
    return part.gift is not None and not (part.share and part.gift.price.exceeds(part.share))
