"""Asks before doing what cannot be taken back."""

from collections.abc import Callable

import streamlit as st

from ui.web.visit import words


def confirm(question: str, detail: str, verb: str, do: Callable[[], None]) -> None:
    @st.dialog(question)
    def ask() -> None:
        st.text(detail)
        with st.container(horizontal=True):
            if st.button(words("cancel")) | st.button(verb, type="primary", on_click=do):
                st.rerun()

    ask()
