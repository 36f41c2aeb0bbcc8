"""What must hold of any log, whatever the model, the shopper and the machine did."""

import json
from collections import Counter

from sqlalchemy import text

from agent import events as e
from agent.store.log import Log
from tools.checkout.local import LocalCheckout
from tools.shopping.effects import Drafted


class WatchedCheckout(LocalCheckout):
    """The local back end, which also writes every request it gets to a file that no crash can undo."""

    def __init__(self, app, before=lambda: None, after=lambda: None):
        super().__init__(app.database)
        self.ledger, self.before, self.after = _ledger(app), before, after

    def create(self, key, order, conversation_id):
        self.before()
        with self.ledger.open("a") as ledger:
            ledger.write(json.dumps([conversation_id, key, order.model_dump(mode="json")]) + "\n")
        draft = super().create(key, order, conversation_id)
        self.after()
        return draft


def checkout_requests(app, log):
    """The (key, order) of each request that a WatchedCheckout got."""
    lines = _ledger(app).read_text().splitlines() if _ledger(app).exists() else []
    return [(key, order) for name, key, order in map(json.loads, lines) if name == log.id]


def stored_drafts(app, log):
    """The keys of the back end's drafts, read without the application's help."""
    with app.database.engine.connect() as database:
        return database.scalars(
            text("SELECT key FROM draft WHERE conversation_id = :id"), {"id": log.id}
        ).all()


def reread(app, log):
    """The conversation as a new process would find it."""
    fresh = Log(app.database, log.id)
    fresh.refresh()
    return fresh


def of_kind(log, kind):
    return [event for event in log.events if isinstance(event, kind)]


def assert_one_draft_per_approval(app, log):
    asked = {request.id: request.order for request in of_kind(log, e.ApprovalRequested)}
    approved = {}
    for approval in of_kind(log, e.Approved):
        assert asked.pop(approval.request_id) == approval.order  # popped: a request is approved once
        approved[approval.key] = approval.order
    for key, order in checkout_requests(app, log):
        assert order == approved[key].model_dump(mode="json")
    effects = [event.result.effect for event in of_kind(log, e.ToolReturned)]
    recorded = [effect.draft.order for effect in effects if isinstance(effect, Drafted)]
    stored = stored_drafts(app, log)
    assert set(stored) <= set(approved)
    if not log.state.consent:
        assert recorded == [order for key, order in approved.items() if key in stored]
        assert {key for key, _ in checkout_requests(app, log)} == set(stored)


def assert_one_result_per_call(log):
    waiting = Counter()
    for event in log.events:
        if isinstance(event, e.ModelReplied | e.Clicked | e.CodeChose):
            assert not +waiting
            calls = [event.call] if isinstance(event, e.Clicked) else event.message.calls
            waiting.update(call.id for call in calls)
        if isinstance(event, e.ToolReturned):
            assert waiting[event.call_id] == 1
            waiting[event.call_id] -= 1
    if not log.state.has_work:
        assert list(+waiting) == ([log.state.pending.call_id] if log.state.pending else [])


def assert_well_formed(request):
    """As servers insist: each call is followed at once by its result, and no result stands alone."""
    waiting = []
    for message in request.messages:
        if message.role == "tool":
            waiting.remove(message.call_id)
        else:
            assert not waiting
            waiting = [call.id for call in message.calls]
    assert not waiting


def _ledger(app):
    return app.settings.home / "ledger.jsonl"
