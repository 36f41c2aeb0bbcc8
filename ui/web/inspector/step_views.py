"""One step, opened up: what went in, what came out, and what the guards made of it."""

import json

import streamlit as st

from agent import events as e
from agent.models.protocol import Message
from agent.views.inspection import Step, verdicts
from tools.toolbox import Toolbox
from ui.web.escaping import escape
from ui.web.steps import readable

COLOURS = {
    "passed": "green",
    "refused": "red",
    "warned": "orange",
    "held": "blue",
    "off": "violet",
    "not reached": "gray",
}


def request(step: Step) -> None:
    only_new = st.toggle("Only what is new since the last step", key="only-new")
    for message in step.new if only_new else step.request.messages:
        st.markdown(f"**{message.role}**" + " :blue-badge[new]" * (message in step.new))
        st.code(_content(message), None, wrap_lines=True)
    names = ", ".join(str(tool.get("name")) for tool in step.request.tools)
    with st.expander(f"Tool schemas: {escape(names or 'none')}"):
        st.code(json.dumps(step.request.tools, indent=2), "json", wrap_lines=True)


def reply(step: Step) -> None:
    if not step.ending:
        st.caption("No reply yet, or the call was interrupted.")
    else:
        st.code(
            step.ending.model_dump_json(indent=2, exclude_defaults=True, exclude={"at"}),
            "json",
            wrap_lines=True,
        )


def guards(step: Step, tools: Toolbox) -> None:
    for verdict in verdicts(step, tools):
        badge = f":{COLOURS[verdict.outcome]}-badge[{verdict.outcome}]"
        detail = f"  \n:gray[{escape(verdict.detail)}]" if verdict.detail else ""
        st.markdown(f"{badge} {escape(verdict.guard)}{detail}")


def results(step: Step) -> None:
    if not step.results:
        st.caption("No tool ran in this step.")
    for call, event in step.results:
        st.markdown(f"**{escape(call.name)}**")
        text = (
            event.result.text
            if isinstance(event, e.ToolReturned)
            else f"Held for approval: {event.order.terms()}"
        )
        st.code(readable(text), None, wrap_lines=True)


def _content(message: Message) -> str:
    return "\n".join(
        filter(None, [message.text, *(f"{call.name}({call.arguments})" for call in message.calls)])
    )
