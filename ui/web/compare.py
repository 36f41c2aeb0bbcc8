"""The Compare page: one request, played by each of the four patterns."""

import streamlit as st

from agent import actions
from agent.config import Pattern
from agent.events import UserSaid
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
TITLES = tuple(f"{title}:" for title, _ in PATTERNS.values())
KEPT = 10  # comparisons, for the browser's Back
FIRST = "My dad loves hiking and coffee but doesn't drink, up to $50"


def page() -> None:
    st.set_page_config(layout="wide")
    with st.container(key="lesson", gap="xsmall"):
        _page()


def _page() -> None:
    st.subheader("When is an agent worth it?", anchor=False)
    logs = [log for name in st.query_params.get_all("run") if (log := visit.open_log(name))]
    with st.form("compare", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        st.session_state.setdefault("compared", "" if logs else FIRST)
        st.text_input("Message", key="compared", placeholder="Try “compare the first two”" if logs else FIRST)
        if logs:  # Enter presses the first button
            st.form_submit_button("Send as a follow-up", type="primary", on_click=_send, args=[logs])
        st.form_submit_button(
            "Compare afresh" if logs else "Compare", type="secondary" if logs else "primary", on_click=_start
        )
    visit.show_problem()
    if logs:
        st.text(
            "Asked: "
            + "  Then: ".join(f"“{event.text}”" for event in logs[0].events if isinstance(event, UserSaid))
        )
    model = logs[0].state.config if logs else visit.preferred()
    st.caption(
        f"The same tools, log and guards, with: {escape(visit.label_of(model.model_or(visit.app().settings)))}"
    )
    follow(logs, _columns)


@visit.handler
def _start() -> None:
    text, app = actions.clean(st.session_state["compared"]), visit.app()
    logs = [
        app.conversations.create(f"{title}: {text}", owner=SCRATCH, visitor=visit.visitor())
        for title, _ in PATTERNS.values()
    ]
    for pattern, log in zip(PATTERNS, logs, strict=True):
        log.act(
            actions.configure(pattern=pattern, model=visit.to_store(visit.preferred().model_or(app.settings)))
        )
    st.query_params.from_dict({"run": [log.id for log in logs]})
    _send(logs)
    compared = [
        row
        for row in app.conversations.newest(SCRATCH, 1000, visit.visitor())
        if row.title.startswith(TITLES)
    ]
    for row in compared[KEPT * len(PATTERNS) :]:
        app.conversations.delete(row.id)


@visit.handler
def _send(logs: list[Log]) -> None:
    message = actions.say(st.session_state["compared"])
    st.session_state["compared"] = ""
    for log in logs:
        visit.app().start(log, message)


def _columns(logs: list[Log]) -> None:
    by_pattern = {log.state.config.pattern: log for log in logs}
    for column, (pattern, (title, how)) in zip(st.columns(4, border=True), PATTERNS.items(), strict=True):
        with column, st.container(gap="xsmall"):
            st.markdown(f"**{title}**")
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
