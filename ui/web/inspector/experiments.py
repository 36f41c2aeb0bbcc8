"""Forks: change one thing and see the two side by side, or change nothing and see how much a model varies."""

import streamlit as st

from agent import actions
from agent.config import LEARNER, ModelChoice
from agent.events import UserEvent, UserSaid
from agent.store.forks import fork
from agent.store.log import IMPORTED, Log
from agent.views.timeline import last_turns
from data.errors import Problem
from ui.web import visit
from ui.web.following import follow
from ui.web.inspector.controls import limit_inputs, typed_limits
from ui.web.turns import transcript

PLACE = "fork"
NO_CHECKOUT = "This comes from an imported trace, so it can show gifts but never create a draft."


def fork_here(log: Log, sequence: int) -> None:
    config, key = log.state_at(sequence).config, f"fork-{log.id}"
    if branches := _started(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Fork again", on_click=st.session_state.pop, args=[f"{key}-started"])
            st.page_link(visit.page_at(""), label="Carry on in the chat", query_params={"c": branches[0].id})
        return follow(branches, lambda _: _side_by_side(log, branches[0], st.session_state[f"{key}-from"]))
    with st.form(key, border=False):
        left, middle, right = st.columns([3, 4, 2])
        with left:
            st.text_input(
                "Another message",
                key=f"{key}-message",
                placeholder="Empty keeps the same one",
                persist_state="page",
            )
            st.selectbox("Model", _models(log), key=f"{key}-model")
            st.form_submit_button(
                "Fork and run",
                type="primary",
                on_click=visit.handler(_fork, PLACE),
                args=[log, sequence, key],
            )
            visit.show_problem(PLACE)
            st.caption(
                f"{NO_CHECKOUT * (log.owner == IMPORTED)} The fork goes on from event {sequence}. With another message, or "
                "from the end of a run, it plays that run again. The built-in planner ignores the prompt."
            )
        prompt = config.instructions or visit.app().equipment(log.state)[0].instructions
        middle.text_area(
            "Prompt",
            prompt,
            height=330,
            max_chars=actions.MAX_MESSAGE,
            key=f"{key}-prompt",
            persist_state="page",
        )
        with right:
            limit_inputs(config.limits_or(visit.app().settings), key)


def vary(log: Log, sequence: int) -> None:
    key = f"vary-{log.id}"
    with st.form(key, border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox("Model", _models(log), key=f"{key}-model")
        st.number_input("Times", 2, 10, 3, key=f"{key}-times")
        st.form_submit_button(
            "Run this request several times", on_click=visit.handler(_vary, PLACE), args=[log, sequence, key]
        )
    visit.show_problem(PLACE)
    if runs := _started(key):
        follow(runs, _variety)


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
    """That run alone, as it ended. What the shopper did next is no part of it."""
    later = (
        at for at, event in enumerate(original.events) if at >= forked_at and isinstance(event, UserEvent)
    )
    end = next(later, len(original.events))
    sides = {
        "Original": (original.events[:end], original.state_at(end)),
        "Fork": (branch.events, branch.state),
    }
    for column, (title, (events, state)) in zip(st.columns(2, gap="large"), sides.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            transcript(last_turns(events, 1), state, key=title)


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


def _models(log: Log) -> dict[str, ModelChoice | None]:
    app = visit.app()
    choices = [visit.preferred().model_or(app.settings), ModelChoice()]
    own = [] if log.owner == IMPORTED else [app.model_choice(log.state)]
    return {
        visit.label_of(choice): visit.to_store(choice) for choice in own + choices if choice.name != LEARNER
    }


def _request_before(log: Log, sequence: int) -> int:
    starts = [place for place, event in enumerate(log.events, 1) if isinstance(event, UserSaid)]
    if not starts:
        raise Problem("This conversation has no request to run again.")
    return max((place for place in starts if place <= sequence), default=starts[0])
