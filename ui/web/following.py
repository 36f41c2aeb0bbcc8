"""Keeps part of a page in step with conversations that are at work."""

from collections.abc import Callable

import streamlit as st

from agent.store.log import Log
from data.errors import Problem
from ui.web import visit
from ui.web.escaping import escape


def wake(log: Log) -> bool:
    """Whether it is at work. After a failure it is left alone, so that redraws do not retry it several times a second."""
    try:
        return not stalled(log) and visit.app().runner.wake(log) is not None
    except Problem as problem:
        st.session_state["stalled"] = {(log.id, log.state.sequence): str(problem)} | st.session_state.get(
            "stalled", {}
        )
        st.rerun()


def stalled(log: Log) -> str | None:
    """Why its work broke off, until the log moves on or the shopper tries again."""
    why: str | None = st.session_state.get("stalled", {}).get((log.id, log.state.sequence))
    return why


def try_again() -> None:
    st.session_state["stalled"] = {}


def follow(logs: list[Log], draw: Callable[[list[Log]], None]) -> None:
    """Wakes them, and redraws for as long as any of them is working."""
    was_working = any(log.state.has_work and not stalled(log) for log in logs)

    @st.fragment(run_every=0.5 if was_working else None)
    def redraw() -> None:
        with visit.problems_as_messages():
            jobs = [wake(log) for log in logs]
            if was_working and not any(jobs):
                st.rerun()
            for why in filter(None, map(stalled, logs)):
                st.warning(escape(why))
            draw(logs)

    redraw()
