"""From an approval to exactly one draft, through any crash."""

import time

from agent.calls import ask_approval, in_thread
from agent.events import CheckoutStarted, Event, ToolReturned
from agent.workspace import Workspace
from tools.contract import Refusal, Result
from tools.create_checkout_draft import create_draft, recheck


async def settle(agent: Workspace) -> list[Event]:
    state, context, started = agent.state, agent.context, time.time()
    consent, request = state.consent, state.request
    assert consent and request

    if state.checkout_started:
        result = await in_thread(lambda: create_draft(consent.key, consent.order, context))
        return [ToolReturned(call_id=request.call_id, result=result, seconds=time.time() - started)]

    try:
        repriced = await in_thread(lambda: recheck(consent.order, context))
    except Refusal as refusal:
        return [ToolReturned(call_id=request.call_id, result=Result.refused(str(refusal)))]
    if not repriced:
        return [CheckoutStarted()]
    if state.status == "working" and state.messages[-1].role != "user":
        return [ask_approval(request.call_id, repriced)]
    # The shopper has moved on since approving, so a new card would stand in the way of their message.
    why = f"{' '.join(repriced.warnings)} No draft was made."
    return [ToolReturned(call_id=request.call_id, result=Result.refused(why))]
