"""The agent loop: check the limits, call the model, run its tools, repeat.

The loop remembers nothing. Each turn of it reads the state, does one thing and commits
what happened to the log, so it can be killed anywhere and picked up by another process.
"""

import asyncio
from collections.abc import Sequence
from itertools import takewhile
from time import time
from typing import Literal

from agent import approval, guards, memory
from agent.calls import halt, run_call, skip_the_rest
from agent.config import Limits
from agent.events import CodeChose, Event, ModelFailed, ModelReplied, Paused, Stopped
from agent.models.protocol import ModelError
from agent.models.replies import ask_model
from agent.state import State
from agent.workspace import Workspace

Step = (
    Literal["settle approval", "wait", "pause", "run tools", "summarise", "call model"] | CodeChose | Stopped
)


async def run(agent: Workspace) -> None:
    """Work until it is a person's turn, or a guard says stop."""
    while (step := next_step(agent.state, agent.limits)) != "wait":
        try:
            events = await do(step, agent)
        except TimeoutError:
            events = [*agent.unfinished_reply(), *halt(agent.state, guards.out_of_time(agent.limits))]
        agent.commit(events)


def next_step(state: State, limits: Limits) -> Step:
    """A pure function: the same log always leads to the same step."""
    if state.consent:
        return "settle approval"  # what a person approved is finished, whatever else happens
    if state.status != "working":
        return "wait"
    if state.open_calls:
        return "pause" if state.must_pause else "run tools"
    if stopped := guards.reason_to_stop(state.run, limits):
        return stopped
    if memory.overflow(state):
        return "summarise"
    if isinstance(move := state.domain.move(state), CodeChose | Stopped):  # a free agent has none
        return move
    return "pause" if state.must_pause else "call model"


async def do(step: Step, agent: Workspace) -> Sequence[Event]:
    if isinstance(step, Stopped | CodeChose):
        return [step]
    if step == "pause":
        return [Paused()]
    if step == "settle approval":
        return await approval.settle(agent)
    async with asyncio.timeout(agent.seconds_left):  # cuts through a hung server or a slow tool
        if step == "run tools":
            return await run_tools(agent)
        if step == "summarise":
            memory.begin_summary(agent)
            return [await memory.summarise(agent.state, agent.model, agent.seconds_left / 2)]
        return [await call_model(agent)]


async def call_model(agent: Workspace) -> ModelReplied | ModelFailed:
    """One step: send the messages and the tool schemas, get back text or tool calls."""
    started, failures = time(), agent.state.run.failures
    if failures:
        await asyncio.sleep(failures[-1].retry_in or 0)
    request = agent.begin_step()
    try:
        reply = await ask_model(agent.model, request, agent.on_text)
    except ModelError as error:
        backoff = 0 if error.advice else 0.5 * 2 ** len(failures)
        return ModelFailed(
            problem=str(error),
            retry_in=(error.wait or backoff) if error.retry else None,
            advice=error.advice,
            partial=agent.streamed or None,
            usage=error.usage,
            seconds=time() - started,
        )
    return agent.review(ModelReplied(message=reply.message, usage=reply.usage, seconds=time() - started))


async def run_tools(agent: Workspace) -> list[Event]:
    """The model only asks; this is where things happen. Reads run together, the rest one by one."""
    calls = agent.state.open_calls
    reads = list(takewhile(lambda call: agent.tools.is_read_only(call.name), calls))
    batch = reads or calls[:1]
    events = await asyncio.gather(*(run_call(call, agent) for call in batch))
    return skip_the_rest(events, calls[len(batch) :])
