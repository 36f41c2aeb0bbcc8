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
from ui.web.visit import words
from ui.wording import price_tag, small_print


def gift_cards(
    cards: tuple[Card, ...],
    currency: str | None,
    key: str,
    choosable: bool,
    pictures: bool,
    together: bool = False,
) -> None:
    for place, card in enumerate(cards):
        product, shown = card.product, card.product.shown
        with st.container(border=True, horizontal=True, key=f"gift-{key}-{place}"):
            if product.image and pictures:
                st.image(product.image, width=120)
            with st.container(gap="xsmall"):
                with st.container(horizontal=True, horizontal_alignment="distribute"):
                    st.markdown(f"**{place + 1}\\. {escape(shown.title)}**")
                    st.markdown(f"**:primary[{escape(price_tag(product, currency, visit.language()))}]**")
                if shown.description:
                    st.caption(escape(shorten(shown.description, 220)))
                st.text(card.reason)
                if choosable:
                    _buttons(product, key=f"{key}-{place}")
    if notes := small_print([card.product for card in cards], currency, visit.language()):
        st.caption(escape(notes))
    if choosable:
        with st.container(horizontal=True):
            if together:
                take = buttons.choose({card.product.id: 1 for card in cards}, label=words("said_choose_all"))
                st.button(
                    words("choose_all"), key=f"all-{key}", type="primary", on_click=visit.do, args=[take]
                )
            for wish in ("cheaper", "more"):
                st.button(
                    words(f"press_{wish}"), key=f"{wish}-{key}", on_click=visit.do, args=[buttons.press(wish)]
                )


def _buttons(product: Product, key: str) -> None:
    if product.variants:
        option_box(product, words("option"), None, f"option-{key}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            words("choose"),
            key=f"choose-{key}",
            type="primary",
            on_click=_choose,
            args=[product, f"option-{key}"],
        )
        for wish in ("like", "reject"):
            press = buttons.press(wish, product.id)
            st.button(
                words(f"press_{wish}"), key=f"{wish}-{key}", type="tertiary", on_click=visit.do, args=[press]
            )
        if product.url:
            label = (
                words("find_online") if product.source == SAMPLE else escape(urlsplit(product.url).hostname)
            )
            st.link_button(label, product.url, type="tertiary", icon=":material/open_in_new:")


def option_box(product: Product, label: str, chosen: str | None, key: str) -> None:
    prices = {
        option.name: option.price.written(visit.language())
        for option in product.variants
        if option.stock != 0
    }
    names = list(prices)
    index = names.index(chosen) if chosen in prices else 0 if len(names) == 1 else None
    st.selectbox(
        label, names, index, lambda name: f"{name}: {prices[name]}", key=key, placeholder=words("pick_option")
    )


@visit.handler
def _choose(product: Product, option_key: str) -> None:
    label = words("said_choose", title=product.shown.title)
    if not product.variants:
        visit.do(buttons.choose({product.id: 1}, label=label))
    elif option := st.session_state[option_key]:
        visit.do(buttons.choose_option(product.id, option, f"{label} ({option})"))
    else:
        raise Problem(words("option_first", title=product.shown.title))
