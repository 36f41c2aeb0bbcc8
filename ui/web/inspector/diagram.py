"""Where the loop stands, and the lines of loop.py that run next."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from agent import loop
from agent.config import Config, Limits
from agent.events import Stopped
from agent.state import State
from ui.web.inspector.markup import draw

# Each stage: the function of loop.py that holds it, and a word on the line to mark.
STAGES: dict[str, tuple[Callable[..., object], str]] = {
    "wait": (loop.run, "while"),
    "check": (loop.next_step, "reason_to_stop"),
    "summarise": (loop.do, "memory.summarise"),
    "call model": (loop.call_model, "ask_model"),
    "run tools": (loop.run_tools, "gather"),
    "settle approval": (loop.do, "approval.settle"),
    "stop": (loop.next_step, "return stopped"),
}
AROUND = 2  # lines


class Line(NamedTuple):
    number: int
    text: str
    is_next: bool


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
    draw("loop_strip", stage)


def source(stage: str) -> None:
    function, word = STAGES[stage]
    lines, first = inspect.getsourcelines(function)
    marked = next(place for place, line in enumerate(lines) if word in line)
    start = max(0, min(marked - AROUND, len(lines) - 2 * AROUND - 1))
    shown = textwrap.dedent("".join(lines[start : start + 2 * AROUND + 1])).splitlines()
    draw(
        "code",
        function.__name__,
        [Line(first + at, text, at == marked) for at, text in enumerate(shown, start)],
    )
