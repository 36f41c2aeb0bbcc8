"""The gift cards."""

import streamlit as st

from agent import actions
from tools.effects import Card
from ui.web import visit
from ui.web.escaping import escape
from ui.wording import small_print

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


def gift_cards(cards: tuple[Card, ...], currency: str | None, key: str, choosable: bool) -> None:
    for place, card in enumerate(cards):
        product = card.product
        with st.container(border=True, gap="xsmall", key=f"gift-{key}-{place}"):
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                st.markdown(f"**{place + 1}\\. {escape(product.title)}**")
                st.markdown(f"**:primary[{escape(product.price.beside(currency))}]**")
            st.caption(escape(product.description[:300]))
            st.text(card.reason)
            if choosable:
                _buttons(card, ORDINALS[place], key=f"{key}-{place}")
    if notes := small_print([card.product for card in cards], currency):
        st.caption(escape(notes))
    if choosable:
        with st.container(horizontal=True):
            for wish in ("Cheaper", "Something else"):
                st.button(wish, key=f"{wish}-{key}", on_click=visit.say, args=[wish])


def _buttons(card: Card, ordinal: str, key: str) -> None:
    product = card.product
    choose = actions.choose({product.id: 1}, label=f"I'll take: {product.title}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Choose", key=f"choose-{key}", type="primary", on_click=visit.do, args=[choose])
        for label, words in (("More like this", "More like the {} one"), ("Not this", "Not the {} one")):
            st.button(
                label, key=f"{label}-{key}", type="tertiary", on_click=visit.say, args=[words.format(ordinal)]
            )
        if product.url:
            st.link_button("Find it online", product.url, type="tertiary", icon=":material/open_in_new:")
