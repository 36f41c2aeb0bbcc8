"""The Inspect page: any past run, a shipped recording or an imported trace."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import streamlit as st

from agent.store.log import IMPORTED, Log
from agent.views import traces
from data import recordings
from data.tables import ConversationRow
from ui import html_report
from ui.web import style, visit
from ui.web.escaping import escape
from ui.web.inspector.experiments import fork_here, vary
from ui.web.inspector.panel import replay, scrubber

RECORDING = "Recording: "
MODES: dict[str, Callable[[Log, int], None]] = {
    "Replay": lambda log, sequence: replay(log, visit.app(), sequence),
    "Fork": fork_here,
    "Repeat": vary,
}


def page() -> None:
    st.set_page_config(layout="wide")
    log = visit.current()
    if not log:
        st.title("Inspect a run", anchor=False)
        if "c" in st.query_params:
            st.warning("That conversation was not found: it may have been deleted.")
        st.write("Pick a conversation or a recording. Then scrub through it, or fork it.")
        return _pick(None)
    row = visit.app().conversations.row(log.id)
    with st.container(key="lesson", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(f"**{escape(row.title if row else '')}**", width="stretch")
            mode = st.segmented_control(
                "Mode",
                MODES,
                default="Replay",
                required=True,
                key=f"mode-{log.id}",
                label_visibility="collapsed",
            )
            _export(log)
            with st.popover("Open another", key=f"another-{log.id}"):
                _pick(log)
            style.large_type_switch()
        if sequence := scrubber(log):
            MODES[mode](log, sequence)


def _export(log: Log) -> None:
    conversations = visit.app().conversations
    with st.popover("Export", icon=":material/download:"):
        st.download_button("HTML report", lambda: html_report.render(log, conversations), "report.html")
        st.download_button("JSON lines", lambda: traces.dump(log, conversations), "trace.jsonl")


def _pick(log: Log | None) -> None:
    conversations = visit.app().conversations
    imported = conversations.newest(IMPORTED, 1000, visit.visitor())
    ids = {row.id for row in imported}
    visit.show_problem()
    with st.container(gap="xsmall"):
        st.markdown("**Recordings of a real LLM**")
        st.caption(recordings.NOTICE)
        for title, file in recordings.BY_TITLE.items():
            st.button(
                escape(title),
                icon=":material/play_circle:",
                on_click=_open_recording,
                args=[title, file],
                wrap=True,
            )
        _rows("Forks of this one", [row for row in imported if log and row.parent_id == log.id])
        _rows("Conversations", conversations.newest(visitor=visit.visitor()))
        _rows(
            "Imported",
            [row for row in imported if row.parent_id not in ids and not row.title.startswith(RECORDING)],
        )
    if log and log.owner == IMPORTED:
        st.button("Delete this imported trace", on_click=visit.delete, args=[log.id])
    st.file_uploader("Import a trace", type="jsonl", key="trace", on_change=_import, max_upload_size=20)


def _rows(heading: str, rows: list[ConversationRow]) -> None:
    if rows:
        st.markdown(f"**{heading}**")
    for row in rows[:30]:
        label = f"{escape(row.title)} :gray[· {datetime.fromtimestamp(row.created_at):%d %b, %H.%M}]"
        st.button(
            label,
            key=f"pick-{row.id}",
            icon=":material/chat_bubble:",
            type="tertiary",
            wrap=False,
            on_click=visit.go_to,
            args=[row.id],
        )


@visit.handler
def _open_recording(title: str, file: Path) -> None:
    conversations, title = visit.app().conversations, RECORDING + title
    stored = next(
        (row for row in conversations.newest(IMPORTED, 1000, visit.visitor()) if row.title == title), None
    )
    visit.go_to((stored or traces.load(file.read_bytes(), conversations, title, visit.visitor())).id)


@visit.handler
def _import() -> None:
    if upload := st.session_state["trace"]:
        visit.go_to(traces.load(upload.getvalue(), visit.app().conversations, visitor=visit.visitor()).id)
