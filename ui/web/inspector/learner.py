"""You be the model: answer the request by hand, and meet the same guards."""

import asyncio
import json

import streamlit as st

from agent import actions
from agent.models.builtin import Planner
from agent.models.protocol import Call, Message, new_call_id
from agent.models.scripted import found_ids
from agent.views.inspection import Step
from data.text import content_hash
from ui.web import visit
from ui.web.inspector.fields import fields

IN_WORDS = "Reply in words"


def learners_move(step: Step) -> None:
    """The built-in planner's move is filled in, as a start."""
    hint = asyncio.run(Planner().reply(step.request, lambda _: None)).message
    schemas = {tool["name"]: tool["parameters"] for tool in step.request.tools}
    given = {call.name: json.loads(call.arguments) for call in hint.calls}
    moves, key = [IN_WORDS, *schemas], f"move-{step.before.sequence}"
    with st.container(horizontal=True, vertical_alignment="center"):
        first = next((moves.index(name) for name in given if name in moves), 0)
        tool = st.selectbox("Your move", moves, first, key=key, label_visibility="collapsed")
        is_sent = st.button("Send as the model", type="primary")
    if tool == IN_WORDS:
        typed = st.text_area("Your words", hint.text, key=f"{key}-words")
    else:
        form, beside = st.columns(2)
        with form.container(key="form"):
            ids = [*found_ids(step.request), *(card.product.id for card in step.before.shopping.cards)]
            arguments = json.dumps(
                fields(schemas[tool], given.get(tool, {}), ids, f"{key}-{tool}"), indent=1, ensure_ascii=False
            )
        with beside.container(key="json"):  # a change to the form writes it afresh
            typed = st.text_area(
                "The JSON that is sent", arguments, key=f"{key}-{tool}-{content_hash(arguments)}"
            )
    if is_sent:
        _send(tool, typed)
        st.rerun()


@visit.handler
def _send(tool: str, typed: str) -> None:
    typed = actions.storable(typed)
    calls = () if tool == IN_WORDS else (Call(id=new_call_id(), name=tool, arguments=typed),)
    visit.do(actions.go_on(Message(role="assistant", text="" if calls else typed, calls=calls)))
