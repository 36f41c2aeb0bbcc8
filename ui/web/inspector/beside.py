"""The live inspector, beside the chat."""

import streamlit as st

from agent.store.log import Log
from ui.web import visit
from ui.web.following import follow
from ui.web.inspector.controls import controls
from ui.web.inspector.diagram import diagram, source
from ui.web.inspector.panel import inspector


def beside_the_chat(log: Log | None) -> None:
    with st.container(key="inspector", gap="xsmall"):
        controls(visit.state_of(log))
        if log:
            follow([log], lambda _: inspector(log, visit.app(), log.state.sequence, is_live=True))
        else:
            diagram("wait")
            source("wait")
