"""The gift cards."""

from urllib.parse import urlsplit

import streamlit as st

from agent.gifts import buttons
from agent.store.conversations import shorten
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE
from data.errors import Problem
from tools.shopping.effects import Card
from ui.web import visit
from ui.web.escaping import escape
from ui.wording import price_tag, small_print

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")


def gift_cards(
    cards: tuple[Card, ...], currency: str | None, key: str, choosable: bool, pictures: bool
) -> None:
    for place, card in enumerate(cards):
        product = card.product
        with st.container(border=True, horizontal=True, key=f"gift-{key}-{place}"):
            if product.image and pictures:
                st.image(product.image, width=120)
            with st.container(gap="xsmall"):
                with st.container(horizontal=True, horizontal_alignment="distribute"):
                    st.markdown(f"**{place + 1}\\. {escape(product.title)}**")
                    st.markdown(f"**:primary[{escape(price_tag(product, currency))}]**")
                if product.description:
                    st.caption(escape(shorten(product.description, 220)))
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
    if product.variants:
        option_box(product, "Option", None, f"option-{key}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Choose", key=f"choose-{key}", type="primary", on_click=_choose, args=[product, f"option-{key}"]
        )
        for label, words in (("More like this", "More like the {} one"), ("Not this", "Not the {} one")):
            st.button(
                label, key=f"{label}-{key}", type="tertiary", on_click=visit.say, args=[words.format(ordinal)]
            )
        if product.url:
            label = "Find it online" if product.source == SAMPLE else escape(urlsplit(product.url).hostname)
            st.link_button(label, product.url, type="tertiary", icon=":material/open_in_new:")


def option_box(product: Product, label: str, chosen: str | None, key: str) -> None:
    prices = {option.name: option.price for option in product.variants if option.stock != 0}
    names = list(prices)
    index = names.index(chosen) if chosen in prices else 0 if len(names) == 1 else None
    st.selectbox(label, names, index, lambda name: f"{name}: {prices[name]}", key=key, placeholder="Pick one")


@visit.handler
def _choose(product: Product, option_key: str) -> None:
    label = f"I'll take: {product.title}"
    if not product.variants:
        visit.do(buttons.choose({product.id: 1}, label=label))
    elif option := st.session_state[option_key]:
        visit.do(buttons.choose_option(product.id, option, f"{label} ({option})"))
    else:
        raise Problem(f"Pick an option for {product.title} first.")
