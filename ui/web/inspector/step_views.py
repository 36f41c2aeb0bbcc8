"""One step, opened up: what went in, what came out, and what the guards made of it."""

import json

import streamlit as st

from agent import events as e
from agent.models.protocol import Message
from agent.views.inspection import Step, verdicts
from tools.toolbox import Toolbox
from ui.web.escaping import escape
from ui.web.steps import readable

QUIET = ("passed", "not reached")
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
        _results(step)


def guards(step: Step, tools: Toolbox) -> None:
    """Those that spoke come first."""
    found = list(verdicts(step, tools))
    for verdict in (each for each in found if each.outcome not in QUIET):
        detail = f"  \n{escape(verdict.detail)}" if verdict.detail else ""
        st.markdown(
            f":{COLOURS[verdict.outcome]}-badge[{verdict.outcome}] **{escape(verdict.guard)}**{detail}"
        )
    for outcome in QUIET:
        if names := [escape(each.guard) for each in found if each.outcome == outcome]:
            st.markdown(f":{COLOURS[outcome]}-badge[{outcome}] :small[{' · '.join(names)}]")


def _results(step: Step) -> None:
    for call, event in step.results:
        st.markdown(f"**Result of {escape(call.name)}**")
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
