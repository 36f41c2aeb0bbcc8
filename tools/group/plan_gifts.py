"""plan_gifts: draw up a plan for several people, or change the open one."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from data.errors import Problem
from data.text import content_hash
from data.vocabulary import relationship_named, ways_to_say
from tools.contract import Refusal, Result, Tool, as_json
from tools.group.plan import Plan
from tools.group.plan_changes import PlanChanges, changed
from tools.lists.book import Book
from tools.lists.planning import plan_from, with_plan
from tools.lists.reporting import listed
from tools.shopping.brief import Brief
from tools.shopping.changes import Change, changes_between
from tools.shopping.context import Context
from tools.shopping.effects import Planned
from tools.shopping.evidence import Evidence
from tools.shopping.grounding import refuse_untrue
from tools.shopping.recipient import recalled, require_leave, with_memory
from tools.shopping.update_brief import currency_meant


def plan_gifts(changes: PlanChanges, context: Context) -> Result:
    shopping, before = context.shopping, context.shopping.plan
    evidence = Evidence(shopping, changes.quote, trusted=not context.by_model)
    if changes.cancel and before and not changes.people:
        require_leave([], evidence)
        says = changes.message or before.say("plan_dropped")
        refuse_untrue(says, shopping)
        effect = Planned(changes=(Change(text=before.say("change_plan_dropped"), loosens=context.by_model),))
        return Result(text=as_json({"plan": None}), note=says, effect=effect, ends="answer", says=says)
    start = (
        before if before and not (changes.cancel or changes.from_list) else _blank(changes, evidence, context)
    )
    try:
        plan = changed(start, changes, evidence, lambda brief: _known(brief, changes, context))
    except Problem as problem:
        raise Refusal(str(problem), "said") from None
    asks = not plan.total
    plan = plan.model_copy(update={"agreed": False}) if asks and not before else plan
    effect = Planned(plan=plan, asks_budget=asks and not plan.agreed, changes=tuple(_changes(start, plan)))
    refuse_untrue(changes.message, shopping.after(effect))
    if plan.list_id:
        effect = _written_through(effect, plan, start, context)
    return Result(
        text=as_json({"plan": plan.describe()}),
        note=" | ".join(part.brief.in_words(plan.language) for part in plan.parts),
        effect=effect,
        ends=None if plan.agreed else "question" if asks else "answer",  # it waits until it is agreed to
        says="\n".join(
            filter(
                None,
                (
                    changes.message
                    or _in_words(before or Plan(parts=()) if changes.from_list else start, plan),
                    effect.listed.says if effect.listed else "",
                ),
            )
        ),
    )


def _written_through(effect: Planned, plan: Plan, before: Plan, context: Context) -> Planned:
    def change(book: Book) -> tuple[Book, Result]:
        after, linked = with_plan(book, plan, before, context.today)
        noted = listed(key, book, after, context, plan.list_id) if after != book else None
        return after, Result(text="", effect=effect.model_copy(update={"plan": linked, "listed": noted}))

    key = content_hash(
        f"{len(context.shopping.said)} {len(context.shopping.list_changes)} {effect.model_dump_json()}"
    )
    kept = context.the_people.change_once(key, context.conversation_id, change).effect
    assert isinstance(kept, Planned)
    return kept


def _blank(changes: PlanChanges, evidence: Evidence, context: Context) -> Plan:
    if changes.from_list:
        require_leave([], evidence)
        book = context.the_people.book()
        on = book.list_called(changes.from_list, context.today) or book.lists.get(
            context.shopping.list_id or ""
        )
        on = on or next(iter(book.lists_by_date(context.today)), None)
        if not (on and (plan := plan_from(book, on, context.language, context.today)).parts):
            raise Refusal(
                context.say("list_nobody_left", list=on.name) if on else context.say("list_none"), "said"
            )
        return plan
    if not changes.people:
        raise Refusal("There is no plan yet. List the people.", "said")
    brief = context.shopping.brief
    if brief.who or context.shopping.plan:
        names = [relationship_named(person.who) or person.who for person in changes.people]
        require_leave([word for name in names if name != brief.who for word in ways_to_say(name)], evidence)
    given = (changes.total, changes.each, *(person.share for person in changes.people))
    amounts = [Decimal(str(amount)) for amount in given if amount]
    if not (amounts or brief.who) and (total := brief.budget_max):  # given before anyone was named
        return Plan(parts=(), limit=total, currency=total.currency, language=context.language)
    currency = currency_meant(changes.currency, amounts, evidence, brief)
    return Plan(parts=(), currency=currency, language=context.language)


def _known(brief: Brief, changes: PlanChanges, context: Context) -> Brief:
    """With what is known of them from before, unless the plan has several of their kind."""
    if sum((relationship_named(each.who) or each.who) == brief.who for each in changes.people) > 1:
        return brief
    known = context.shopping.briefs.get(brief.who) or recalled(
        brief.relationship, brief.name, brief.occasion, context
    )
    brief = with_memory(brief, known)
    return brief.model_copy(update={"budget_max": brief.budget_max if not changes.total else None})


def _changes(before: Plan, plan: Plan) -> Iterator[Change]:
    if plan.total != before.total:
        rises = bool(before.total and (not plan.total or plan.total.exceeds(before.total)))
        was = plan.say("change_was", before=before.total) if before.total else ""
        yield Change(
            text=plan.say("change", label=plan.say("label_total"), value=plan.total) + was, loosens=rises
        )
    old = {part.name: part.brief for part in before.parts}
    if old.keys() != {part.name for part in plan.parts}:
        yield Change(text=plan.say("change", label=plan.say("label_relationship"), value=plan.names()))
    for part in (part for part in plan.parts if part.name in old):
        for change in changes_between(old[part.name], part.brief, plan.language):
            is_share = change.text.startswith(plan.say("label_budget_max"))
            if part.is_fixed or not is_share:  # the rest follow from the split
                loosens = change.loosens and not is_share
                yield Change(text=f"{plan.label(part)} · {change.text}", loosens=loosens)


def _in_words(before: Plan, plan: Plan) -> str:
    is_same = [part.brief for part in plan.parts] == [part.brief for part in before.parts]
    lines = [] if is_same else [plan.in_words()]
    if not before.parts and (ageless := [part for part in plan.parts if "age" in part.brief.unknown()]):
        lines.append(plan.say("plan_ask_age", names=plan.names(ageless)))
    return " ".join(lines + [plan.say("plan_next" if plan.total else "plan_ask_budget")] * (not plan.agreed))


PLAN_GIFTS = Tool(
    name="plan_gifts",
    description="Only for separate gifts for several people: start a plan, or change the open one. "
    "Code splits the budget and, after go_ahead, searches for each.",
    arguments=PlanChanges,
    run=plan_gifts,
    doing="Drawing up a plan",
    checks=("said",),
)
EDIT_PLAN = replace(PLAN_GIFTS, name="edit_plan", doing="Updating the plan")  # what the plan's card calls
