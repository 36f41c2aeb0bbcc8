"""Takes hold of one conversation: step mode, playing the model, and the limits."""

from decimal import Decimal

import streamlit as st

from agent import actions
from agent.config import LEARNER, Limits, ModelChoice
from agent.events import Configured
from agent.state import State
from data.errors import Problem
from data.text import content_hash
from ui.web import style, visit
from ui.web.escaping import escape

LIMITS = ("steps", "tokens", "cost", "time")  # as reasons to stop


def controls(state: State) -> None:
    config = state.config
    for key, is_on in (("stepping", config.step_mode), ("playing", _is_learner(state))):
        if st.session_state.get(key, False) != is_on:  # setting it anyway can undo a click that is on its way
            st.session_state[key] = is_on
    with st.container(horizontal=True, vertical_alignment="center"):
        st.toggle(
            "Step mode",
            key="stepping",
            on_change=visit.experiment,
            kwargs={"step_mode": not config.step_mode},
        )
        st.toggle("You be the model", key="playing", on_change=_swap_model, args=[state])
        _limits(state)
        style.large_type_switch()
        if log := visit.current():
            st.page_link(visit.page_at("inspect"), label="Scrub, fork or export", query_params={"c": log.id})


def _limits(state: State) -> None:
    limits = state.config.limits_or(visit.app().settings)
    key = f"limit-{content_hash(repr((st.query_params.get('c'), limits)))}"  # or it would show the last ones typed
    label = "Limits (changed)" if state.config.limits else "Limits"
    with st.popover(label, type="tertiary", key=key), st.form(f"{key}-form", border=False):
        limit_inputs(limits, key)
        with st.container(horizontal=True):
            st.form_submit_button(
                "Set", on_click=visit.handler(lambda: visit.experiment(limits=typed_limits(key)))
            )
            st.form_submit_button("Use the usual ones", on_click=visit.experiment, kwargs={"limits": None})


def limit_inputs(limits: Limits, key: str) -> None:
    st.number_input("Steps", 1, None, limits.steps, key=f"{key}-steps")
    st.number_input("Tokens", 1, None, limits.tokens, 1000, key=f"{key}-tokens")
    st.number_input("Cost in USD", 1e-9, None, max(float(limits.cost_usd), 1e-9), 0.05, key=f"{key}-cost")
    st.number_input("Seconds", 1e-3, None, max(limits.seconds, 1e-3), 10.0, key=f"{key}-seconds")


def typed_limits(key: str) -> Limits:
    steps, tokens, cost, seconds = (
        st.session_state[f"{key}-{name}"] for name in ("steps", "tokens", "cost", "seconds")
    )
    limits = Limits(steps=steps, tokens=tokens, cost_usd=Decimal(str(cost)), seconds=seconds)
    if not visit.is_host() and limits.within(visit.app().host_limits()) != limits:
        raise Problem("You can lower the limits, but only the host can raise them.")
    return limits


def own_limits_notice(state: State) -> None:
    if state.config.limits and state.run.stop and state.run.stop.reason in LIMITS:
        st.caption("This conversation has limits of its own, so the next message may stop here too.")
        st.button(
            "Use the usual limits and carry on", on_click=visit.do, args=[actions.continue_with_usual_limits]
        )


def is_learners_turn(state: State) -> bool:
    return state.status == "paused" and _is_learner(state) and not state.open_calls


def step_buttons(state: State) -> None:
    coming = f"run {state.open_calls[0].name}" if state.open_calls else "call the model"
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if is_learners_turn(state):
            st.caption("You are the model. Answer in the inspector.", width="content")
        else:
            st.button(
                "Next",
                key="next",
                type="primary",
                shortcut="Right",
                on_click=visit.do,
                args=[actions.go_on()],
            )
            st.caption(f"The loop will {escape(coming)}.", width="content")
        st.button("Stop", icon=":material/stop_circle:", on_click=visit.do, args=[actions.stop])


def _swap_model(state: State) -> None:
    log = visit.current()
    chosen = [event.config.model for event in (log.events if log else ()) if isinstance(event, Configured)]
    others = [each for each in (visit.preferred().model, *chosen) if not (each and each.name == LEARNER)]
    visit.experiment(model=others[-1] if _is_learner(state) else ModelChoice(name=LEARNER))


def _is_learner(state: State) -> bool:
    return visit.app().model_choice(state).name == LEARNER
