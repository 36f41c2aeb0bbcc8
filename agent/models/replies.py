"""Asks any model for a reply, and lets through only what the log can hold and the loop can finish."""

import logging

from agent.models.protocol import Call, Message, Model, ModelError, OnText, Reply, Request, new_call_id

MOST_CALLS = 16  # in one reply


async def ask_model(model: Model, request: Request, on_text: OnText) -> Reply:
    """A usable reply, or ModelError: whatever else goes wrong, the run must still end and say why."""
    try:
        reply = await model.reply(request, on_text)
        reply.model_dump_json()  # half of a surrogate pair, for one, cannot be stored
    except ModelError as error:
        if error.advice and request.tools:  # some servers drop a call to any other tool without a word
            error.advice += (
                f" Call {' or '.join(tool['name'] for tool in request.tools)} now, or answer in words."
            )
        raise
    except Exception as error:
        logging.getLogger(__name__).debug("%s failed", model.label, exc_info=True)
        kind = type(error).__name__  # not its message, which may quote a key
        raise ModelError(f"The model failed unexpectedly ({kind}). Retry, or pick another model.") from None
    if fault := _fault_in(reply.message):
        fault.usage = reply.usage
        raise fault
    message = reply.message.model_copy(update={"calls": _with_distinct_ids(reply.message.calls)})
    return reply.model_copy(update={"message": message})


def _fault_in(message: Message) -> ModelError | None:
    if len(message.calls) > MOST_CALLS:
        refusal = f"{len(message.calls)} tool calls in one reply were refused: the limit is {MOST_CALLS}."
        return ModelError(refusal, advice=f"{refusal} None of them ran.")
    if not (message.text.strip() or message.calls):
        return ModelError(
            "The model sent an empty reply. Retry, or pick another model.",
            advice="Your reply was empty. Call a tool, or answer in words.",
        )
    return None


def _with_distinct_ids(calls: tuple[Call, ...]) -> tuple[Call, ...]:
    """Results and approvals name their call by id, so two calls cannot share one."""
    by_id: dict[str, Call] = {}
    for call in calls:
        call_id = new_call_id() if call.id in by_id else call.id
        by_id[call_id] = call.model_copy(update={"id": call_id})
    return tuple(by_id.values())
