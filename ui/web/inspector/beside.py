"""The live inspector, beside the chat."""

import streamlit as st

from agent.store.log import Log
from ui.web import visit
from ui.web.following import follow
from ui.web.inspector.controls import controls
from ui.web.inspector.diagram import diagram, source
from ui.web.inspector.panel import inspector

STAYS_IN_VIEW = """<style>@media (min-width: 641px) {
[data-testid=stLayoutWrapper]:has(> .st-key-inspector) {position: sticky; top: 4rem}
.st-key-inspector {max-height: calc(100vh - 11rem); overflow-y: auto; overflow-x: hidden}
.st-key-inspector > * {flex-shrink: 0}
}</style>"""


def beside_the_chat(log: Log | None) -> None:
    st.html(STAYS_IN_VIEW)
    with st.container(key="inspector"):
        controls(visit.state_of(log))
        if log:
            follow([log], lambda _: inspector(log, visit.app(), log.state.sequence))
            st.page_link(visit.page_at("inspect"), label="Scrub, fork or export", query_params={"c": log.id})
        else:
            diagram("wait")
            source("wait")
