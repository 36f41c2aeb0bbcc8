"""The People page: the gift lists, and everyone who is remembered."""

from datetime import date

import streamlit as st

from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.reminders import as_calendar
from tools.lists.sheets import as_csv
from tools.lists.wording import Wording
from ui.web import visit
from ui.web.coming_up import coming_up
from ui.web.escaping import escape
from ui.web.people import editing, importing, terms

EVERYONE = ""


def page() -> None:
    st.set_page_config(layout="wide")
    book, today = visit.people().book(), date.today()
    names = {each.id: each.name for each in book.lists_by_date(today)} | {EVERYONE: "Everyone"}
    if st.session_state.get("list") not in names:
        st.session_state["list"] = next(iter(names))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("People", anchor=False, width="content")
        st.selectbox(
            "List", names, format_func=names.__getitem__, key="list", label_visibility="collapsed", width=260
        )
        on = book.lists.get(st.session_state["list"])
        if st.button("New list", icon=":material/add:"):
            terms.edit(None)
        if on and st.button("Edit list", icon=":material/tune:"):
            terms.edit(on)
        if st.button("Import", icon=":material/upload:"):
            importing.import_people(on)
        with st.popover("Export", icon=":material/download:", disabled=not book.people):
            name = on.name if on else "People"
            st.download_button(
                "Spreadsheet (CSV)",
                lambda: as_csv(book, on, today),
                f"{name}.csv",
                "text/csv",
                on_click="ignore",
            )
            st.download_button(
                "Calendar with reminders",
                lambda: as_calendar(book, today),
                "gifts.ics",
                "text/calendar",
                on_click="ignore",
            )
    if on:
        _progress(on)
    elif not book.people:
        st.info(
            "Nobody is remembered. Add someone below, import a sheet, or say in the chat: “Put Priya, $40, on my Christmas list.”"
        )
    coming_up(book, days=366, most=3)
    editing.table(book, on)
    _caption(book)


def _progress(on: GiftList) -> None:
    done, left = len(on.entries) - len(on.waiting), on.left
    with st.container(horizontal=True):
        st.metric("Bought", f"{done} of {len(on.entries)}")
        st.metric("Spent", escape(on.spent))
        st.metric(
            "Committed",
            escape(on.committed),
            help="In approved drafts that you have not yet marked as bought",
        )
        st.metric(f"Left of {escape(on.limit)}" if left else "Left", escape(left) if left else "No budget")
        st.metric("Date", f"{on.day.day} {on.day:%b %Y}" if on.day else "None")
    st.progress(done / (len(on.entries) or 1))
    if warning := Wording("en", date.today()).warning(on):
        st.warning(escape(warning), icon=":material/warning:")


def _caption(book: Book) -> None:
    if book.people:
        st.caption(
            "Someone is here only because you asked. Their tastes carry over to every conversation, and their past gifts are not offered again."
        )
