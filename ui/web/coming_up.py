"""What is coming up, each with a button that starts on the gift."""

from datetime import date

import streamlit as st

from agent.gifts import buttons
from tools.lists.book import Book
from tools.lists.gift_list import GiftList
from tools.lists.occasions import Occasion
from tools.lists.upcoming import upcoming
from ui.web import visit
from ui.web.escaping import escape
from ui.web.visit import words


def coming_up(book: Book, days: int, most: int) -> None:
    with st.container(horizontal=True):
        for place, each in enumerate(upcoming(book, date.today(), days)[:most]):
            icon = ":material/redeem:" if each.list_id else ":material/cake:"
            if st.button(
                escape(each.in_words(visit.language())), key=f"coming-{place}", icon=icon, wrap=True
            ):
                find_a_gift(
                    book,
                    each.person,
                    book.lists.get(each.list_id or ""),
                    None if each.list_id else "birthday",
                )


def find_a_gift(book: Book, person: str, on: GiftList | None, occasion: str | None = None) -> None:
    """In a new conversation."""
    label = words("said_find", who=book.labels.get(person, ""))
    occasion = occasion or (Occasion.named(on.name).known if on else None)
    log = visit.begin(label, buttons.find_a_gift(book.labels.get(person, ""), occasion, label))
    st.switch_page(visit.page_at(""), query_params={"c": log.id})
