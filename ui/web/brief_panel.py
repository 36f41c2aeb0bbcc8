"""The brief, to read and to edit."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from agent import actions
from agent.gifts import buttons
from agent.store.log import Log
from data.errors import Problem
from data.money import DEFAULT_CURRENCY, Money, currencies
from data.text import stems
from tools.shopping.brief import Brief
from tools.shopping.changes import LABELS
from ui.web import visit
from ui.web.escaping import escape
from ui.wording import rate_notice

BADGES = {"assumed": " :orange-badge[assumed]", "remembered": " :blue-badge[remembered]"}


def brief_panel(log: Log) -> None:
    brief = log.state.shopping.brief
    st.subheader("Brief", anchor=False)
    describe(brief)
    editor = st.expander("Edit the brief", type="compact", key="editing-brief", on_change="rerun")
    with editor:
        if editor.open:  # closed or not, a form takes the browser long to draw
            key = f"brief-{hash(brief.model_dump_json())}"
            brief_form(brief, key, on_save=lambda new: visit.do(buttons.edit_brief(new)))
    if brief.who:
        st.button(
            "Update what is remembered" if brief.remembered else "Remember this person",
            icon=":material/bookmark:",
            on_click=visit.handler(visit.app().remember),
            args=[log],
        )
        st.caption("Keeps their tastes and gifts for next time. Edit or erase them under People.")


def describe(brief: Brief) -> None:
    def shown(field: str, value: object, entry: str | None = None) -> str:
        origin = brief.origins.get(f"{field}:{entry}") or brief.origins.get(field)
        return escape(value) + BADGES.get(origin or "", "")

    rows = {
        label: shown(name, value)
        for name, label in LABELS.items()
        if (value := getattr(brief, name)) is not None
    }
    rows["Budget"] = escape(brief.budget_in_words() or "")
    rows["Likes"] = ", ".join(shown("interests", entry, entry) for entry in brief.interests)
    rows["Avoid"] = ", ".join(shown("avoid", entry, entry) for entry in brief.avoid)
    st.markdown(
        "  \n".join(f":gray[{label}] {value}" for label, value in rows.items() if value) or "Nothing yet."
    )
    if brief.currency not in (None, DEFAULT_CURRENCY):
        st.caption(escape(rate_notice()))


def brief_form(brief: Brief, key: str, on_save: Callable[[Brief], None], lasting_only: bool = False) -> None:
    with st.form(key, border=False):
        st.text_input("For", brief.relationship or "", max_chars=80, key=f"{key}-relationship")
        st.text_input("Name", brief.name or "", max_chars=80, key=f"{key}-name")
        st.number_input("Age", 0, 150, brief.age, key=f"{key}-age")
        st.text_input("Work", brief.profession or "", max_chars=80, key=f"{key}-profession")
        st.text_input("Gender", brief.gender or "", max_chars=80, key=f"{key}-gender")
        for name, label in (("interests", "Likes"), ("avoid", "Avoid")):
            entries = ", ".join(getattr(brief, name))
            st.text_area(f"{label}, separated by commas", entries, max_chars=1000, key=f"{key}-{name}")
        if not lasting_only:
            _this_occasion(brief, key)
        st.form_submit_button("Save", on_click=_save, args=[brief, key, on_save])


def _this_occasion(brief: Brief, key: str) -> None:
    for name, label in (("budget_min", "Spend at least"), ("budget_max", "Spend at most")):
        budget = getattr(brief, name)
        st.number_input(label, 0.0, 1e15, budget and float(budget.amount), 5.0, key=f"{key}-{name}")
    currency = brief.currency or DEFAULT_CURRENCY
    known = sorted({currency, *currencies(), *visit.app().catalog.index().currencies})
    st.selectbox("Currency", known, known.index(currency), key=f"{key}-currency")
    st.text_input("Occasion", brief.occasion or "", max_chars=80, key=f"{key}-occasion")
    st.date_input("Needed by", brief.needed_by, key=f"{key}-needed_by")


@visit.handler
def _save(brief: Brief, key: str, on_save: Callable[[Brief], None]) -> None:
    def typed(name: str) -> Any:
        return st.session_state.get(f"{key}-{name}")

    def phrases(name: str) -> tuple[str, ...]:
        parts = [part.lower() for part in re.split("[,;\n]", typed(name) or "") if stems(part)]
        return tuple(dict.fromkeys(map(actions.clean, parts)))

    low, high = (
        Money.of(str(typed(name)), typed("currency")) if typed(name) else None
        for name in ("budget_min", "budget_max")
    )
    if low and high and low.exceeds(high):
        raise Problem("The least to spend is more than the most to spend.")
    on_save(
        brief.edited(
            **{
                name: " ".join(phrases(name)) or None
                for name in ("relationship", "profession", "gender", "occasion")
            },
            name=actions.storable(typed("name") or "") or None,
            age=typed("age"),
            budget_min=low,
            budget_max=high,
            interests=phrases("interests"),
            avoid=phrases("avoid"),
            needed_by=typed("needed_by"),
        )
    )
