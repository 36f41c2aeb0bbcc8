"""The Compare page: one request, played by each of the four patterns."""

import streamlit as st

from agent import actions
from agent.config import LEARNER, ModelChoice, Pattern
from agent.store.log import SCRATCH, Log
from agent.views.timeline import last_turns
from data.money import Money
from ui.web import visit
from ui.web.escaping import escape
from ui.web.following import follow
from ui.wording import small_print

PATTERNS: dict[Pattern, tuple[str, str]] = {
    "routed": ("One routed call", "The model picks one tool, and never sees its result."),
    "workflow": ("Fixed workflow", "Code sets the order. The model fills in the words."),
    "agent": ("Agent loop", "The model picks every step, and can correct itself."),
    "plan": ("Plan, execute, synthesise", "The model plans, code runs the plan, the model picks."),
}
FIRST = "My dad loves hiking and coffee but doesn't drink, up to $50"


def page() -> None:
    st.set_page_config(layout="wide")
    st.header("When is an agent worth it?", anchor=False)
    logs = [log for name in st.query_params.get_all("run") if (log := visit.open_log(name))]
    with st.form("compare", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Message", FIRST, key="compared")
        st.form_submit_button("Compare", type="primary", on_click=_start, args=[logs])
        if logs:
            tip = "Try “compare the first two” or “I'll take the second one”"
            st.form_submit_button("Send as a follow-up", on_click=_follow_up, args=[logs], help=tip)
    visit.show_problem()
    st.caption(f"The same tools, log and guards, with: {escape(_model().label)}")
    follow(logs, _columns)


def _model() -> ModelChoice:
    choice = visit.app().model_choice(visit.state_of(None))
    return ModelChoice() if choice.name == LEARNER else choice


@visit.handler
def _start(earlier: list[Log]) -> None:
    text, conversations = actions.clean(st.session_state["compared"]), visit.app().conversations
    for log in earlier:
        if log.owner == SCRATCH:
            conversations.delete(log.id)
    logs = [
        conversations.create(f"{title}: {text}", owner=SCRATCH, visitor=visit.visitor())
        for title, _ in PATTERNS.values()
    ]
    for pattern, log in zip(PATTERNS, logs, strict=True):
        log.act(actions.configure(pattern=pattern, model=_model()))
    st.query_params.from_dict({"run": [log.id for log in logs]})
    _follow_up(logs)


@visit.handler
def _follow_up(logs: list[Log]) -> None:
    for log in logs:
        visit.app().start(log, actions.say(st.session_state["compared"]))


def _columns(logs: list[Log]) -> None:
    by_pattern = {log.state.config.pattern: log for log in logs}
    for column, (pattern, (title, how)) in zip(st.columns(4, border=True), PATTERNS.items(), strict=True):
        with column:
            st.subheader(title, anchor=False)
            st.caption(how)
            if (log := by_pattern.get(pattern)) and last_turns(log.events, 1):
                _run(log)
    products = [card.product for log in logs for card in log.state.shopping.cards]
    st.caption(escape(small_print(products, None)))


def _run(log: Log) -> None:
    run, turn = log.state.run, last_turns(log.events, 1)[0]
    about = "about " * any(entry.usage and entry.usage.estimated for entry in turn.entries)
    steps = f"{run.steps} model step{'s' * (run.steps != 1)}"
    st.markdown(
        f"**{escape(_outcome(log))}**  \n{steps} · {about}{run.tokens:,} tokens · {run.seconds:.2f} s"
    )
    calls = [
        f":{'gray' if entry.by_code else 'violet'}-badge[{'code' if entry.by_code else 'model'}] "
        + escape(entry.call.name)
        + " :red-badge[refused]" * entry.failed
        for entry in turn.entries
        if entry.call
    ]
    st.markdown("  \n".join(calls))
    st.page_link(
        visit.page_at("inspect"), label="Inspect", icon=":material/search:", query_params={"c": log.id}
    )
    for card in turn.cards:
        product = card.product
        st.markdown(
            f"{escape(product.title)}, {escape(product.price)}  \n:gray[:small[{escape(card.reason)}]]"
        )
    if not turn.cards:
        st.text(turn.text)


def _outcome(log: Log) -> str:
    state, cards = log.state, last_turns(log.events, 1)[0].cards
    if state.run.stop:
        return f"Stopped: {state.run.stop.reason.replace('_', ' ')}"
    if cards:
        prices: list[Money] = sorted((card.product.price for card in cards), key=lambda price: price.amount)
        return f"{len(cards)} gifts for {prices[0]} to {prices[-1]}"
    ends = {"working": "Working…", "question": "A question", "approval": "An order to approve"}
    return ends.get(state.status, "An answer in words")
