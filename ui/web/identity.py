"""Tells visitors apart where the app is shared: by their log-in if there is one, or else by a secret in their link."""

import hashlib
import re
import secrets
from collections.abc import Mapping
from pathlib import Path

import streamlit as st

from ui.web.escaping import escape


def admit() -> None:
    if _has_login() and not st.user.get("is_logged_in"):
        st.title("🎁 GiftGenius", anchor=False)
        auth = st.secrets["auth"]
        named = [name for name, value in auth.items() if isinstance(value, Mapping) and "client_id" in value]
        for provider in [None] * ("client_id" in auth or not named) + [*named]:
            st.button(
                f"Log in with {escape(provider)}" if provider else "Log in",
                type="primary",
                on_click=st.login,
                args=[provider],
            )
        st.stop()
    if not _has_login():
        st.query_params["v"] = _secret()  # moving between pages clears it, and a reload needs it
        st.html(
            f"<script>{Path(__file__).with_name('links.js').read_text('utf-8')}</script>",
            unsafe_allow_javascript=True,
        )


def visitor() -> str:
    """A hash, so that the database holds neither an account nor a working link."""
    who = f"{st.user.get('iss')} {st.user['sub']}" if _has_login() else _secret()
    return hashlib.sha256(who.encode()).hexdigest()[:32]


def note() -> None:
    if _has_login():
        st.button("Log out", type="tertiary", on_click=st.logout)
    else:
        st.caption("Bookmark this page to come back. Anyone with its address can see your conversations.")


def _has_login() -> bool:
    return st.secrets.load_if_toml_exists() and "auth" in st.secrets


def _secret() -> str:
    given = st.query_params.get("v", "")
    return str(
        st.session_state.setdefault(
            "secret", given if re.fullmatch("[0-9a-f]{32}", given) else secrets.token_hex(16)
        )
    )
