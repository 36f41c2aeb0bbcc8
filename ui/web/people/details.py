"""One person: their ideas, their past gifts and how those went down, and erasing them."""

from datetime import date

import streamlit as st

from agent.actions import storable
from tools.lists.book import Book
from tools.lists.person import Gift
from tools.lists.wording import Wording
from ui.web import visit
from ui.web.escaping import escape, link

PLACE = "details"
REMAINS = (
    "They are erased from People and from every list, with their ideas and gifts, and this cannot be undone. "
    "Past conversations still hold whatever was said or shown of them: delete those from the chat's sidebar."
)


@st.dialog("Details", width="medium", on_dismiss="rerun")
def details(person_id: str) -> None:
    book, wording = visit.people().book(), Wording("en", date.today())
    if not (person := book.people.get(person_id)):
        st.rerun()
    st.subheader(escape(book.labels[person_id]), anchor=False)
    st.text(", ".join(wording.facts(None, person.model_copy(update={"past": ()}))))
    for on in book.lists_by_date(date.today(), person_id):
        entry = on.entries[person_id]
        st.markdown(f"**{escape(on.name)}**: {entry.status}")
        for label, gifts in (("Idea", entry.ideas), ("Drafted", entry.drafted)):
            for gift in gifts:
                st.markdown(
                    f":gray[{label}] {link(wording.gift(gift), gift.url) if gift.url else escape(wording.gift(gift))}"
                )
    st.markdown("**Past gifts**")
    for place, gift in enumerate(book.history(person_id)):
        key = f"reaction-{person_id}-{place}-{gift.title}"
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = escape(wording.gift(gift.model_copy(update={"reaction": ""})))
            st.text_input(
                label,
                gift.reaction,
                300,
                key,
                placeholder="How did it go down?",
                on_change=_react,
                args=[person_id, gift, key],
            )
            if gift in person.past:
                st.button(
                    "Remove",
                    key=f"remove-{key}",
                    type="tertiary",
                    on_click=_replace,
                    args=[person_id, gift, None],
                )
    with (
        st.form("past-gift", clear_on_submit=True, border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        st.text_input("Another past gift", max_chars=200, key="past-title")
        st.number_input("Year", 1900, date.today().year, None, key="past-year", width=100)
        st.form_submit_button("Add", on_click=visit.handler(_add, PLACE), args=[person_id])
    visit.show_problem(PLACE)
    with st.expander("Erase this person", type="compact"):
        st.write(REMAINS)
        st.button(
            f"Erase {escape(book.labels[person_id])}",
            type="primary",
            on_click=visit.handler(visit.people().erase, PLACE),
            args=[person_id],
        )


def _add(person_id: str) -> None:
    if title := storable(st.session_state["past-title"]):
        _replace(person_id, None, Gift(title=title, year=st.session_state["past-year"]))


def _react(person_id: str, gift: Gift, key: str) -> None:
    visit.handler(
        lambda: _replace(
            person_id, gift, gift.model_copy(update={"reaction": storable(st.session_state[key])})
        ),
        PLACE,
    )()


def _replace(person_id: str, old: Gift | None, new: Gift | None) -> None:
    def change(book: Book) -> Book:
        return book.with_past_gift(person_id, old, new) if person_id in book.people else book

    visit.people().change(change)
    st.toast("Saved")
