"""Forks: change one thing and see the two side by side, or change nothing and see how much a model varies."""

import streamlit as st

from agent import actions
from agent.config import LEARNER, ModelChoice
from agent.events import UserSaid
from agent.store.forks import fork
from agent.store.log import IMPORTED, Log
from agent.views.timeline import last_turns
from data.errors import Problem
from ui.web import visit
from ui.web.following import follow
from ui.web.inspector.controls import limit_inputs, typed_limits
from ui.web.turns import transcript


def fork_here(log: Log, sequence: int) -> None:
    config, key = log.state_at(sequence).config, f"fork-{log.id}"
    with st.expander("Fork from here", icon=":material/fork_right:"), st.form(key, border=False):
        left, middle, right = st.columns([2, 3, 1])
        left.text_input("Another message", key=f"{key}-message", placeholder="Empty keeps the same one")
        left.selectbox("Model", _models(log), key=f"{key}-model")
        left.caption(
            f"The fork goes on from event {sequence}. With another message, or from the end of a run, "
            "it plays that run again. The built-in planner ignores the prompt."
        )
        prompt = config.instructions or visit.app().equipment(log.state)[0].instructions
        middle.text_area("Prompt", prompt, height=300, max_chars=actions.MAX_MESSAGE, key=f"{key}-prompt")
        with right:
            limit_inputs(config.limits_or(visit.app().settings), key)
        st.form_submit_button("Fork and run", type="primary", on_click=_fork, args=[log, sequence, key])
    if branches := _started(key):
        follow(branches, lambda _: _side_by_side(log, branches[0], st.session_state[f"{key}-from"]))


def vary(log: Log, sequence: int) -> None:
    key = f"vary-{log.id}"
    with st.expander("Run this request several times", icon=":material/repeat:"), st.form(key, border=False):
        st.selectbox("Model", _models(log), key=f"{key}-model")
        st.number_input("Times", 2, 10, 3, key=f"{key}-times")
        st.form_submit_button("Run them", on_click=_vary, args=[log, sequence, key])
    if runs := _started(key):
        follow(runs, _variety)


@visit.handler
def _fork(log: Log, sequence: int, key: str) -> None:
    typed, app = st.session_state, visit.app()
    message = actions.say(typed[f"{key}-message"]) if typed[f"{key}-message"].strip() else None
    state = log.state_at(sequence)
    if message or state.consent or state.status not in ("working", "paused"):
        sequence = _request_before(log, sequence)
    changes = {
        "model": _models(log)[typed[f"{key}-model"]],
        "limits": typed_limits(key),
        "instructions": actions.clean(typed[f"{key}-prompt"]),
    }
    branch = fork(app.conversations, log, sequence - bool(message), listed=True, step_mode=False, **changes)
    if message:
        branch.act(message)
    typed.update({f"{key}-started": [branch.id], f"{key}-from": sequence})


@visit.handler
def _vary(log: Log, sequence: int, key: str) -> None:
    typed, conversations = st.session_state, visit.app().conversations
    model, at = _models(log)[typed[f"{key}-model"]], _request_before(log, sequence)
    for earlier in _started(key):
        conversations.delete(earlier.id)
    typed[f"{key}-started"] = [
        fork(conversations, log, at, listed=False, model=model, step_mode=False).id
        for _ in range(typed[f"{key}-times"])
    ]


def _side_by_side(original: Log, branch: Log, forked_at: int) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Original", anchor=False)
        turns = [
            turn for turn in last_turns(original.events, len(original.events)) if turn.sequence <= forked_at
        ]
        transcript(turns[-1:], original.state, key="original")
    with right:
        st.subheader("Fork", anchor=False)
        transcript(last_turns(branch.events, 1), branch.state, key="fork")
        st.page_link(visit.page_at(""), label="Carry on in the chat", query_params={"c": branch.id})


def _variety(runs: list[Log]) -> None:
    turns = [last_turns(run.events, 1)[0] for run in runs]
    answers = [", ".join(card.product.title for card in turn.cards) or turn.text for turn in turns]
    rows = [
        {
            "Status": run.state.status,
            "Steps": run.state.run.steps,
            "Tokens": run.state.run.tokens,
            "Seconds": round(run.state.run.seconds, 2),
            "Tools": " → ".join(entry.call.name for entry in turn.entries if entry.call),
            "Answer": answer,
        }
        for run, turn, answer in zip(runs, turns, answers, strict=True)
    ]
    st.text(f"{turns[0].model or 'Starting'}. Different answers: {len(set(answers))} in {len(runs)} runs.")
    st.dataframe(rows, hide_index=True)


def _started(key: str) -> list[Log]:
    return [log for name in st.session_state.get(f"{key}-started", ()) if (log := visit.open_log(name))]


def _models(log: Log) -> dict[str, ModelChoice]:
    app = visit.app()
    choices = [app.model_choice(visit.state_of(None)), ModelChoice()]
    own = [] if log.owner == IMPORTED else [app.model_choice(log.state)]
    return {choice.label: choice for choice in own + choices if choice.name != LEARNER}


def _request_before(log: Log, sequence: int) -> int:
    starts = [place for place, event in enumerate(log.events, 1) if isinstance(event, UserSaid)]
    if not starts:
        raise Problem("This conversation has no request to run again.")
    return max((place for place in starts if place <= sequence), default=starts[0])
