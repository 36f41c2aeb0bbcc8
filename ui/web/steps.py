"""A run's timeline: plain words first, and the JSON one click away."""

import json
import textwrap

import streamlit as st

from agent.config import BUILTIN_LABEL
from agent.views.timeline import Entry, Turn
from ui.web.escaping import escape
from ui.wording import meter


def steps(turn: Turn, key: str, expanded: bool, working: bool = False) -> None:
    if not (turn.entries or working):
        return
    title = (
        f":shimmer[{turn.words('working')}]"
        if working
        else turn.words({0: "no_steps", 1: "one_step"}.get(turn.steps, "steps"), count=turn.steps)
    )
    model = turn.words("planner") if turn.model == BUILTIN_LABEL else turn.model
    done = "" if expanded else " → ".join(dict.fromkeys(entry.title for entry in turn.entries))
    line = " · ".join(
        filter(None, (title, escape(textwrap.shorten(done, 70, placeholder="…")), model and escape(model)))
    )
    with st.expander(line, expanded, type="compact"):
        for place, entry in enumerate(turn.entries):
            _step(entry, f"step-{key}-{place}", turn.language)


def _step(entry: Entry, key: str, language: str) -> None:
    is_open = entry.call and not (entry.result or entry.passed_on)
    icon = "error" if entry.failed else "pending" if is_open else "check_circle"
    note = escape(textwrap.shorten(entry.note, 170, placeholder="…"))
    label = f"**{entry.title}** :gray[:small[{escape(meter(entry, language))}]]  \n{note}"
    details = st.expander(label, type="step", icon=f":material/{icon}:", key=key, on_change="rerun")
    with details:
        if not details.open:  # a browser would colour all the JSON before showing any step
            st.text("…")  # an empty step cannot be opened
            return
        if not entry.call:
            st.text(entry.note or "The model replied in words, with no tool call.")
            return
        call = {"tool": entry.call.name, "arguments": entry.arguments}
        st.code(json.dumps(call, indent=2, ensure_ascii=False), "json", wrap_lines=True)
        if entry.result:
            st.code(readable(entry.result.text), "json", wrap_lines=True)


def readable(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except ValueError:
        return text
