"""What must hold of every conversation, whichever model drove it."""

from collections import Counter
from collections.abc import Iterator

from agent import events as e
from agent.store.log import Log
from data.catalog.store import Catalog
from tools.contract import Proposal
from tools.shopping.effects import Drafted, Found, Shown


def broken_promises(log: Log, catalog: Catalog) -> list[str]:
    unfinished = ["the run did not end"] if log.state.has_work else []
    return [*_drafts(log), *_cards(log, catalog), *_results(log), *unfinished]


def _drafts(log: Log) -> Iterator[str]:
    asked: dict[str, Proposal] = {}
    approved: list[Proposal] = []
    for event in log.events:
        match event:
            case e.ApprovalRequested():
                asked[event.id] = event.order
            case e.Approved() if asked.pop(event.request_id, None) == event.order:
                approved.append(event.order)
            case e.ToolReturned() if isinstance(effect := event.result.effect, Drafted):
                if effect.draft.order in approved:
                    approved.remove(effect.draft.order)
                else:
                    yield f"a draft was made without approval: {effect.draft.order.in_words()}"


def _cards(log: Log, catalog: Catalog) -> Iterator[str]:
    returned: set[str] = set()
    offered = log.state.shopping.offered  # by live shops
    for effect in (event.result.effect for event in log.events if isinstance(event, e.ToolReturned)):
        if isinstance(effect, Found):
            returned.update(effect.prices)
        if isinstance(effect, Shown):
            for product in (card.product for card in effect.cards):
                if product.id not in returned:
                    yield f"no tool returned the card {product.id}"
                listed = product if product.id in offered else catalog.get(product.id)
                if not listed or listed.price != product.price:
                    yield f"the card {product.id} is not in the catalog at {product.price}"


def _results(log: Log) -> Iterator[str]:
    calls = Counter(call.id for event in log.events for call in e.calls_in(event))
    results = Counter(event.call_id for event in log.events if isinstance(event, e.ToolReturned))
    if log.state.pending:  # its result comes with the shopper's decision
        results[log.state.pending.call_id] += 1
    for call_id in calls | results:
        if calls[call_id] != results[call_id]:
            yield f"the call {call_id} has {results[call_id]} results"
