"""What came of a conversation, in sentences that its events bear out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from agent import events as e
from agent.state import State
from tools.checkout.order import Draft, Order
from tools.contract import Proposal
from tools.shopping.effects import Drafted


@dataclass(frozen=True)
class Made:
    """A draft, with what the shopper approved for that call."""

    draft: Draft
    approved: Proposal | None

    @property
    def was_approved(self) -> bool:
        return isinstance(self.approved, Order) and _goods(self.approved) == _goods(self.draft.order)

    @property
    def consent(self) -> str:
        if not self.approved:
            return "Nobody approved it."
        return (
            "The shopper approved it."
            if self.was_approved
            else f"The shopper approved something else: {self.approved.terms()}."
        )


def drafts_in(events: Sequence[e.Event]) -> Iterator[Made]:
    calls: dict[str, str] = {}  # by request
    approved: dict[str | None, Proposal] = {}  # by call
    for event in events:
        match event:
            case e.ApprovalRequested():
                calls[event.id] = event.call_id
                approved.pop(event.call_id, None)  # asked again, so the earlier answer has lapsed
            case e.Approved():
                approved[calls.get(event.request_id)] = event.order
            case e.ToolReturned(result=result):
                order = approved.pop(event.call_id, None)
                if isinstance(result.effect, Drafted):
                    yield Made(result.effect.draft, order)


def outcome(events: Sequence[e.Event], state: State) -> str:
    made = list(drafts_in(events))
    sentences = [*_of_drafts(made), *_of_the_rest(state, bool(made))]
    is_sure = not (made or state.consent or any(isinstance(event, e.CheckoutStarted) for event in events))
    return (
        " ".join(sentences + ["No checkout draft was made."] * is_sure) or "The log holds no checkout draft."
    )


def _of_drafts(made: list[Made]) -> Iterator[str]:
    approved, unasked = sum(each.was_approved for each in made), sum(not each.approved for each in made)
    if approved:
        yield f"The shopper approved {_drafts(approved)}."
    if unasked:
        yield f"The agent made {_drafts(unasked)} that nobody approved."
    if altered := len(made) - approved - unasked:
        yield f"The agent made {_drafts(altered)} on other terms than the shopper approved."
    if made:
        yield "The agent takes no payment."


def _of_the_rest(state: State, has_drafts: bool) -> Iterator[str]:
    if state.consent:
        yield f"The shopper approved “{state.consent.order.terms()}”, and what came of that is not yet known."
    elif state.pending:
        order = state.pending.order
        what = f"An order of {order.total}" if isinstance(order, Order) else f"“{order.terms()}”"
        yield f"{what} is waiting for the shopper’s approval."
    elif state.run.stop:
        yield f"The last run stopped: “{state.run.stop.text}”"
    elif (count := len(state.shopping.cards)) and not has_drafts:
        yield f"The agent suggested {count} gift{'s' * (count > 1)}."


def _drafts(count: int) -> str:
    return "one checkout draft" if count == 1 else f"{count} checkout drafts"


def _goods(order: Order) -> object:
    return [
        (line.product.id, line.variant, line.quantity, line.subtotal) for line in order.lines
    ], order.gift_note
