"""plan_gifts and edit_plan: draw up a plan for several people, and change it."""

from contextlib import suppress
from decimal import ROUND_DOWN, Decimal

from pydantic import Field

from data.errors import Problem
from data.money import DEFAULT_CURRENCY, Money, currencies
from tools.contract import Arguments, Context, ListOf, Refusal, Result, Tool, as_json
from tools.group.plan import MAX_PEOPLE, Plan
from tools.group.plan_changes import PersonChanges, PlanChanges, changed, with_tastes
from tools.group.plan_words import leaves, new_group
from tools.reader.group import Group, Member
from tools.shopping.brief import Brief, Origin
from tools.shopping.effects import Planned
from tools.shopping.grounding import was_mentioned
from tools.shopping.people import LASTING
from tools.shopping.phrases import phrase
from tools.shopping.update_brief import Phrase


class Person(Arguments):
    who: Phrase = Field(description="Such as mother")
    interests: ListOf[Phrase] = Field([], max_length=50, description="What this person likes, in English")
    avoid: ListOf[Phrase] = Field([], max_length=50)


class People(Arguments):
    people: ListOf[Person] = Field([], max_length=40)


def plan_gifts(given: People, context: Context) -> Result:
    """Who is in the plan and what they may cost come from the reader. A model adds tastes that it missed."""
    if not (request := new_group(context.shopping)):
        raise Refusal("The shopper did not ask for gifts for several people.", "said")
    said, group = request
    try:
        plan, remarks = _first_plan(group, said.text, context)
    except Problem as problem:
        effect = Planned(plan=context.shopping.plan)
        return Result(text=str(problem), note=str(problem), effect=effect, ends="answer", says=str(problem))
    for person in given.people:
        plan = _with_models_tastes(plan, person, context)
    if ageless := [part for part in plan.parts if "age" in part.brief.unknown()]:
        remarks.append(plan.say("plan_ask_age", names=plan.names(ageless)))
    asks = not plan.total
    says = " ".join([plan.in_words(), *remarks, plan.say("plan_ask_budget" if asks else "plan_next")])
    return _result(plan, says, asks)


def edit_plan(changes: PlanChanges, context: Context) -> Result:
    shopping = context.shopping
    if not (before := shopping.plan):
        raise Refusal("There is no plan to change.", "said")
    if changes.cancel:
        if shopping.unrecorded and leaves(before, shopping.unrecorded[-1]):
            why = "The plan was dropped: the shopper has turned to someone else."
            return Result(text=why, note=why, effect=Planned(heard=False))
        says = before.say("plan_dropped")
        return Result(text=says, note=says, effect=Planned(), ends="answer", says=says)
    if context.by_model:
        _refuse_unsaid_numbers(changes, context)
    try:
        plan = changed(before, changes, "said" if shopping.unrecorded else "edited")
    except Problem as problem:
        return _result(before, str(problem))
    is_same = [part.brief for part in plan.parts] == [part.brief for part in before.parts]
    lines = [] if is_same else [plan.in_words()]
    if not plan.agreed:
        lines.append(plan.say("plan_next"))
    elif before.agreed and is_same and changes.go_ahead and shopping.unrecorded:
        lines.append(plan.say("press_approve"))
    return _result(plan, " ".join(lines))


def _result(plan: Plan, says: str, asks: bool = False) -> Result:
    """A plan waits for the shopper until they have agreed to it."""
    return Result(
        text=f"Plan: {as_json(plan.describe())}",
        note=" | ".join(part.brief.in_words() for part in plan.parts),
        effect=Planned(plan=plan, asks_budget=asks),
        ends=None if plan.agreed else "question" if asks else "answer",
        says=says,
    )


def _first_plan(group: Group, text: str, context: Context) -> tuple[Plan, list[str]]:
    shopping = context.shopping
    # A budget given before "Who is it for?" was answered is the total.
    earlier = None if shopping.brief.relationship or shopping.plan else shopping.brief.budget_max
    currency = group.currency or (earlier.currency if earlier else DEFAULT_CURRENCY)
    if group.size > MAX_PEOPLE:
        raise Problem(phrase("plan_too_many", shopping.language, most=MAX_PEOPLE, count=group.size))
    if currency not in currencies():
        raise Problem(phrase("plan_currency", shopping.language, currency=currency))

    def money(amount: Decimal | None) -> Money | None:
        return Money.of(amount.quantize(Decimal("0.01"), ROUND_DOWN), currency) if amount else None

    has_amounts = group.each or any(member.share for member in group.members)
    limit = money(group.total) or (earlier.to(currency) if earlier and not has_amounts else None)
    plan = Plan(parts=(), limit=limit, each=money(group.each), currency=currency, language=shopping.language)
    for member in group.members:
        for place in range(member.count):
            plan = plan.with_person(_brief(member, place, group, text, context))
            if share := money(member.share):
                plan = plan.with_part(plan.parts[-1].with_share(share, "said"))
    with suppress(Problem):
        return plan.split(), []
    return changed(plan, PlanChanges(evenly=True), "said"), [plan.say("plan_split_instead")]


def _brief(member: Member, place: int, group: Group, text: str, context: Context) -> Brief:
    name, own, shared = member.relationship, member.reading, group.shared
    brief = Brief(relationship=name)
    remembered = context.people.recall(name, text) if context.people else None
    if member.count == 1 and (known := context.shopping.briefs.get(name) or remembered):
        lasting = {
            field: value for field in (*LASTING, "given", "remembered") if (value := getattr(known, field))
        }
        origins = dict.fromkeys(lasting, "remembered") if known is remembered else known.origins
        brief = Brief(**lasting, origins=origins)
    details = {field: getattr(own, field) for field in ("gender", "profession", "closeness")}
    details |= {
        field: getattr(own, field) or getattr(shared, field) for field in ("occasion", "country", "needed_by")
    }
    brief = brief.model_copy(update={field: value for field, value in details.items() if value})
    tastes = PersonChanges(
        who=name,
        age=member.ages[place] if member.ages else own.age,
        interests=[*own.interests, *shared.interests][:50],
        avoid=[*own.avoid, *(entry for entry in shared.avoid if entry not in own.interests)][:50],
    )
    return with_tastes(brief, tastes, "said")


def _with_models_tastes(plan: Plan, person: Person, context: Context) -> Plan:
    """What the reader gave to one person, a model cannot hand to another."""
    placed = {entry for part in plan.parts for entry in (*part.brief.interests, *part.brief.avoid)}

    def missed(entries: list[str]) -> list[str]:
        return [e for e in entries if e.lower() not in placed and was_mentioned(e, context.shopping)]

    origin: Origin = "assumed"  # the words are the shopper's, but whose they are is the model's guess
    for part in plan.called(person.who):
        interests = [] if part.brief.interests else missed(person.interests)
        tastes = PersonChanges(who=part.name, interests=interests, avoid=missed(person.avoid))
        plan = plan.with_part(part.model_copy(update={"brief": with_tastes(part.brief, tastes, origin)}))
    return plan


def _refuse_unsaid_numbers(changes: PlanChanges, context: Context) -> None:
    said = {float(number.value) for message in context.shopping.unrecorded for number in message.numbers}
    given = [
        changes.total,
        changes.each,
        *(n for person in changes.people for n in (person.share, person.age)),
    ]
    if unsaid := [number for number in given if number is not None and number not in said]:
        raise Refusal(f"The shopper did not say {unsaid[0]:g}. Give only their own numbers.", "said")
    named = {number.currency for message in context.shopping.unrecorded for number in message.numbers}
    if changes.currency and changes.currency.upper() not in (
        *named,
        context.shopping.plan and context.shopping.plan.currency,
    ):
        raise Refusal(f"The shopper did not name the currency {changes.currency}.", "said")


PLAN_GIFTS = Tool(
    name="plan_gifts",
    description="Show the shopper a plan with one gift for each person. The budget is split for you.",
    arguments=People,
    run=plan_gifts,
    doing="Drawing up a plan",
    checks=("said",),
)
EDIT_PLAN = Tool(
    name="edit_plan",
    description="Change the plan as the shopper asked. Leave out whatever stays the same.",
    arguments=PlanChanges,
    run=edit_plan,
    doing="Updating the plan",
    checks=("said",),
)
