"""What a person can do. Each action turns the latest state into events, or raises Problem."""

import re
import secrets
import unicodedata

from agent import events as e
from agent.calls import close_calls, halt
from agent.config import Config, ModelChoice
from agent.models.protocol import Call, Message, new_call_id
from agent.state import State
from agent.store.log import Action
from data.errors import Problem
from data.moved import moved_names
from tools.contract import Declined, Result, as_json

MAX_MESSAGE = 4000
WITHDRAWN = "Not approved: the user did something else, which withdrew the request."
REJECTED = "The user rejected this."
LOOKS_LIKE_A_KEY = re.compile(r"\b(sk|rk|gsk)[-_][\w-]{20,}")


def clean(text: str) -> str:
    """A message fit to store and answer, or Problem."""
    text = storable(text)
    if all(unicodedata.category(c) in ("Cf", "Zs", "Cc") for c in text):
        raise Problem("That message is empty. Say what you are looking for.")
    if not any(c.isalnum() or unicodedata.category(c) == "So" for c in text):  # an emoji is a reply
        raise Problem("That message has no words in it. Say in words what you are looking for.")
    return text


def storable(text: str) -> str:
    if len(text) > MAX_MESSAGE:
        raise Problem(f"That message has {len(text):,} characters, and the limit is {MAX_MESSAGE:,}.")
    if "\0" in text:
        raise Problem("That message holds a NUL character, so it is not plain text. Type it again.")
    text = "".join(c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs")).strip()
    text = text.replace("\u2060", "")  # the page's own invisible mark, in text copied from it
    if LOOKS_LIKE_A_KEY.search(text):
        raise Problem("That looks like an API key, so it was not saved. Keys go in the model picker.")
    return text


def say(text: str) -> Action:
    text = clean(text)
    return lambda state: [*set_aside(state), e.UserSaid(text=text)]


def click(label: str, tool: str, arguments: object) -> Action:
    """A button that stands for a tool call."""
    call = Call(id=new_call_id(), name=tool, arguments=as_json(arguments))

    def action(state: State) -> list[e.Event]:
        if state.consent:
            raise Problem("What you last approved is still being done. Try again in a moment.")
        return [*set_aside(state), e.Clicked(text=label, call=call)]

    return action


def approve(request_id: str) -> Action:
    return lambda state: [
        e.Approved(request_id=request_id, key=secrets.token_hex(16), order=_pending(state, request_id).order)
    ]


def reject(request_id: str) -> Action:
    def action(state: State) -> list[e.Event]:
        request = _pending(state, request_id)
        undone = f"No {request.order.makes} was made."
        result = Result.of("rejected", f"{REJECTED} {undone}", effect=Declined(), says=undone)
        return [e.Rejected(request_id=request_id), e.ToolReturned(call_id=request.call_id, result=result)]

    return action


def abandon(state: State) -> list[e.Event]:
    """Stop waiting for a back end that does not answer. Its key is never used again, nor replaced."""
    if not (state.request and state.checkout_started):
        raise Problem("No checkout is waiting for an answer.")
    why = state.request.order.if_abandoned
    result = Result.of("unknown", why, effect=Declined(), ends="answer", says=why)
    return [e.ToolReturned(call_id=state.request.call_id, result=result)]


def configure(**changes: object) -> Action:
    return lambda state: [e.Configured(config=Config.model_validate(dict(state.config) | changes))]


def go_on(move: Message | None = None) -> Action:
    """One step of a paused run."""
    if move:
        storable(move.text + "".join(call.arguments for call in move.calls))
    return lambda state: [e.Continued(move=move)] if state.status == "paused" else []


def retry(state: State) -> list[e.Event]:
    return [e.Retried()] if state.status == "stopped" else []


def continue_with_builtin(state: State) -> list[e.Event]:
    return [*configure(model=ModelChoice())(state), *retry(state)]


def continue_with_usual_limits(state: State) -> list[e.Event]:
    return [*configure(limits=None)(state), *retry(state)]


def stop(state: State) -> list[e.Event]:
    stopped = e.Stopped(reason="user", text="Stopped, as you asked. Send a message to carry on.")
    return halt(state, stopped) if state.status in ("working", "paused") else []


def set_aside(state: State) -> list[e.Event]:
    if state.pending:
        return close_calls(state, Result.of("withdrawn", WITHDRAWN))
    return close_calls(state, Result.of("not run", "Not run: the user did something else first."))


def _pending(state: State, request_id: str) -> e.ApprovalRequested:
    if not state.pending or state.pending.id != request_id:
        raise Problem(
            "That approval request is no longer open: it was already answered, changed or withdrawn."
        )
    return state.pending


__getattr__ = moved_names(__name__)
