"""The inspector itself, and the replay that puts it beside a past conversation."""

import streamlit as st

from agent.service import GiftGenius
from agent.state import State
from agent.store.log import Log
from agent.views.inspection import History, Step
from agent.views.timeline import last_turns
from ui.web.escaping import escape
from ui.web.inspector import exchange, meters, step_views
from ui.web.inspector.controls import is_learners_turn
from ui.web.inspector.diagram import diagram, source, stage_of
from ui.web.inspector.learner import learners_move
from ui.web.inspector.summaries import memory
from ui.web.turns import transcript

VIEWS = ("Loop", "Request", "Reply", "Guards", "Memory", "Timing")


def inspector(log: Log, app: GiftGenius, sequence: int, is_live: bool = False) -> None:
    """The conversation as it stood after this many events."""
    history = _history(log, app)
    state, steps = history.states[sequence], history.steps(sequence)
    limits = state.config.limits_or(app.settings)
    if steps and not state.config.limits and state.run.steps:
        limits = steps[-1].called.limits or limits  # the settings may have been others then
    stage = stage_of(state, limits)
    is_about_to_call = is_live and state.status == "paused" and stage == "call model"
    coming = history.next_step(state, app.workspace(log).next_request()[1]) if is_about_to_call else None

    with st.container(key="views", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            view = st.segmented_control(
                "View",
                VIEWS,
                default="Loop",
                required=True,
                key="view",
                label_visibility="collapsed",
                persist_state="page",
            )
            step = None
            if view in ("Request", "Reply", "Guards"):
                step = _pick(
                    [*steps, *filter(None, [coming] if view == "Request" else [])], f"step-{log.id}-{view}"
                )
            else:
                st.caption(escape(meters.in_a_line(state.run, limits)), width="content")
        if view == "Loop":
            _loop(stage, state, steps, coming)
        elif view == "Timing":
            meters.meters(state.run, limits, any(meters.is_estimated(each) for each in steps[-1:]))
            meters.waterfall(log.events[:sequence], history)
        elif view == "Memory":
            memory(history.foldings(sequence), steps, state)
        elif not step:
            st.caption("The model has not been called yet.")
        elif view == "Guards":
            step_views.guards(step, app.tools)
        else:
            (step_views.request if view == "Request" else step_views.reply)(step)


def _loop(stage: str, state: State, steps: list[Step], coming: Step | None) -> None:
    diagram(stage)
    last = steps[-1] if steps and state.run.steps else None
    if coming and is_learners_turn(state):
        request, reply = st.columns([2, 3])
        with request, st.container(key="tall"):
            exchange.sent(coming, is_made=False)
        with reply, st.container(gap="xsmall"):
            learners_move(coming)
        return
    source(stage)
    request, reply = st.columns(2)
    with request:
        if shown := coming or last:
            exchange.sent(shown, is_made=not coming)
        else:
            st.caption("The model has not been called in this run.")
    with reply:
        exchange.came_back(last)


def _pick(steps: list[Step], key: str) -> Step | None:
    named = {step.name: step for step in reversed(steps)}
    name = st.selectbox("Step", named, key=f"{key}-{len(steps)}", label_visibility="collapsed", width=190)
    return named.get(name)


def scrubber(log: Log) -> int:
    """Over the whole log. Gives back where it stands."""
    last = log.state.sequence
    key = f"scrub-{log.id}-{last}"
    if last < 2:
        st.caption("Nothing has happened in this conversation yet.")
        return 0
    sequence: int = st.session_state.setdefault(key, last)
    moves = (
        ("Start", 1, None),
        ("Back", sequence - 1, "Left"),
        ("Forward", sequence + 1, "Right"),
        ("End", last, None),
    )
    with st.container(horizontal=True, vertical_alignment="center", key="scrubber"):
        for label, target, shortcut in moves:
            moved = {key: max(1, min(target, last))}
            st.button(
                label,
                on_click=st.session_state.update,
                args=[moved],
                disabled=moved[key] == sequence,
                shortcut=shortcut,
            )
        st.slider("Event", 1, last, key=key, label_visibility="collapsed", persist_state="page")
        st.caption(
            f"Event {sequence} of {last}: {escape(log.events[sequence - 1].kind.replace('_', ' '))}",
            width=230,
        )
    return sequence


def replay(log: Log, app: GiftGenius, sequence: int) -> None:
    chat, inside = st.columns([3, 7])
    with chat, st.container(key="transcript", height=440, border=False, autoscroll=True):
        transcript(last_turns(log.events[:sequence], 12), _history(log, app).states[sequence], key=log.id)
    with inside, st.container(key="replayed"):
        inspector(log, app, sequence)


def _history(log: Log, app: GiftGenius) -> History:
    history: History | None = st.session_state.get("history")
    if not history or history.log is not log:
        history = st.session_state["history"] = History(log, app.conversations)
    history.catch_up()
    return history
