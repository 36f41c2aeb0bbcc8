"""Takes hold of a live run: step mode, playing the model, and the limits."""

import asyncio
import json
from decimal import Decimal
from typing import Any

import streamlit as st

from agent import actions
from agent.config import LEARNER, Limits, ModelChoice
from agent.models.builtin import Planner
from agent.models.protocol import Call, Message, new_call_id
from agent.state import State
from data.errors import Problem
from tools.toolbox import schema
from ui.web import visit
from ui.web.escaping import escape

IN_WORDS = "Reply in words"


def controls(state: State) -> None:
    config = state.config
    playing = _is_learner(state)
    with st.container(horizontal=True, vertical_alignment="center"):
        stepping = {"step_mode": not config.step_mode}
        st.toggle(
            "Step mode",
            config.step_mode,
            key=f"stepping-{config.step_mode}",
            on_change=visit.configure,
            kwargs=stepping,
        )
        st.toggle("You be the model", playing, key=f"playing-{playing}", on_change=_swap_model, args=[state])
        with st.popover("Limits"), st.form("limits", border=False):
            limit_inputs(config.limits_or(visit.app().settings), "limit")
            st.form_submit_button(
                "Set", on_click=visit.handler(lambda: visit.configure(limits=typed_limits("limit")))
            )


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


def is_learners_turn(state: State) -> bool:
    return _is_learner(state) and not state.open_calls


def step_buttons(state: State) -> None:
    coming = f"run {state.open_calls[0].name}" if state.open_calls else "call the model"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Next step", type="primary", icon=":material/step:", on_click=visit.do, args=[actions.go_on()]
        )
        st.button("Stop", icon=":material/stop_circle:", on_click=visit.do, args=[actions.stop])
        st.caption(f"Paused. Next, the loop will {escape(coming)}.")


def learners_move(state: State) -> None:
    hint = _planners_move()
    moves = {IN_WORDS: hint.text} | {
        tool.name: _template(schema(tool)["parameters"]) for tool in visit.app().tools.by_name.values()
    }
    moves |= {call.name: call.arguments for call in hint.calls}
    first = list(moves).index(hint.calls[0].name) if hint.calls else 0
    tool = st.selectbox("You are the model. Your move:", moves, first, key=f"move-{state.sequence}")
    key = f"move-{state.sequence}-{tool}"
    with st.form(f"form-{key}", border=False):
        st.text_area("Your words" if tool == IN_WORDS else "Arguments", moves[tool], key=key)
        st.caption("The built-in planner's move is filled in. Change it, and see what the guards say.")
        with st.container(horizontal=True):
            st.form_submit_button("Send as the model", type="primary", on_click=_move, args=[tool, key])
            st.form_submit_button("Stop", on_click=visit.do, args=[actions.stop])


@visit.handler
def _move(tool: str, key: str) -> None:
    typed = st.session_state[key]
    if tool == IN_WORDS:
        visit.do(actions.go_on(Message(role="assistant", text=typed)))
    else:
        visit.do(
            actions.go_on(
                Message(role="assistant", calls=(Call(id=new_call_id(), name=tool, arguments=typed),))
            )
        )


def _swap_model(state: State) -> None:
    if _is_learner(state):
        visit.configure(model=st.session_state.pop("model-before", None))
    else:
        st.session_state["model-before"] = state.config.model
        visit.configure(model=ModelChoice(name=LEARNER))


def _is_learner(state: State) -> bool:
    return visit.app().model_choice(state).name == LEARNER


def _planners_move() -> Message:
    log = visit.current()
    assert log
    request, _ = visit.app().workspace(log).next_request()
    return asyncio.run(Planner().reply(request, lambda _: None)).message


def _template(parameters: dict[str, Any]) -> str:
    return json.dumps(dict.fromkeys(parameters.get("required", ()), ""))
