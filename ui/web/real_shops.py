"""The switch that lets a search leave this machine, and what it says of that."""

from urllib.parse import urlsplit

import streamlit as st

from agent.gifts import buttons
from agent.state import State
from ui.web import visit
from ui.web.escaping import escape
from ui.web.visit import words

SWITCH = "real-shops"


def switch(state: State) -> None:
    app = visit.app()
    st.session_state[SWITCH] = state.config.live_search_or(app.settings)
    with st.container(gap=None):
        st.toggle(
            words("press_shops"),
            key=SWITCH,
            disabled=not app.shops,
            on_change=lambda: _turn(st.session_state[SWITCH]),
        )
        st.caption(_disclosure())


def offer(state: State, key: str) -> None:
    """Beside the cards, until the shopper has chosen either way."""
    app = visit.app()
    if app.shops and state.config.live_search is None and not state.config.live_search_or(app.settings):
        st.button(
            words("press_shops"),
            key=f"shops-{key}",
            icon=":material/storefront:",
            width="stretch",
            on_click=_turn,
            args=[True],
        )
        st.caption(f"{words('shops_offer')} {_disclosure()}")


def _disclosure() -> str:
    if not (shops := visit.app().shops):
        return words("shops_forbidden")
    host = "Shopify" if len(shops.services) > 1 else urlsplit(shops.services[0].address).netloc
    return escape(words("shops_disclosure", host=host))


def _turn(on: bool) -> None:
    visit.prefer(live_search=on)
    if visit.current():
        visit.do(buttons.search_real_shops(on))
