"""The brief, to read and to edit."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from agent import actions
from agent.gifts import buttons
from agent.models.builtin.reader import read
from agent.store.log import Log
from data.errors import Problem
from data.money import DEFAULT_CURRENCY, Money, currencies
from data.text import stems
from data.vocabulary import term_in
from tools.shopping.brief import Brief
from tools.shopping.changes import SHOWN
from ui.web import visit
from ui.web.boxes import age_box, amount_box
from ui.web.escaping import escape
from ui.web.visit import words
from ui.wording import rate_notice

BADGES = {"assumed": "orange", "remembered": "blue"}


def brief_panel(log: Log) -> None:
    brief = log.state.shopping.brief
    st.subheader(words("brief"), anchor=False)
    describe(brief)
    editor = st.expander(words("edit_brief"), type="compact", key="editing-brief", on_change="rerun")
    with editor:
        if editor.open:  # closed or not, a form takes the browser long to draw
            key = f"brief-{hash(brief.model_dump_json())}"
            brief_form(brief, key, on_save=lambda new: visit.do(buttons.edit_brief(new)))
    if brief.who:
        st.button(
            words("update_remembered" if brief.remembered else "remember_person"),
            icon=":material/bookmark:",
            on_click=visit.handler(visit.app().remember),
            args=[log],
        )
        st.caption(words("remember_caption"))


def describe(brief: Brief) -> None:
    def shown(field: str, value: object, entry: str | None = None) -> str:
        origin = brief.origins.get(f"{field}:{entry}") or brief.origins.get(field) or ""
        return escape(value) + (f" :{BADGES[origin]}-badge[{words(origin)}]" if origin in BADGES else "")

    language = visit.language()
    rows = {name: shown(name, value) for name in SHOWN if (value := brief.written(name, language))}
    for name in ("interests", "avoid"):
        rows[name] = ", ".join(shown(name, term_in(language, entry), entry) for entry in getattr(brief, name))
    lines = (f":gray[{words(f'label_{name}')}] {value}" for name, value in rows.items() if value)
    st.markdown("  \n".join(lines) or words("nothing_yet"))
    if brief.currency not in (None, DEFAULT_CURRENCY):
        st.caption(escape(rate_notice(language)))


def brief_form(brief: Brief, key: str, on_save: Callable[[Brief], None]) -> None:
    with st.form(key, border=False):
        st.text_input(
            words("label_relationship"), brief.relationship or "", max_chars=80, key=f"{key}-relationship"
        )
        st.text_input(words("label_name"), brief.name or "", max_chars=80, key=f"{key}-name")
        age_box(words("label_age"), brief.age, f"{key}-age")
        st.text_input(
            words("label_profession"), brief.profession or "", max_chars=80, key=f"{key}-profession"
        )
        st.text_input(words("label_gender"), brief.gender or "", max_chars=80, key=f"{key}-gender")
        for name in ("interests", "avoid"):
            entries = ", ".join(getattr(brief, name))
            st.text_area(
                words("by_commas", label=words(f"label_{name}")), entries, max_chars=1000, key=f"{key}-{name}"
            )
        _this_occasion(brief, key)
        visit.show_problem(key)  # here, as on a phone the sidebar covers the page
        st.form_submit_button(words("save"), on_click=visit.handler(_save, key), args=[brief, key, on_save])


def _this_occasion(brief: Brief, key: str) -> None:
    for name, label in (("budget_min", words("spend_at_least")), ("budget_max", words("spend_at_most"))):
        amount_box(label, getattr(brief, name), f"{key}-{name}")
    currency = brief.currency or DEFAULT_CURRENCY
    known = sorted({currency, *currencies(), *visit.app().catalog.index().currencies})
    st.selectbox(words("currency"), known, known.index(currency), key=f"{key}-currency")
    st.text_input(words("label_occasion"), brief.occasion or "", max_chars=80, key=f"{key}-occasion")
    st.date_input(words("label_needed_by"), brief.needed_by, key=f"{key}-needed_by")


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
    texts = {
        name: " ".join(phrases(name)) or None for name in ("relationship", "profession", "gender", "occasion")
    }
    if texts["relationship"] != brief.relationship and texts["gender"] == brief.gender:
        texts["gender"] = read(f"my {texts['relationship']}").gender  # the old one was the mother's
    on_save(
        brief.edited(
            **texts,
            name=actions.storable(typed("name") or "") or None,
            age=typed("age"),
            budget_min=low,
            budget_max=high,
            interests=phrases("interests"),
            avoid=phrases("avoid"),
            needed_by=typed("needed_by"),
        )
    )
