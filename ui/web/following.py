"""Keeps part of a page in step with conversations that are at work."""

from collections.abc import Callable

import streamlit as st

from agent.log import Log
from ui.web import visit


def follow(logs: list[Log], draw: Callable[[list[Log]], None]) -> None:
    """Wakes them, and redraws for as long as any of them is working."""
    was_working = any(log.state.has_work for log in logs)

    @st.fragment(run_every=0.5 if was_working else None)
    def redraw() -> None:
        with visit.problems_as_messages():
            jobs = [visit.app().runner.wake(log) for log in logs]
            if was_working and not any(jobs):
                st.rerun()
            draw(logs)

    redraw()
