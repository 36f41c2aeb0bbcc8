"""The inspector itself, and the replay that puts it beside a past conversation."""

import streamlit as st

from agent.service import GiftGenius
from agent.store.log import Log
from agent.views.inspection import History
from agent.views.timeline import last_turns
from ui.web.escaping import escape
from ui.web.inspector import meters, step_views
from ui.web.inspector.diagram import diagram, source, stage_of
from ui.web.turns import transcript

VIEWS = ("Code", "Request", "Reply", "Guards", "Results", "Timing", "Prompt size")


def inspector(log: Log, app: GiftGenius, sequence: int) -> None:
    """The conversation as it stood after this many events."""
    history = _history(log, app)
    state, steps = history.states[sequence], history.steps(sequence)
    limits = state.config.limits_or(app.settings)
    if steps and not state.config.limits and state.run.steps:
        limits = steps[-1].called.limits or limits  # the settings may have been others then
    stage = stage_of(state, limits)
    diagram(stage)
    usage = getattr(steps[-1].ending, "usage", None) if steps else None
    meters.meters(state.run, limits, estimated=bool(usage and usage.estimated))

    view = st.segmented_control(
        "View", VIEWS, default="Code", required=True, key="view", label_visibility="collapsed"
    )
    if view == "Code":
        source(stage)
    elif view == "Timing":
        meters.waterfall(log.events[:sequence], history)
    elif not steps:
        st.caption("The model has not been called yet.")
    elif view == "Prompt size":
        meters.prompt_sizes(steps)
    else:
        labels = {f"Step {step.number} · {step.called.model}": step for step in reversed(steps)}
        step = labels[
            st.selectbox("Step", labels, key=f"step-{log.id}-{len(steps)}", label_visibility="collapsed")
        ]
        if view == "Guards":
            step_views.guards(step, app.tools)
        else:
            {"Request": step_views.request, "Reply": step_views.reply}.get(view, step_views.results)(step)


def replay(log: Log, app: GiftGenius) -> int:
    """A scrubber over the whole log. Gives back where it stands."""
    last = log.state.sequence
    key = f"scrub-{log.id}-{last}"
    if last < 2:
        st.caption("Nothing has happened in this conversation yet.")
        return 0
    sequence: int = st.session_state.setdefault(key, last)
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, target in (("Start", 1), ("Back", sequence - 1), ("Forward", sequence + 1), ("End", last)):
            moved = {key: max(1, min(target, last))}
            st.button(label, on_click=st.session_state.update, args=[moved], disabled=moved[key] == sequence)
        what = escape(log.events[sequence - 1].kind.replace("_", " "))
        st.slider(f"Event {sequence} of {last}: {what}", 1, last, key=key)
    chat, inside = st.columns([2, 3], gap="large")
    with chat, st.container(height=720, border=False, autoscroll=True):
        transcript(last_turns(log.events[:sequence], 12), _history(log, app).states[sequence], key=log.id)
    with inside:
        inspector(log, app, sequence)
    return sequence


def _history(log: Log, app: GiftGenius) -> History:
    history: History | None = st.session_state.get("history")
    if not history or history.log is not log:
        history = st.session_state["history"] = History(log, app.conversations)
    history.catch_up()
    return history
