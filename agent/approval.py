"""From an approval to exactly one draft, through any crash."""

import asyncio
import time

from agent.calls import ask_approval, in_thread
from agent.events import Approved, CheckoutStarted, Event, ToolReturned
from agent.store.log import IMPORTED
from agent.workspace import Workspace
from data.errors import Problem
from tools.checkout import Declined, Requoted, Unknown
from tools.checkout.create_checkout_draft import create_draft, recheck
from tools.contract import Context, Refusal, Result

CHECKOUT_SECONDS = 60.0


async def settle(agent: Workspace) -> list[Event]:
    state, context, started = agent.state, agent.context, time.time()
    consent, request = state.consent, state.request
    assert consent and request

    if agent.log.owner == IMPORTED:
        return [_no_draft(request.call_id, "This is an imported trace, which can never create a draft.")]
    try:
        if state.checkout_started:
            result = await _draft(consent, context)
            return [ToolReturned(call_id=request.call_id, result=result, seconds=time.time() - started)]
        if not (repriced := await in_thread(lambda: recheck(consent.order, context))):
            return [CheckoutStarted()]
    except (Refusal, Declined) as why:
        return [_no_draft(request.call_id, str(why))]
    except Requoted as merchant:
        repriced = merchant.order
    if state.status == "working" and not state.moved_on:
        return [ask_approval(request.call_id, repriced)]
    # The shopper has moved on since approving, so a new card would stand in the way of their message.
    return [_no_draft(request.call_id, f"{' '.join(repriced.warnings)} No draft was made.")]


def _no_draft(call_id: str, why: str) -> ToolReturned:
    """Someone who approved expects a draft, so telling them is not left to the model."""
    return ToolReturned(call_id=call_id, result=Result.refused(why).model_copy(update={"says": why}))


async def _draft(consent: Approved, context: Context) -> Result:
    try:
        async with asyncio.timeout(CHECKOUT_SECONDS):
            return await in_thread(lambda: create_draft(consent.key, consent.order, context))
    except (Problem, Declined, Requoted):
        raise
    except Exception as error:  # it may have acted before it failed
        raise Unknown(f"The checkout did not answer ({type(error).__name__})") from None
