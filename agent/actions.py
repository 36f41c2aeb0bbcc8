"""What a shopper can do. Each action turns the latest state into events, or raises Problem."""

import re
import secrets
import unicodedata
from collections.abc import Iterator, Sequence

from agent import events as e
from agent.config import Config, ModelChoice
from agent.models.protocol import Call, Message, new_call_id
from agent.state import State
from agent.store.log import Action
from data.errors import Problem
from tools.checkout.order import Order
from tools.contract import Result, as_json
from tools.group.plan_changes import PlanChanges, changed
from tools.shopping.brief import Brief
from tools.shopping.effects import Declined

MAX_MESSAGE = 4000
WITHDRAWN = "Not approved: the shopper did something else, which withdrew the request."
REJECTED = "The shopper rejected this order. No draft was made."
ABANDONED = "It is unknown whether the merchant opened a session. If it did, nothing is paid, and the session will expire."
LOOKS_LIKE_A_KEY = re.compile(r"\b(sk|rk|gsk)[-_][\w-]{20,}")


def clean(text: str) -> str:
    """A message fit to store and answer, or Problem."""
    text = _storable(text)
    if all(unicodedata.category(c) in ("Cf", "Zs", "Cc") for c in text):
        raise Problem("That message is empty. Say who the gift is for.")
    if not any(c.isalnum() for c in text):
        raise Problem("That message has no words in it. Say in words what you are looking for.")
    return text


def _storable(text: str) -> str:
    if len(text) > MAX_MESSAGE:
        raise Problem(f"That message has {len(text):,} characters, and the limit is {MAX_MESSAGE:,}.")
    if "\0" in text:
        raise Problem("That message holds a NUL character, so it is not plain text. Type it again.")
    text = "".join(c for c in text if c in "\n\t" or unicodedata.category(c) not in ("Cc", "Cs")).strip()
    if LOOKS_LIKE_A_KEY.search(text):
        raise Problem("That looks like an API key, so it was not saved. Keys go in the model picker.")
    return text


def say(text: str) -> Action:
    text = clean(text)
    return lambda state: [*_set_aside(state), e.UserSaid(text=text)]


def choose(
    quantities: dict[str, int], gift_note: str | None = None, label: str = "I'll take this one."
) -> Action:
    """Ask for an approval card."""
    items = [{"id": product_id, "quantity": quantity} for product_id, quantity in quantities.items()]
    return _order(items, gift_note, label)


def choose_option(product_id: str, variant: str, label: str) -> Action:
    return _order([{"id": product_id, "variant": variant}], None, label)


def edit_order(
    order: Order, quantities: Sequence[int], gift_note: str | None, variants: Sequence[str | None] = ()
) -> Action:
    """A quantity for each line, where 0 takes it out, and an option for each if any has changed."""
    variants = variants or [line.variant for line in order.lines]
    items = [
        {"id": line.product.id, "quantity": quantity} | ({"variant": variant} if variant else {})
        for line, quantity, variant in zip(order.lines, quantities, variants, strict=True)
        if quantity
    ]
    if not items:
        raise Problem("An order needs at least one item. To drop it, press Cancel and then Reject.")
    return _order(items, gift_note, "I edited the order.")


def edit_plan(changes: PlanChanges, label: str = "I edited the plan.") -> Action:
    arguments = changes.model_dump(exclude_defaults=True)
    _storable(as_json(arguments).replace("\\u0000", "\0"))
    click = _click(label, "edit_plan", arguments)

    def action(state: State) -> Sequence[e.Event]:
        if not state.shopping.plan:
            raise Problem("There is no plan to change. Ask for gifts for several people first.")
        changed(state.shopping.plan, changes, "edited")  # an impossible edit withdraws nothing
        return click(state)

    return action


def go_ahead() -> Action:
    """Leave to search for the plan's gifts. It approves no draft."""
    return edit_plan(PlanChanges(go_ahead=True), "Go ahead.")


def approve(request_id: str) -> Action:
    return lambda state: [
        e.Approved(request_id=request_id, key=secrets.token_hex(16), order=_pending(state, request_id).order)
    ]


def reject(request_id: str) -> Action:
    result = Result(text=REJECTED, note="You rejected this order.", effect=Declined())
    return lambda state: [
        e.Rejected(request_id=request_id),
        e.ToolReturned(call_id=_pending(state, request_id).call_id, result=result),
    ]


def abandon(state: State) -> list[e.Event]:
    """Stop waiting for a checkout that does not answer. Its key is never used again, nor replaced."""
    if not (state.request and state.checkout_started):
        raise Problem("No checkout is waiting for an answer.")
    result = Result(text=ABANDONED, note=ABANDONED, effect=Declined(), ends="answer", says=ABANDONED)
    return [e.ToolReturned(call_id=state.request.call_id, result=result)]


def edit_brief(brief: Brief) -> Action:
    return lambda state: [*_set_aside(state), e.BriefEdited(brief=brief)]


def configure(**changes: object) -> Action:
    return lambda state: [e.Configured(config=Config.model_validate(dict(state.config) | changes))]


def go_on(move: Message | None = None) -> Action:
    """One step of a paused run."""
    if move:
        _storable(move.text + "".join(call.arguments for call in move.calls))
    return lambda state: [e.Continued(move=move)] if state.status == "paused" else []


def retry(state: State) -> list[e.Event]:
    return [e.Retried()] if state.status == "stopped" else []


def continue_with_builtin(state: State) -> list[e.Event]:
    return [*configure(model=ModelChoice())(state), *retry(state)]


def stop(state: State) -> list[e.Event]:
    stopped = e.Stopped(reason="user", text="Stopped, as you asked. Send a message to carry on.")
    return halt(state, stopped) if state.status in ("working", "paused") else []


def halt(state: State, stopped: e.Stopped) -> list[e.Event]:
    return [*_close(state, "Not run: the run was stopped."), stopped]


def _order(items: Sequence[object], gift_note: str | None, label: str) -> Action:
    note = gift_note and _storable(gift_note)
    return _click(label, "create_checkout_draft", {"items": items, "gift_note": note})


def _click(label: str, tool: str, arguments: object) -> Action:
    call = Call(id=new_call_id(), name=tool, arguments=as_json(arguments))

    def action(state: State) -> list[e.Event]:
        if state.consent:
            raise Problem("Your last order is still being drafted. Try again in a moment.")
        return [*_set_aside(state), e.Clicked(text=label, call=call)]

    return action


def _set_aside(state: State) -> Iterator[e.Event]:
    return _close(state, WITHDRAWN if state.pending else "Not run: the shopper did something else first.")


def _close(state: State, why: str) -> Iterator[e.Event]:
    """Every call gets one result. An approved one is left open: its draft gives it that result."""
    approved = state.request.call_id if state.request and state.consent else None
    for call in state.open_calls:
        if call.id != approved:
            yield e.ToolReturned(call_id=call.id, result=Result(text=why, note=why))


def _pending(state: State, request_id: str) -> e.ApprovalRequested:
    if not state.pending or state.pending.id != request_id:
        raise Problem(
            "That approval request is no longer open: it was already answered, changed or withdrawn."
        )
    return state.pending
