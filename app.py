"""Streamlit's entry point: navigation, and nothing else."""

import streamlit as st

from ui.web import chat, people
from ui.web.visit import problems_as_messages

st.set_page_config(page_title="GiftGenius", page_icon="🎁")
with problems_as_messages():
    pages = [
        st.Page(chat.page, title="Chat", default=True),
        st.Page(people.page, title="People", url_path="people"),
    ]
    st.navigation(pages, position="top").run()
