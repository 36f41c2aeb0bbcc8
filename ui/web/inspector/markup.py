"""The few pieces of HTML that say more in less room than Streamlit's widgets can."""

from typing import NamedTuple

import streamlit as st

from ui.templating import TEMPLATES


class Row(NamedTuple):
    label: str
    text: str
    look: str = ""  # classes in style.css


def draw(macro: str, *arguments: object) -> None:
    st.html(str(getattr(TEMPLATES.get_template("inspector.html.jinja").module, macro)(*arguments)))
