"""The editable plan for several people."""

from typing import Any

import streamlit as st
from pydantic import ValidationError

from agent.gifts import buttons
from data.errors import Problem
from data.money import Money
from tools.group.plan import Part, Plan
from tools.group.plan_changes import PersonChanges, PlanChanges
from ui.web import visit
from ui.web.boxes import age_box, amount_box
from ui.web.escaping import escape
from ui.web.visit import words


def plan_card(plan: Plan, key: str) -> None:
    with st.form(key):
        st.subheader(words("the_plan"), anchor=False)
        for part in plan.parts:
            _person(plan, part, f"{key}-{part.name}")
        with st.container(horizontal=True):
            _amount(words("total_in", currency=plan.currency), plan.total, f"{key}-total")
            st.text_input(
                words("add_someone"), key=f"{key}-add", placeholder=words("someone_example"), max_chars=80
            )
        st.caption(words("plan_caption"))
        with st.container(horizontal=True):
            st.form_submit_button(words("go_ahead"), type="primary", on_click=_submit, args=[plan, key, True])
            st.form_submit_button(words("update_plan"), on_click=_submit, args=[plan, key, False])
            if not plan.list_id:
                st.form_submit_button(
                    words("keep_plan"),
                    on_click=visit.do,
                    args=[buttons.keep_plan(plan.parts[0].brief.occasion or "", words("said_keep_plan"))],
                )
            cancel = buttons.edit_plan(PlanChanges(cancel=True), words("said_drop_plan"))
            st.form_submit_button(words("drop_plan"), type="tertiary", on_click=visit.do, args=[cancel])


def reason_and_swap(plan: Plan, part: Part) -> None:
    """Under a person's line on the approval card."""
    who = plan.label(part)
    changes = PlanChanges(people=[PersonChanges(who=part.name, swap=True)])
    swap = buttons.edit_plan(changes, words("said_swap", who=who))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(escape(part.reason), width="stretch")
        st.button(
            words("swap", who=escape(who)),
            type="tertiary",
            icon=":material/swap_horiz:",
            on_click=visit.do,
            args=[swap],
        )


def _person(plan: Plan, part: Part, key: str) -> None:
    brief = part.brief
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, horizontal_alignment="distribute"):
            st.markdown(f"**{escape(plan.label(part))}**")
            st.checkbox(words("remove"), key=f"{key}-remove")
        with st.container(horizontal=True):
            _amount(words("share"), part.share, f"{key}-share")
            if brief.may_be_a_child:
                age_box(words("label_age"), brief.age, f"{key}-age", width=80)
            st.text_input(words("label_interests"), ", ".join(brief.interests), key=f"{key}-interests")
            st.text_input(words("label_avoid"), ", ".join(brief.avoid), key=f"{key}-avoid")


def _amount(label: str, money: Money | None, key: str) -> None:
    amount_box(label, money, key, width=110)


def _number(money: Money | None) -> float | None:
    return float(money.amount) if money else None


@visit.handler
def _submit(plan: Plan, key: str, go_ahead: bool) -> None:
    typed = st.session_state
    people = [person for part in plan.parts if len(person := _edits(part, f"{key}-{part.name}")) > 1]
    if added := typed[f"{key}-add"].strip():
        people.append({"who": added, "add": True})
    total = typed[f"{key}-total"] if typed[f"{key}-total"] != _number(plan.total) else None
    try:
        changes = PlanChanges.model_validate({"people": people, "total": total, "go_ahead": go_ahead})
    except ValidationError as error:
        fault = error.errors()[0]
        field = next(name for name in reversed(fault["loc"]) if isinstance(name, str))
        raise Problem(f"The plan was not changed. {field.capitalize()}: {fault['msg']}.") from None
    visit.do(buttons.edit_plan(changes, words("said_go_ahead" if go_ahead else "said_edited_plan")))


def _edits(part: Part, key: str) -> dict[str, Any]:
    """Only what differs, so that an untouched share stays free to move."""
    typed, brief = st.session_state, part.brief
    edits: dict[str, Any] = {"who": part.name}
    if typed[f"{key}-remove"]:
        return edits | {"remove": True}
    for name, before in (("share", _number(part.share)), ("age", brief.age)):
        if typed.get(f"{key}-{name}") not in (None, before):
            edits[name] = typed[f"{key}-{name}"]
    for name, entries in (("interests", brief.interests), ("avoid", brief.avoid)):
        now = [entry.strip() for entry in typed[f"{key}-{name}"].split(",") if entry.strip()]
        if now != list(entries):
            edits[name] = now
            edits["forget"] = edits.get("forget", []) + [entry for entry in entries if entry not in now]
    return edits
