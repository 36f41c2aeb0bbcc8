"""Number boxes that can be emptied again. Given a value in the usual way, Streamlit's snap back to it."""

from typing import Literal

import streamlit as st

from data.money import Money

Width = int | Literal["stretch"]


def age_box(label: str, age: int | None, key: str, width: Width = "stretch") -> None:
    st.session_state.setdefault(key, age)
    st.number_input(label, 0, 150, None, key=key, width=width)


def amount_box(label: str, money: Money | None, key: str, width: Width = "stretch") -> None:
    st.session_state.setdefault(key, float(money.amount) if money else None)
    st.number_input(label, 0.0, 1e15, None, 5.0, key=key, width=width)
