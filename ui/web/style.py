"""The style sheets, and the one script."""

from pathlib import Path

import streamlit as st

from data.text import content_hash

FOLDER = Path(__file__).parent


def apply() -> None:
    st.html(FOLDER / "style.css")
    st.html(FOLDER / "lesson.css")
    if st.session_state.get("large"):
        st.html("<style>html {font-size: 20px}</style>")


def large_type_switch() -> None:
    st.toggle("Large type", key="large", persist_state="session")


def show_turn(sequence: int, *token: object) -> None:
    """It scrolls again only when the token changes."""
    call = f"showTurn({sequence}, {content_hash(repr((sequence, *token)))!r})"
    st.html(
        f"<script>{(FOLDER / 'scroll.js').read_text('utf-8')}{call}</script>", unsafe_allow_javascript=True
    )
