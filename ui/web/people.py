"""The People page: everything that is remembered, to see, edit and erase."""

from functools import partial

import streamlit as st

from data.errors import Problem
from tools.shopping.brief import Brief
from tools.shopping.people import Person
from ui.web import visit
from ui.web.brief_panel import brief_form, describe
from ui.web.escaping import escape


def page() -> None:
    st.set_page_config(layout="centered")
    st.title("People", anchor=False)
    st.caption(
        "Someone is listed only if you pressed Remember in a conversation. Their tastes carry over, and "
        "their gifts are not offered again. Erasing leaves past conversations, which you can delete in the chat."
    )
    visit.show_problem()
    people = visit.app().people(visit.visitor())
    everyone = people.everyone()
    if not everyone:
        st.info("Nobody is remembered.")
    for name, person in everyone.items():
        with st.container(border=True):
            st.subheader(escape(name.capitalize()), anchor=False)
            describe(person.brief)
            for product_id, title in person.gifts.items():
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.markdown(f":gray[Given] {escape(title)}")
                    st.button(
                        "Remove",
                        key=f"{name}-{product_id}",
                        type="tertiary",
                        on_click=_remove,
                        args=[person, product_id],
                    )
            with st.expander("Edit", type="compact"):
                brief_form(
                    person.brief,
                    f"person-{hash(person.model_dump_json())}",
                    partial(_save, person),
                    lasting_only=True,
                )
            st.button("Erase", key=f"erase-{name}", on_click=visit.handler(people.erase), args=[name])


@visit.handler
def _remove(person: Person, product_id: str) -> None:
    gifts = {other: title for other, title in person.gifts.items() if other != product_id}
    visit.app().people(visit.visitor()).save(Person(brief=person.brief, gifts=gifts))


def _save(person: Person, brief: Brief) -> None:
    people, renamed = visit.app().people(visit.visitor()), brief.who != person.brief.who
    if not brief.who or (renamed and brief.who in people.everyone()):
        raise Problem("Each person needs a name of their own under “Name” or “For”.")
    people.save(Person(brief=brief, gifts=person.gifts))
    if renamed:
        people.erase(person.brief.who)
