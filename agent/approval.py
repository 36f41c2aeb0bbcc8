"""From an approval to the approved work, done exactly once through any crash."""

import asyncio
import time
from collections.abc import Callable

from agent.calls import ask_approval, in_thread
from agent.events import CheckoutStarted, Event, ToolReturned
from agent.store.log import IMPORTED
from agent.workspace import Workspace
from data.errors import Problem
from tools.contract import Proposal, Refusal, Result, Unknown

CHECKOUT_SECONDS = 60.0


async def settle(agent: Workspace) -> list[Event]:
    state, context, started = agent.state, agent.context, time.time()
    consent, request = state.consent, state.request
    assert consent and request
    name = next(call.name for call in state.open_calls if call.id == request.call_id)
    tool = agent.tools.everything.get(name)

    if agent.log.owner == IMPORTED:
        return [
            _not_done(
                request.call_id, f"This is an imported trace, which can never create a {consent.order.makes}."
            )
        ]
    if not (tool and (on_approval := tool.on_approval)):
        return [_not_done(request.call_id, f"This app has no way to carry out {name}.")]
    try:
        if state.checkout_started:
            outcome = await _carry_out(
                lambda: on_approval(consent.key, consent.order, context), consent.order.makes
            )
        elif changed := await in_thread(lambda: tool.recheck(consent.order, context)):
            outcome = changed
        else:
            return [CheckoutStarted()]
    except Refusal as why:
        return [_not_done(request.call_id, str(why))]
    if isinstance(outcome, Result):
        return [ToolReturned(call_id=request.call_id, result=outcome, seconds=time.time() - started)]
    if state.status == "working" and not state.moved_on:
        return [ask_approval(request.call_id, outcome)]
    # The person has moved on since approving, so a new request would stand in the way of their message.
    return [_not_done(request.call_id, " ".join([*outcome.warnings, f"No {outcome.makes} was made."]))]


def _not_done(call_id: str, why: str) -> ToolReturned:
    """Someone who approved expects it done, so telling them is not left to the model."""
    return ToolReturned(call_id=call_id, result=Result.refused(why).model_copy(update={"says": why}))


async def _carry_out(work: Callable[[], Result | Proposal], makes: str) -> Result | Proposal:
    try:
        async with asyncio.timeout(CHECKOUT_SECONDS):
            return await in_thread(work)
    except (Problem, Refusal):
        raise
    except Exception as error:  # it may have acted before it failed
        raise Unknown(f"The back end did not answer ({type(error).__name__})", makes) from None
