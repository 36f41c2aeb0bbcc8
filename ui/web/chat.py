"""The shopper's page."""

import streamlit as st

from agent import actions
from agent.gifts import buttons
from agent.state import State
from agent.store.log import IMPORTED, Log
from agent.views.timeline import Turn, last_turns
from ui.web import sidebar, style, visit
from ui.web.approval_card import approval_card
from ui.web.coming_up import coming_up
from ui.web.escaping import escape
from ui.web.following import stalled, try_again, wake
from ui.web.inspector.beside import beside_the_chat
from ui.web.inspector.controls import is_learners_turn, own_limits_notice, step_buttons
from ui.web.inspector.experiments import NO_CHECKOUT
from ui.web.plan_card import plan_card
from ui.web.shortlist import shortlist_button
from ui.web.steps import steps
from ui.web.turns import answer, changes, question
from ui.web.visit import words
from ui.wording import GUIDED

EXAMPLES = (
    "I need a gift for my dad",
    "5 birthday ideas for a developer colleague, $50",
    "My niece is 7 and loves dinosaurs and drawing, up to $30",
    "Mum, my brother and two colleagues, $200 in all",
    "Put these on my Christmas list: Priya, a friend who loves yoga, $40; Tom, into chess, $25",
    "Un cadeau pour ma mère qui adore jardiner, 40 €",
)
TURNS_AT_A_TIME = 8


def page() -> None:
    log = visit.current()
    state = visit.state_of(log)
    visit.speak_as_in(state)
    if is_learners_turn(state) or "inspecting" not in st.session_state:
        st.session_state["inspecting"] = state.status == "paused" or state.config.step_mode
    if st.session_state["inspecting"]:
        st.set_page_config(layout="wide", initial_sidebar_state="collapsed")  # the lesson needs the width
        left, right = st.container(key="lesson").columns([3, 7])
        with left:
            conversation(log)
        with right:
            beside_the_chat(log)
    else:
        st.set_page_config(layout="centered", initial_sidebar_state="auto")
        with st.container(key="alone"):
            conversation(log)
    with st.sidebar:  # last, so that the steps do not wait for it
        sidebar.draw(log)


def conversation(log: Log | None) -> None:
    state = visit.state_of(log)
    wanted = st.session_state.get("turns", TURNS_AT_A_TIME)
    if log and (turns := last_turns(log.events, wanted + 1, visit.language())):
        _history(log, turns, wanted, state)
        style.show_turn(
            turns[-1].sequence,
            st.session_state.get("arrivals"),
            log.id,
            state.sequence if state.status == "paused" else state.status,
            st.session_state["inspecting"],
        )
    else:
        _welcome(log, state)
    with st.bottom:
        if log and log.owner == IMPORTED:
            st.caption(NO_CHECKOUT)
        visit.show_problem()
        if visit.app().is_guided(state):
            st.caption(GUIDED)
        with st.container(horizontal=True, vertical_alignment="center"):
            if state.status == "paused":
                step_buttons(state)  # here, they are always in view
            hint = words("reply_hint" if log else "ask_recipient")
            st.chat_input(hint, key="message", on_submit=lambda: visit.say(st.session_state["message"]))
            if state.status == "working":
                st.button(
                    words("stop"), icon=":material/stop_circle:", on_click=visit.do, args=[actions.stop]
                )
            elif log:
                shortlist_button(log)


def _welcome(log: Log | None, state: State) -> None:
    if not log and "c" in st.query_params:
        st.warning("That conversation was not found: it may have been deleted. Start a new one below.")
    st.title("🎁 GiftGenius", anchor=False)
    st.write("Tell me who it's for. I'll show every step, and draft nothing until you approve.")
    st.caption(f"Answering: {escape(visit.label_of(visit.app().model_choice(state)))}")
    coming_up(visit.people().book(), days=60, most=3)
    for example in EXAMPLES:
        st.button(
            escape(example), icon=":material/chat_bubble:", on_click=visit.say, args=[example], wrap=True
        )


def _history(log: Log, turns: list[Turn], wanted: int, state: State) -> None:
    if len(turns) > wanted:
        more = {"turns": wanted + TURNS_AT_A_TIME}
        st.button(words("earlier_messages"), type="tertiary", on_click=st.session_state.update, args=[more])
    current, last_first = set(state.shopping.cards), turns[::-1]
    with_cards = next((turn for turn in last_first if current and current <= set(turn.cards)), None)
    # An edit by hand is the latest change too, though it lists none.
    changed = next((turn for turn in last_first if turn.changes or turn.by_hand), None)
    for turn in turns[-wanted:]:
        with st.container(key=f"turn-{turn.sequence}", gap="xsmall"):
            question(turn)
            with st.chat_message("assistant", avatar="🎁"):
                if turn is turns[-1] and state.has_work:
                    _stalled(log, why) if (why := stalled(log)) else _live(log)
                    continue
                if turn is turns[-1] and state.pending:  # the card says the rest
                    del turn.texts[-len(state.pending.order.warnings) - 1 :]
                answer(
                    turn,
                    state,
                    str(turn.sequence),
                    unfolded=turn is turns[-1] and state.status == "paused",
                    choosable=turn is with_cards,
                    undoable=turn is changed and state.shopping.before is not None,
                    list_changes=state.shopping.list_changes.keys() - state.shopping.undone,
                    pictures=log.owner != IMPORTED,
                )
                if turn is turns[-1]:
                    _your_move(state, log.owner == IMPORTED)
                    _watch(log, state.sequence)


def _your_move(state: State, is_imported: bool) -> None:
    own_limits_notice(state)
    plan = state.shopping.plan
    if state.pending:
        approval_card(state.pending, state.shopping, can_approve=not is_imported)
    elif plan and state.status != "paused":
        plan_card(plan, f"plan-{state.sequence}")
    with st.container(horizontal=True):
        if state.status == "question":
            for place, option in enumerate(state.shopping.options):
                st.button(
                    escape(option), key=f"chip-{state.sequence}-{place}", on_click=visit.say, args=[option]
                )
            st.button(words("press_skip"), type="tertiary", on_click=visit.do, args=[buttons.press("skip")])
        if state.run.stop and state.run.stop.reason == "gave_up":
            if not plan:
                st.button(words("press_surprise"), on_click=visit.do, args=[buttons.press("surprise")])
        elif state.run.stop:
            st.button(words("retry"), icon=":material/refresh:", on_click=visit.do, args=[actions.retry])
            if state.run.stop.reason == "model_error":
                st.button(
                    "Continue with the built-in planner",
                    on_click=visit.do,
                    args=[actions.continue_with_builtin],
                )


@st.fragment(run_every=0.15)
def _live(log: Log) -> None:
    """Redraws the run in progress. Waking the runner here is what resumes it after a restart."""
    with visit.problems_as_messages():
        if not log.refresh().has_work:
            st.rerun()
        wake(log)
        runner = visit.app().runner
        turn = last_turns(log.events, 1, visit.language())[0]
        steps(turn, str(turn.sequence), expanded=True, working=True)
        changes(turn, str(turn.sequence), undoable=False)
        st.text("\n\n".join([*turn.texts, runner.streaming_text(log)]).strip())


def _stalled(log: Log, why: str) -> None:
    st.warning(escape(why), icon=":material/help:")
    with st.container(horizontal=True):
        st.button("Try again", type="primary", icon=":material/refresh:", on_click=try_again)
        if log.state.checkout_started:
            st.button("Stop waiting for it", on_click=visit.do, args=[actions.abandon])
    _watch(log, log.state.sequence)


@st.fragment(run_every=1.5)
def _watch(log: Log, drawn: int) -> None:
    """Keeps this tab in step with any other."""
    with visit.problems_as_messages():
        if log.refresh().sequence != drawn:
            st.rerun()
