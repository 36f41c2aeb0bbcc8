"""The gift cards, in a grid."""

from urllib.parse import urlsplit

import streamlit as st

from agent.gifts import buttons
from agent.state import State
from agent.store.conversations import shorten
from data.catalog.product import Product
from data.catalog.sample_source import SAMPLE
from data.errors import Problem
from tools.shopping.effects import Card
from ui.pictures import picture
from ui.web import real_shops, visit
from ui.web.escaping import escape, link
from ui.web.visit import words
from ui.wording import cautions, price_tag, rating_in_words, small_print


def gift_cards(cards: tuple[Card, ...], state: State, key: str, choosable: bool, pictures: bool) -> None:
    shopping, language = state.shopping, visit.language()
    with st.container(key=f"cards-{key}"):
        for place, card in enumerate(cards):
            is_top = place == 0 and len(cards) > 1 and not shopping.together
            with st.container(border=True, gap="xsmall", height="stretch", key=f"gift-{key}-{place}"):
                st.html(picture(card.product, place, pictures, words("top_pick") * is_top))
                _describe(card, place + 1, shopping.brief.currency)
                if choosable:
                    _buttons(card.product, state, f"{key}-{place}")
        if choosable:
            _ask_for_others(cards, state, key)
    if notes := small_print([card.product for card in cards], shopping.brief.currency, language):
        st.caption(escape(notes))


def _describe(card: Card, number: int, currency: str | None) -> None:
    product, language = card.product, visit.language()
    price = escape(price_tag(product, currency, language))
    st.markdown(f"**{number}\\. {escape(shorten(product.shown.title, 80))}**  \n**{price}**")
    st.text(card.reason)
    about = escape(shorten(product.shown.description, 70 if product.seller else 150))
    sold = " · ".join(filter(None, (_link(product), escape(rating_in_words(product, language)))))
    st.caption(("  \n" if product.seller else " ").join(filter(None, (about, sold))))
    for warning in cautions(product, language):
        st.caption(f":material/warning: {escape(warning)}")


def _link(product: Product) -> str:
    if not product.url:
        return escape(product.seller or "")
    label = (
        words("find_online") if product.source == SAMPLE else product.seller or urlsplit(product.url).hostname
    )
    return link(label, product.url)


def _buttons(product: Product, state: State, key: str) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center", key=f"actions-{key}"):
        choose_button(product, key)
        like = buttons.press("like", product.id)
        st.button(words("press_like"), key=f"like-{key}", type="tertiary", on_click=visit.do, args=[like])
    is_saved = any(card.product.id == product.id for card in state.shopping.shortlist)
    with st.container(horizontal=True, gap="xxsmall", key=f"corner-{key}"):
        for name, icon, action in (
            (
                "shortlist_remove" if is_saved else "shortlist_add",
                "bookmark",
                buttons.shortlist(product.id, not is_saved),
            ),
            ("press_reject", "close", buttons.press("reject", product.id)),
        ):
            st.button(
                words(name),
                key=f"{icon}-{key}",
                icon=f":material/{icon}:",
                help=words(name),
                type="primary" if name == "shortlist_remove" else "secondary",
                disabled=state.has_work,
                on_click=visit.do,
                args=[action],
            )


def choose_button(product: Product, key: str) -> None:
    if product.variants:
        option_box(product, words("option"), None, f"option-{key}", show_label=False)
    st.button(
        words("choose"),
        key=f"choose-{key}",
        type="primary",
        on_click=_choose,
        args=[product, f"option-{key}"],
    )


def _ask_for_others(cards: tuple[Card, ...], state: State, key: str) -> None:
    with st.container(height="stretch", vertical_alignment="center", gap="xsmall"):
        if state.shopping.together:
            take = buttons.choose({card.product.id: 1 for card in cards}, label=words("said_choose_all"))
            st.button(
                words("choose_all"),
                key=f"all-{key}",
                type="primary",
                width="stretch",
                on_click=visit.do,
                args=[take],
            )
        for wish in ("cheaper", "more"):
            st.button(
                words(f"press_{wish}"),
                key=f"{wish}-{key}",
                width="stretch",
                on_click=visit.do,
                args=[buttons.press(wish)],
            )
        real_shops.offer(state, key)


def option_box(product: Product, label: str, chosen: str | None, key: str, show_label: bool = True) -> None:
    prices = {option.name: option.price for option in product.variants if option.stock != 0}
    names, varies, language = list(prices), len(set(prices.values())) > 1, visit.language()
    st.selectbox(
        label,
        names,
        names.index(chosen) if chosen in prices else 0 if len(names) == 1 else None,
        lambda name: f"{name}: {prices[name].written(language)}" if varies else name,
        key=key,
        placeholder=words("pick_option"),
        label_visibility="visible" if show_label else "collapsed",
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
