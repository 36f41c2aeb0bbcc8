"""A whole conversation, run by run, for the report and the replay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from agent import events as e
from agent.state import State, fold
from agent.views.timeline import Turn, last_turns
from tools.checkout.order import Order
from ui.wording import small_print

UNFINISHED = {"working": "This run did not finish.", "paused": "This run is paused."}


@dataclass(frozen=True)
class Chapter:
    """One run, with what the timeline leaves out."""

    turn: Turn
    events: Sequence[e.Event]
    state: State  # as the run left it

    @property
    def orders(self) -> list[Order]:
        return [
            event.order
            for event in self.events
            if isinstance(event, e.ApprovalRequested) and isinstance(event.order, Order)
        ]

    @property
    def unfinished(self) -> str | None:
        return UNFINISHED.get(self.state.status)

    @property
    def small_print(self) -> str:
        orders = [*self.orders, *(draft.order for draft in self.turn.drafts)]
        products = [card.product for card in self.turn.cards]
        products += [line.product for order in orders for line in order.lines]
        return small_print(products, self.state.shopping.brief.currency if self.turn.cards else None)


def chapters(events: Sequence[e.Event]) -> Iterator[Chapter]:
    turns = last_turns(events, len(events))
    ends = [turn.sequence - 1 for turn in turns[1:]] + [len(events)]
    state = State()
    for turn, end in zip(turns, ends, strict=False):
        state = reduce(fold, events[state.sequence : end], state)
        yield Chapter(turn, events[turn.sequence - 1 : end], state)
