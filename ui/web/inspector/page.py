"""The Inspect page: any past run, a shipped recording or an imported trace."""

from pathlib import Path

import streamlit as st

from agent.store.log import IMPORTED, Log
from agent.views import traces
from data import recordings
from ui import html_report
from ui.web import visit
from ui.web.escaping import escape
from ui.web.inspector.experiments import fork_here, vary
from ui.web.inspector.panel import replay


def page() -> None:
    st.set_page_config(layout="wide")
    log = visit.current()
    with st.sidebar:
        _pick(log)
    visit.show_problem()
    if not log:
        st.title("Inspect a run", anchor=False)
        if "c" in st.query_params:
            st.warning("That conversation was not found: it may have been deleted.")
        st.write("Pick a conversation or a recording in the sidebar. Then scrub through it, or fork it.")
        return
    row = visit.app().conversations.row(log.id)
    st.subheader(escape(row.title if row else ""), anchor=False)
    sequence = replay(log, visit.app())
    if sequence:
        fork_here(log, sequence)
        vary(log, sequence)


def _pick(log: Log | None) -> None:
    conversations = visit.app().conversations
    if log:
        st.download_button(
            "HTML report",
            lambda: html_report.render(log, conversations),
            "report.html",
            icon=":material/download:",
        )
        st.download_button(
            "JSON lines", lambda: traces.dump(log, conversations), "trace.jsonl", icon=":material/download:"
        )
    st.subheader("Recordings of a real LLM", anchor=False)
    st.caption(recordings.NOTICE)
    for title, file in recordings.BY_TITLE.items():
        st.button(escape(title), type="tertiary", on_click=_open_recording, args=[title, file], wrap=True)
    for heading, rows in (
        ("Conversations", conversations.newest(visitor=visit.visitor())),
        ("Imported", conversations.newest(IMPORTED, 10, visit.visitor())),
    ):
        if rows:
            st.subheader(heading, anchor=False)
        for row in rows:
            st.button(
                escape(row.title),
                key=f"pick-{row.id}",
                type="tertiary",
                wrap=False,
                on_click=visit.go_to,
                args=[row.id],
            )
    if log and log.owner == IMPORTED:
        st.button("Delete this imported trace", on_click=visit.delete, args=[log.id])
    st.file_uploader("Import a trace", type="jsonl", key="trace", on_change=_import, max_upload_size=20)


@visit.handler
def _open_recording(title: str, file: Path) -> None:
    conversations, title = visit.app().conversations, f"Recording: {title}"
    stored = next(
        (row for row in conversations.newest(IMPORTED, 1000, visit.visitor()) if row.title == title), None
    )
    visit.go_to((stored or traces.load(file.read_bytes(), conversations, title, visit.visitor())).id)


@visit.handler
def _import() -> None:
    if upload := st.session_state["trace"]:
        visit.go_to(traces.load(upload.getvalue(), visit.app().conversations, visitor=visit.visitor()).id)
