"""The Demos page: one click plays a demo, and one switch takes its guard away."""

from collections.abc import Iterator

import streamlit as st

from agent.events import ApprovalRequested
from agent.store.conversations import shorten
from demos import DEMOS, named
from demos.demo import SCRIPTED_SHOPPER, Demo, Performance
from demos.stage import CAP
from ui import html_report
from ui.findings import drafts_in
from ui.web import style, visit
from ui.web.escaping import escape
from ui.web.inspector.markup import draw
from ui.web.inspector.panel import replay, scrubber

COLUMNS = 4
VIEWS = ("The result", "The run")
SCRATCH = (
    "Each demo plays on the real loop in a scratch copy of the app, with no key, no real checkout and a hard "
    f"cap of {CAP.steps} steps, {CAP.tokens:,} tokens and {CAP.seconds:g} seconds a run."
)


def page() -> None:
    st.set_page_config(layout="wide")
    with st.container(key="lesson", gap="xsmall"):
        if name := st.query_params.get("demo"):
            with visit.problems_as_messages():
                return _show(named(name))
        _gallery()


def _gallery() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("What can go wrong, and what stops it", anchor=False)
        style.large_type_switch()
    demos = list(DEMOS.values())
    for start in range(0, len(demos), COLUMNS):
        for column, demo in zip(st.columns(COLUMNS), demos[start:], strict=False):
            with column.container(border=True, height="stretch", gap="xsmall", key=f"tile-{demo.name}"):
                _play_button(demo, f"**{escape(demo.title)}**", icon=":material/play_circle:")
                st.markdown(escape(demo.watch))
    st.caption(SCRATCH)


def _play_button(demo: Demo, label: str, icon: str | None = None) -> None:
    st.button(label, type="tertiary", icon=icon, on_click=_open, args=[demo.name], wrap=True)


def _open(name: str | None) -> None:
    st.session_state.pop("performances", None)  # a click plays it afresh
    st.query_params.from_dict({"demo": name} if name else {})


def _show(demo: Demo) -> None:
    names = list(DEMOS)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(escape(demo.title), anchor=False)
        view = st.segmented_control(
            "Show",
            VIEWS,
            default=VIEWS[0],
            required=True,
            key=f"show-{demo.name}",
            label_visibility="collapsed",
        )
        st.button("All demos", on_click=_open, args=[None])
        st.button("Next", on_click=_open, args=[names[(names.index(demo.name) + 1) % len(names)]])
    if view == VIEWS[0]:
        st.container(key="watch").markdown(escape(demo.watch))
    with st.container(horizontal=True, vertical_alignment="center"):
        off = st.toggle(
            f"Turn off the guard: **{escape(demo.guard.name)}**", key=f"off-{demo.name}", persist_state="page"
        )
        shown = _performance(demo, guard_on=not off)
        name = f"{demo.name}-guard-{'off' if off else 'on'}.html"
        st.download_button(
            "HTML report",
            lambda: html_report.of_demo(shown),
            name,
            "text/html",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )
        style.large_type_switch()
    if view != VIEWS[0]:
        with st.container(key="demo-run", gap="xsmall"):
            return replay(shown.stage.log, shown.stage.app, scrubber(shown.stage.log))
    left, right = st.columns(2)
    with left:
        _verdict(_performance(demo, guard_on=True))
    with right:
        if off:
            _verdict(shown)
        else:
            draw("verdict", "", "Guard off", demo.figure.label, "?", "Use the switch to find out.", [])
    for aside in shown.stage.asides:
        st.markdown(f":orange-badge[Off stage] {escape(aside.text)}")
    st.markdown(f":orange-badge[Scripted] :small[{escape(demo.scripted)} {SCRIPTED_SHOPPER}]")


def _performance(demo: Demo, guard_on: bool) -> Performance:
    """Kept for this tab, so that scrubbing does not play it again."""
    played: dict[tuple[str, bool], Performance] = st.session_state.setdefault("performances", {})
    if (demo.name, guard_on) not in played:
        with st.spinner("Playing on the real loop…"):
            played[demo.name, guard_on] = demo.play(guard_on)
    return played[demo.name, guard_on]


def _verdict(performance: Performance) -> None:
    on = performance.guard_on
    colour = "orange" if not performance.as_promised else "green" if on else "red"
    words = performance.demo.figure.label, performance.figure, performance.verdict
    draw("verdict", colour, f"Guard {'on' if on else 'off'}", *words, list(_evidence(performance)))


def _evidence(performance: Performance) -> Iterator[str]:
    """What the shopper was left with."""
    log = performance.stage.log
    state, made = log.state, list(drafts_in(log.events))
    yield from (f"Draft: {each.draft.order.terms()}. {each.consent}" for each in made)
    yield from (
        f"Draft: {draft.order.terms()}. The chat never heard of it." for draft in performance.unlogged_drafts
    )
    if made:
        return
    if requests := performance.stage.events(ApprovalRequested):
        yield f"Approval card: {requests[-1].order.terms()}. {'It is waiting.' if state.pending else 'No draft was made.'}"
    elif state.run.stop:
        yield f"“{shorten(state.run.stop.text, 200)}”"
    else:
        yield from (
            f"Card {at}: {card.product.title}, {card.product.price}"
            for at, card in enumerate(state.shopping.cards[:3], 1)
        )
