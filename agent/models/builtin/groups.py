"""What the reader finds in a message about several people, as arguments for plan_gifts."""

from decimal import ROUND_DOWN, Decimal
from functools import lru_cache
from typing import Any

from agent.models.builtin.learned.acts import guess
from agent.models.builtin.listing.hearing import described
from agent.models.builtin.listing.naming import everyone_in
from agent.models.builtin.plan_words import cued, leaves, read_changes
from agent.models.builtin.reader.group import Group, Member, read_group
from agent.models.builtin.reader.message import Message
from tools.group.plan import MAX_PEOPLE, Plan
from tools.shopping.revision import among
from tools.shopping.state import Said

Json = dict[str, Any]
SEVERAL = 0.15  # of the likeliest act's odds


def plan_changes(said: Said, plan: Plan | None, has_cards: bool) -> Json | None:
    """None unless the message asks for a plan, or changes the open one."""
    if not plan and (named := _by_name(said, has_cards)):
        return named | {"quote": said.text}
    if group := new_group(said, plan, has_cards):
        return _first_plan(group) | {"cancel": bool(plan), "quote": said.text}
    changes = read_changes(plan, said) if plan and not leaves(plan, said) else None
    return changes.model_dump(exclude_defaults=True) | {"quote": said.text} if changes else None


def _by_name(said: Said, has_cards: bool) -> Json | None:
    """People who have names are read as a list's are, whether or not they are to be kept."""
    people = everyone_in(said.text)
    if len(people) < 2 or not any(person.name for person in people):
        return None
    rows, terms = described(said.text, people, said.day)
    is_plain = all(said.text[each.start].isupper() for each in people if each.name) or _is_a_group(said)
    if not (
        (is_plain and sum("budget" in row for row in rows) > 1)
        or (
            _asks_for_several(said.text)
            and (_group_in(said) or not has_cards)
            and not Message(said.text).has("one_gift")
            and _is_a_group(said)
        )
    ):
        return None
    if (
        not terms["total"]
        and len(budgets := [row for row in rows if "budget" in row]) == 1
        and budgets[0] is rows[-1]
    ):
        terms["total"] = rows[-1].pop("budget")
    kept = ("who", "relationship", "age", "interests", "avoid")
    return terms | {
        "people": [
            {name: row[name] for name in kept if name in row}
            | ({"share": row["budget"]} if "budget" in row else {})
            for row in rows
        ]
    }


def _is_a_group(said: Said) -> bool:
    (odds,) = guess([said.text])
    return bool(_group_in(said)) or odds["group"] + odds["list/add"] > 0.5


def new_group(said: Said, plan: Plan | None, has_cards: bool) -> Group | None:
    if not (group := _group_in(said)):
        return None
    if plan:
        known = all(plan.called(member.relationship) for member in group.members)
        return None if known or cued(said.text, "add") else group
    if not (group.each or any(member.share for member in group.members) or _asks_for_several(said.text)):
        return None
    # Beside cards or a question, "one for my two sisters" is more likely about those.
    is_busy = has_cards or said.answering in ("interests", "age")
    has_budget = group.total or group.each or any(member.share for member in group.members)
    return group if has_budget or not is_busy or Message(said.text).has("several_gifts") else None


def _asks_for_several(text: str) -> bool:
    """The rules count people; the classifier knows whether each is to get a gift, or a slice of one cake."""
    (odds,) = guess([text])
    return (
        Message(text).has("in_all")
        or Message(text).has("several_gifts")
        or odds["group"] >= SEVERAL * max(odds.values())
    )


def shares_fit(group: Group) -> bool:
    shares = [member.share or group.each or 0 for member in group.members for _ in range(member.count)]
    return not group.total or sum(shares) < group.total or (all(shares) and sum(shares) == group.total)


@lru_cache(maxsize=256)
def _group_in(said: Said) -> Group | None:
    return read_group(said.text, said.day)


def _first_plan(group: Group) -> Json:
    fits = shares_fit(group) if group.size <= MAX_PEOPLE else False
    people = [
        _person(member, place, group) | ({"share": _cents(member.share)} if member.share and fits else {})
        for member in group.members
        for place in range(min(member.count, MAX_PEOPLE + 1))
    ]
    amounts = {
        "total": _cents(group.total),
        "each": _cents(group.each) if fits else None,
        "currency": group.currency,
    }
    return {"people": people[: 4 * MAX_PEOPLE]} | {name: value for name, value in amounts.items() if value}


def _person(member: Member, place: int, group: Group) -> Json:
    own, shared = member.reading, group.shared
    avoid = [*own.avoid, *(entry for entry in shared.avoid if entry not in own.interests)][:50]
    deadline = own.needed_by or shared.needed_by
    values = {
        "who": member.relationship,
        "age": member.ages[place] if member.ages else own.age,
        "interests": [entry for entry in (*own.interests, *shared.interests) if not among(entry, avoid)][:50],
        "avoid": avoid,
        "needed_by": deadline and str(deadline),
        **{name: getattr(own, name) for name in ("gender", "profession", "closeness")},
        **{name: getattr(own, name) or getattr(shared, name) for name in ("occasion", "country")},
    }
    return {name: value for name, value in values.items() if value not in (None, [])}


def _cents(amount: Decimal | None) -> float | None:
    return float(amount.quantize(Decimal("0.01"), ROUND_DOWN)) if amount else None
