"""Draws runs: what the shopper said, and what came of it."""

from collections.abc import Collection

import streamlit as st

from agent.gifts import buttons
from agent.state import State
from agent.store.log import Action
from agent.views.timeline import Turn
from ui.web import visit
from ui.web.approval_card import draft_card, waiting_card
from ui.web.escaping import escape
from ui.web.gift_cards import gift_cards
from ui.web.steps import steps


def transcript(turns: list[Turn], state: State, key: str) -> None:
    """To read only. The key tells apart two transcripts on one page."""
    for turn in turns:
        question(turn)
        with st.chat_message("assistant", avatar="🎁"):
            answer(turn, state, f"{key}-{turn.sequence}")
            if turn is turns[-1] and state.pending:
                waiting_card(state.pending, state.shopping)


def question(turn: Turn) -> None:
    with st.chat_message("user", avatar=":material/person:"):
        st.text(turn.said)


def answer(
    turn: Turn,
    state: State,
    key: str,
    unfolded: bool = False,
    choosable: bool = False,
    pictures: bool = False,
    undoable: bool = False,
    list_changes: Collection[str] = (),
) -> None:
    """Pictures are off unless asked for: a trace from elsewhere must make the browser fetch nothing."""
    steps(turn, key, expanded=unfolded)
    changes(turn, key, undoable)
    for change, label in turn.list_changes.items():
        undo = (
            buttons.undo_list_change(change, visit.words("said_undo_list"))
            if change in list_changes
            else None
        )
        _change_line(f":material/checklist: :gray[{escape(label)}]", f"{key}-{change}", undo)
    for text in turn.texts:
        st.text(text)
    cards = state.shopping.cards if choosable else turn.cards
    if cards:
        gift_cards(cards, state, key, choosable, pictures)
        if turn.unchecked:
            st.caption(escape(turn.unchecked))
    if gone := [card.product.shown.title for card in turn.cards if card not in cards]:
        st.caption(escape(visit.words("no_longer_inside", titles=", ".join(gone))))
    for draft in turn.drafts:
        draft_card(draft, key)
    if turn.stop:
        tell = st.error if turn.stop.reason == "model_error" else st.info
        tell(escape(turn.stop.text), icon=":material/front_hand:")


def changes(turn: Turn, key: str, undoable: bool) -> None:
    """What the run did to the brief. A limit that it loosened stands out."""
    if not turn.changes:
        return
    words = [
        f":orange-background[**{escape(change.text)}**]"
        if change.loosens
        else f":gray[{escape(change.text)}]"
        for change in turn.changes
    ]
    _change_line(f":material/edit_note: {' · '.join(words)}", key, buttons.undo_brief if undoable else None)


def _change_line(markdown: str, key: str, undo: Action | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"changes-{key}"):
        st.markdown(f":small[{markdown}]", width="stretch")
        if undo:
            st.button(
                visit.words("undo"),
                key=f"undo-{key}",
                type="tertiary",
                icon=":material/undo:",
                on_click=visit.do,
                args=[undo],
            )
