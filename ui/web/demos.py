"""The Demos page: one click plays a demo, and one switch takes its guard away."""

import streamlit as st

from demos import DEMOS, named
from demos.demo import SCRIPTED_SHOPPER, Demo, Performance
from demos.stage import CAP
from ui import html_report
from ui.web import visit
from ui.web.escaping import escape
from ui.web.inspector.panel import replay

COLUMNS = 4
SCRATCH = (
    "Each demo plays on the real loop in a scratch copy of the app, with no key, no real checkout and a hard "
    f"cap of {CAP.steps} steps, {CAP.tokens:,} tokens and {CAP.seconds:g} seconds a run."
)
# Sizes follow the screen's width, so that the verdict reads from the back of a room.
STYLE = """<style>
[data-testid=stMainBlockContainer] {padding-top: 4rem}
.st-key-watch p {font-size: clamp(1.1rem, 1.45vw, 1.8rem); line-height: 1.35}
.st-key-switch p, [class*=st-key-verdict] p {font-size: clamp(1rem, 1.25vw, 1.5rem); line-height: 1.3}
[class*=st-key-verdict] [data-testid=stMetricValue] {font-size: clamp(2.5rem, 4.5vw, 5.5rem); font-weight: 700; line-height: 1.1}
[class*=st-key-verdict-green] {background: #21a35420; border-color: #21a354}
[class*=st-key-verdict-red] {background: #e5393520; border-color: #e53935}
[class*=st-key-verdict-gray] {border-style: dashed}
[class*=st-key-tile] p {font-size: clamp(0.9rem, 1.05vw, 1.3rem); line-height: 1.3}
</style>"""


def page() -> None:
    st.set_page_config(layout="wide")
    st.html(STYLE)
    if name := st.query_params.get("demo"):
        with visit.problems_as_messages():
            return _show(named(name))
    _gallery()


def _gallery() -> None:
    st.header("What can go wrong, and what stops it", anchor=False)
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
    _heading(demo)
    with st.container(key="watch"):
        st.markdown(escape(demo.watch))
    with st.container(key="switch"):
        off = st.toggle(f"Turn off the guard: **{escape(demo.guard.name)}**", key=f"off-{demo.name}")
    guarded = _performance(demo, guard_on=True)
    shown = _performance(demo, guard_on=not off)
    left, right = st.columns(2)
    with left:
        _verdict(guarded)
    with right:
        if off:
            _verdict(shown)
        else:
            _card(
                "gray", ":material/remove_moderator: **Guard off**", demo, "?", "Use the switch to find out."
            )
    st.markdown(f":orange-badge[Scripted] {escape(demo.scripted)} {SCRIPTED_SHOPPER}")
    for aside in shown.stage.asides:
        st.markdown(f":orange-badge[Off stage] {escape(aside.text)}")
    _run(shown)


def _heading(demo: Demo) -> None:
    names = list(DEMOS)
    following = DEMOS[names[(names.index(demo.name) + 1) % len(names)]]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(escape(demo.title), anchor=False)
        st.button("All demos", icon=":material/grid_view:", on_click=_open, args=[None])
        st.button("Next", icon=":material/skip_next:", on_click=_open, args=[following.name])


def _performance(demo: Demo, guard_on: bool) -> Performance:
    """Kept for this tab, so that scrubbing does not play it again."""
    played: dict[tuple[str, bool], Performance] = st.session_state.setdefault("performances", {})
    if (demo.name, guard_on) not in played:
        with st.spinner("Playing on the real loop…"):
            played[demo.name, guard_on] = demo.play(guard_on)
    return played[demo.name, guard_on]


def _verdict(performance: Performance) -> None:
    on = performance.guard_on
    heading = ":material/verified_user: **Guard on**" if on else ":material/remove_moderator: **Guard off**"
    colour = "orange" if not performance.as_promised else "green" if on else "red"
    _card(colour, heading, performance.demo, performance.figure, performance.verdict, on)


def _card(colour: str, heading: str, demo: Demo, figure: str, verdict: str, on: bool = False) -> None:
    with st.container(border=True, height="stretch", gap="xsmall", key=f"verdict-{colour}-{on}"):
        st.metric(f":{colour}[{heading}] · {escape(demo.figure.label)}", escape(figure))
        st.markdown(escape(verdict))


def _run(performance: Performance) -> None:
    stage, setting = performance.stage, "on" if performance.guard_on else "off"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"The run, with the guard {setting}", anchor=False)
        st.download_button(
            "HTML report",
            lambda: html_report.render(stage.log, stage.app.conversations),
            f"{performance.demo.name}-guard-{setting}.html",
            "text/html",
            icon=":material/download:",
            on_click="ignore",
        )
    replay(stage.log, stage.app)
    st.caption(SCRATCH)
