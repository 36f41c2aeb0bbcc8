"""Gives each tool call its one result, whether or not it runs."""

import asyncio
import secrets
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import TypeVar

from agent.events import ApprovalRequested, Event, Stopped, ToolReturned
from agent.models.protocol import Call
from agent.run import outcome
from agent.state import State
from agent.workspace import Workspace
from tools.contract import Proposal, Result

T = TypeVar("T")
THREADS = threading.BoundedSemaphore(64)  # for the whole process


async def run_call(call: Call, agent: Workspace) -> ToolReturned | ApprovalRequested:
    started, run, context = time.time(), agent.state.run, agent.context
    stage = run.stage if context.by_model else None
    if stage and call != next(m.calls[0] for m in reversed(agent.state.messages) if m.calls):
        return ToolReturned(call_id=call.id, result=Result.refused("This step takes one call only."))
    only = stage.tools if stage else None
    result = await in_thread(lambda: agent.tools.run(call.name, call.arguments, context, only))
    seconds = time.time() - started
    if isinstance(result, Proposal):
        return ask_approval(call.id, result, seconds)
    # Only earlier steps count: within one step the model has not seen the first result.
    earlier = {text for step, text in run.outcomes if step < run.steps}
    repeated = context.by_model and outcome(call, result.text, result.error) in earlier
    return ToolReturned(call_id=call.id, result=result, repeated=repeated, seconds=seconds)


def ask_approval(call_id: str, order: Proposal, seconds: float = 0) -> ApprovalRequested:
    return ApprovalRequested(id=secrets.token_hex(8), call_id=call_id, order=order, seconds=seconds)


def skip_the_rest(done: Sequence[ToolReturned | ApprovalRequested], rest: Sequence[Call]) -> list[Event]:
    """When a call hands over to a person, those after it still get their one result."""
    if isinstance(done[-1], ToolReturned) and not done[-1].result.ends:
        return list(done)
    result = Result.of("not run", "Not run: an earlier call handed over to the user.")
    return [*done, *(ToolReturned(call_id=call.id, result=result) for call in rest)]


def close_calls(state: State, result: Result) -> list[Event]:
    """An approved call is left open: the work that was approved gives it its result."""
    approved = state.request.call_id if state.request and state.consent else None
    return [ToolReturned(call_id=call.id, result=result) for call in state.open_calls if call.id != approved]


def halt(state: State, stopped: Stopped) -> list[Event]:
    return [*close_calls(state, Result.of("not run", "Not run: the run was stopped.")), stopped]


async def in_thread(work: Callable[[], T]) -> T:
    """Like asyncio.to_thread, but work that was abandoned cannot hold up the exit."""
    while not THREADS.acquire(blocking=False):
        await asyncio.sleep(0.01)
    future: Future[T] = Future()
    future.set_running_or_notify_cancel()

    def finish() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)
        finally:
            THREADS.release()

    threading.Thread(target=finish, daemon=True).start()
    return await asyncio.wrap_future(future)
