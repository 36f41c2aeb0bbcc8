"""Draws runs: what the shopper said, and what came of it."""

import streamlit as st

from agent.state import State
from agent.views.timeline import Turn
from ui.web.approval_card import draft_card
from ui.web.escaping import escape
from ui.web.gift_cards import gift_cards
from ui.web.steps import steps


def transcript(turns: list[Turn], state: State, key: str) -> None:
    """To read only. The key tells apart two transcripts on one page."""
    for turn in turns:
        question(turn)
        with st.chat_message("assistant", avatar="🎁"):
            answer(turn, state, f"{key}-{turn.sequence}", latest=turn is turns[-1])


def question(turn: Turn) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        st.text(turn.said)


def answer(
    turn: Turn, state: State, key: str, latest: bool, choosable: bool = False, pictures: bool = False
) -> None:
    """Pictures are off unless asked for: a trace from elsewhere must make the browser fetch nothing."""
    steps(turn, key, expanded=latest)
    for text in turn.texts:
        st.text(text)
    if turn.cards:
        gift_cards(turn.cards, state.shopping.brief.currency, key, choosable, pictures)
    for draft in turn.drafts:
        draft_card(draft, key)
    if turn.stop:
        tell = st.error if turn.stop.reason == "model_error" else st.info
        tell(escape(turn.stop.text), icon=":material/front_hand:")
