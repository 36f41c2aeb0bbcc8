"""A plan is a list in hand: one can be drawn from the other, and a plan that has a list writes through to it."""

from datetime import date

from tools.group.plan import MAX_PEOPLE, Part, Plan
from tools.lists.book import Book
from tools.lists.gift_list import Entry, GiftList
from tools.lists.keeping import with_brief


def plan_from(book: Book, on: GiftList, language: str, today: date) -> Plan:
    """For the next few with nothing drafted. Those with no budget share what the total leaves."""
    waiting = [person for person in on.waiting if not on.entries[person].drafted]
    briefs = [book.recalled(person, today, on) for person in waiting[:MAX_PEOPLE]]
    parts = [
        Part(name=brief.who, brief=brief).with_share(
            brief.budget_max and brief.budget_max.to(on.currency), "remembered"
        )
        for brief in briefs
    ]
    unset = sum(not on.entries[person].budget for person in waiting)
    spare = (
        on.left.minor - on.sum(on.entries[person].budget for person in waiting).minor
        if on.total and on.left
        else 0
    )
    if unset and spare >= unset:
        share = on.spent.model_copy(update={"minor": spare // unset})
        parts = [part if part.share else part.with_share(share, "remembered") for part in parts]
    return Plan(parts=tuple(parts), currency=on.currency, language=language, list_id=on.id)


def with_plan(book: Book, plan: Plan, before: Plan | None, today: date) -> tuple[Book, Plan]:
    """Only what has changed since `before`, so that an edit made elsewhere stands. Leaving a plan is not leaving its list."""
    if plan.list_id not in book.lists:
        return book, plan
    list_id, old = str(plan.list_id), {part.name: part for part in before.parts} if before else {}
    for part in plan.parts:
        was = old.get(part.name)
        if was and (was.brief == part.brief or not book.behind(part.brief)):
            continue
        book, person = with_brief(book, part.brief, (), today)
        entry = book.lists[list_id].entries.get(person.id, Entry())
        budget = entry.budget if was and was.share == part.share else part.share or entry.budget
        book = book.with_entry(list_id, person.id, entry.model_copy(update={"budget": budget}))
        plan = plan.with_part(
            part.model_copy(
                update={"brief": part.brief.model_copy(update={"person": person.id, "list_id": list_id})}
            )
        )
    if (
        not before
        and plan.limit
        and not book.lists[list_id].total
        and len(book.lists[list_id].entries) == len(plan.parts)
    ):
        book = book.with_list(
            book.lists[list_id].model_copy(update={"total": plan.limit.to(book.lists[list_id].currency)})
        )
    return book, plan
