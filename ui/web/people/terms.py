"""Starting a list, and changing or deleting one."""

from datetime import date

import streamlit as st

from agent.actions import storable
from data.errors import Problem
from data.money import DEFAULT_CURRENCY, Money, currencies
from data.text import plain
from tools.lists.book import Book
from tools.lists.gift_list import Entry, GiftList
from tools.lists.occasions import Occasion
from tools.lists.person import new_id
from ui.web import visit
from ui.web.boxes import amount_box
from ui.web.people.editing import start_afresh

PLACE = "terms"


@st.dialog("Gift list")
def edit(on: GiftList | None) -> None:
    if st.session_state.pop("terms-done", False):
        st.rerun()
    book, key = visit.people().book(), f"terms-{hash(on and on.model_dump_json())}"
    with st.form(key, border=False):
        st.text_input("Name", on.name if on else "", 80, f"{key}-name", placeholder="Christmas")
        st.session_state.setdefault(f"{key}-day", on and on.day)
        st.date_input("Date", None, key=f"{key}-day", min_value=date(2000, 1, 1))
        amount_box("Total, if there is one", on.total if on else None, f"{key}-total")
        known = currencies()
        if not on:
            st.selectbox("Currency", known, known.index(DEFAULT_CURRENCY), key=f"{key}-currency")
        others = {id_: label for id_, label in book.labels.items() if not (on and id_ in on.entries)}
        st.multiselect(
            "Add people whom you have already", others, format_func=others.__getitem__, key=f"{key}-people"
        )
        visit.show_problem(PLACE)
        st.form_submit_button(
            "Save list", type="primary", on_click=visit.handler(_save, PLACE), args=[on, key]
        )
    if on:
        with st.expander("Delete this list", type="compact"):
            st.write("Its budgets and ideas go, for good. Its people stay, and so does what you bought them.")
            st.button("Delete", on_click=visit.handler(_delete, PLACE), args=[on.id])


def _save(drawn: GiftList | None, key: str) -> None:
    name, day, total, people = (
        st.session_state[f"{key}-{field}"] for field in ("name", "day", "total", "people")
    )
    if not (name := " ".join(storable(name).split())):
        raise Problem("A list needs a name.")
    old = drawn or GiftList(id=new_id(), name="", currency=st.session_state[f"{key}-currency"])
    if not drawn and (feast := Occasion.named(name).day(date.today())):
        name, day = Occasion.named(name).title(day or feast, "en"), day or feast
    typed = {"name": name, "day": day, "total": Money.of(str(total), old.currency) if total else None}

    def change(book: Book) -> Book:
        if any(plain(each.name) == plain(name) and each.id != old.id for each in book.lists.values()):
            raise Problem("There is a list of that name already.")
        on = book.lists.get(old.id, old).model_copy(
            update={field: value for field, value in typed.items() if value != getattr(old, field)}
        )
        for person in (id_ for id_ in people if id_ in book.people and id_ not in on.entries):
            on = on.with_entry(person, Entry())
        return book.with_list(on)

    visit.people().change(change)
    st.session_state.update({"list": old.id, "terms-done": True})
    start_afresh(f"Saved {name}.")


def _delete(list_id: str) -> None:
    visit.people().change(lambda book: book.without_list(list_id) if list_id in book.lists else book)
    st.session_state["terms-done"] = True
