"""How much a run has used, when each thing happened, and how the prompt has grown."""

from collections.abc import Sequence

import streamlit as st

from agent import events as e
from agent.config import Limits
from agent.run import Run
from agent.views.inspection import History, Step
from ui.web.escaping import escape


def meters(run: Run, limits: Limits, estimated: bool) -> None:
    cost = f"${run.cost_usd:.4f}" if run.cost_known else "unknown"
    rows = (
        (f"Steps: {run.steps} of {limits.steps}", run.steps / limits.steps),
        (f"Tokens: {'about ' * estimated}{run.tokens:,} of {limits.tokens:,}", run.tokens / limits.tokens),
        (f"Cost: {cost} of ${limits.cost_usd:.2f}", float(run.cost_usd / limits.cost_usd)),
        (f"Time: {run.seconds:.1f} of {limits.seconds:g} s", run.seconds / limits.seconds),
    )
    for column, (label, share) in zip(st.columns(4), rows, strict=True):
        column.progress(max(0.0, min(share, 1.0)), f":small[{escape(label)}]")


def in_a_line(run: Run, limits: Limits) -> str:
    return f"Steps in this run: {run.steps} of {limits.steps}"


def is_estimated(step: Step) -> bool:
    usage = getattr(step.ending, "usage", None)
    return bool(usage and usage.estimated)


def waterfall(events: Sequence[e.Event], history: History) -> None:
    """The run that these events end in. Bars that overlap ran in parallel."""
    first = max((place for place, event in enumerate(events) if isinstance(event, e.UserEvent)), default=0)
    bars: list[dict[str, object]] = []
    for place, event in enumerate(events[first:], first):
        if event.seconds:
            calls = {call.id: call.name for call in history.states[place].open_calls}
            tool = calls.get(getattr(event, "call_id", ""))
            end = event.at - events[first].at
            step = history.states[place].run.steps
            name = f"Step {step}: " * bool(step) + (tool or event.kind.replace("_", " "))
            name += " " * sum(str(bar["what"]).rstrip() == name for bar in bars)  # a row of its own
            bars.append(
                {"what": name, "kind": "tool" if tool else "model", "start": end - event.seconds, "end": end}
            )
    if not bars:
        st.caption("Nothing has been timed in this run yet.")
        return
    encoding = {
        "y": {"field": "what", "sort": None, "title": None},
        "x": {"field": "start", "type": "quantitative", "title": "Seconds since the run began"},
        "x2": {"field": "end"},
        "color": {"field": "kind", "title": None},
    }
    st.vega_lite_chart(
        bars, {"mark": {"type": "bar", "minBandSize": 2}, "encoding": encoding}, height=110 + 26 * len(bars)
    )


def prompt_sizes(steps: list[Step], height: int) -> None:
    points = [
        {"step": step.name, "prompt": name, "tokens": step.request.estimated_tokens() + extra}
        for step in steps
        if step.request.tools  # a call for a summary sends another prompt
        for name, extra in (("without a summary", step.tokens_saved), ("as sent", 0))
    ]
    encoding = {
        "x": {"field": "step", "sort": None, "title": None, "axis": {"labelAngle": 0, "labelOverlap": True}},
        "y": {"field": "tokens", "type": "quantitative", "title": "Tokens"},
        "color": {"field": "prompt", "title": None, "legend": {"orient": "right"}},
    }
    st.vega_lite_chart(points, {"mark": {"type": "line", "point": True}, "encoding": encoding}, height=height)
