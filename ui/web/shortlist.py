"""The shortlist: one button that is always in view, and the comparison that it opens."""

import streamlit as st

from agent.events import Clicked
from agent.gifts import buttons
from agent.store.conversations import shorten
from agent.store.log import IMPORTED, Log
from ui.shortlist import side_by_side
from ui.web import visit
from ui.web.escaping import escape
from ui.web.gift_cards import choose_button
from ui.web.visit import words


def shortlist_button(log: Log) -> None:
    saved = log.state.shopping.shortlist
    if saved and st.button(
        words("shortlist_compare", count=len(saved)), icon=":material/bookmark:", key="shortlist"
    ):
        st.dialog(words("shortlist"), width="large")(_compare)(log, len(log.events))


def _compare(log: Log, opened_at: int) -> None:
    state, photos = log.refresh(), log.owner != IMPORTED
    if not state.shopping.shortlist or any(isinstance(event, Clicked) for event in log.events[opened_at:]):
        st.rerun()
    st.html(side_by_side(state.shopping, photos=photos))
    for card in state.shopping.shortlist:
        product = card.product
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(escape(shorten(product.shown.title, 60)), width="stretch")
            choose_button(product, f"saved-{product.id}")
            drop = buttons.shortlist(product.id, keep=False)
            st.button(
                words("remove"), key=f"unsave-{product.id}", type="tertiary", on_click=visit.do, args=[drop]
            )
    visit.show_problem()
    page = side_by_side(state.shopping, whole_page=True, photos=photos)
    st.download_button(
        words("shortlist_download"),
        page,
        "gift-ideas.html",
        "text/html",
        icon=":material/download:",
        on_click="ignore",
    )
