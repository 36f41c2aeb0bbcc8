"""Tells visitors apart where the app is shared: by their log-in if there is one, or else by a secret in their link."""

import hashlib
import re
import secrets

import streamlit as st


def admit() -> None:
    if _has_login() and not st.user.get("is_logged_in"):
        st.title("🎁 GiftGenius", anchor=False)
        st.button("Log in", type="primary", on_click=st.login)
        st.stop()
    if not _has_login():
        st.query_params["v"] = _secret()  # moving between pages clears it, and a reload needs it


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
