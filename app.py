"""Streamlit's entry point: navigation, and nothing else."""

import streamlit as st

from ui.web import catalog, chat, compare, demos, identity, people, style
from ui.web.inspector import page as inspect
from ui.web.visit import arrive_at, is_host, problems_as_messages

# Each page sets its own layout: given two in one redraw, the browser may keep the first.
st.set_page_config(page_title="GiftGenius", page_icon="🎁")
st.session_state.pop("language", None)  # only the chat follows the shopper's
style.apply()
with problems_as_messages():
    if not is_host():
        identity.admit()
    st.session_state["pages"] = [
        st.Page(chat.page, title="Chat", default=True),
        st.Page(people.page, title="People", url_path="people"),
        st.Page(catalog.page, title="Catalog", url_path="catalog"),
        st.Page(inspect.page, title="Inspect", url_path="inspect"),
        st.Page(demos.page, title="Demos", url_path="demos"),
        st.Page(compare.page, title="Compare", url_path="compare"),
    ]
    page = st.navigation(st.session_state["pages"], position="top")
    arrive_at(page.url_path)
    page.run()
