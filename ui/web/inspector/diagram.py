"""The loop as a diagram with the current stage lit, and the lines of loop.py that run next."""

import inspect
from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from agent import loop
from agent.config import Config, Limits
from agent.events import Stopped
from agent.state import State

# Each stage: its label, the function of loop.py that holds it, and a word on the line to mark.
STAGES: dict[str, tuple[str, Callable[..., object], str]] = {
    "wait": ("Wait for\\nthe shopper", loop.run, "while"),
    "check": ("Check\\nlimits", loop.next_step, "reason_to_stop"),
    "summarise": ("Summarise", loop.do, "memory.summarise"),
    "call model": ("Call the\\nmodel", loop.call_model, "ask_model"),
    "run tools": ("Run\\ntools", loop.run_tools, "gather"),
    "settle approval": ("Create\\nthe draft", loop.next_step, "settle approval"),
    "stop": ("Stop, and\\nsay why", loop.next_step, "reason_to_stop"),
}
EDGES = """
    "wait" -> "check" -> "call model" -> "run tools" [weight=9]
    "run tools" -> "check" [label="results" constraint=false]
    "run tools" -> "wait" [label="cards, a question or an order" constraint=false]
    "call model" -> "wait" [label="text" constraint=false]
    "check" -> "stop"
    "check" -> "summarise"
    "wait" -> "settle approval" [label="Approve"]
"""


def stage_of(state: State, limits: Limits) -> str:
    """What the loop does next, asked of the loop itself."""
    if state.status == "stopped" and not state.consent:
        return "stop"
    status = "working" if state.status == "paused" else state.status
    step = loop.next_step(
        replace(
            state,
            status=status,
            config=Config(summarise=state.config.summarise, pattern=state.config.pattern),
        ),
        limits,
    )
    if isinstance(step, Stopped):
        return "check"
    return step if isinstance(step, str) and step in STAGES else "run tools"


def diagram(stage: str) -> None:
    nodes = "\n".join(
        f'"{name}" [label="{label}"' + (' fillcolor="#B23A48" fontcolor=white]' if name == stage else "]")
        for name, (label, _, _) in STAGES.items()
    )
    style = """rankdir=LR bgcolor=transparent nodesep=0.15 ranksep=0.3
        node [shape=box style="rounded,filled" fillcolor="#EFE5D8" penwidth=0 fontname=sans fontsize=13 fontcolor="#2B2224"]
        edge [color="#94868A" fontcolor="#94868A" fontname=sans fontsize=11 arrowsize=0.7]"""
    st.graphviz_chart(f"digraph {{ {style}\n{nodes}\n{EDGES} }}", width="stretch", height=230)


def source(stage: str) -> None:
    _, function, word = STAGES[stage]
    lines, first = inspect.getsourcelines(function)
    numbered = (
        f"{'▶' if word in line else ' '}{number:3} {line}" for number, line in enumerate(lines, first)
    )
    st.caption(f"agent/loop.py · next: {stage}")
    st.code("\u200b" + "".join(numbered), "python")
