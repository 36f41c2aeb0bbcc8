"""One draft per approval, through races, killed processes and a catalog that changes."""

import os
import signal
import threading
from itertools import count

import pytest

from agent import actions, approval
from agent import events as e
from agent.gifts import buttons
from agent.models.scripted import ScriptedModel, calls, says
from agent.store import lease
from agent.views.timeline import last_turns
from data.errors import Problem
from data.money import Money
from tests import processes
from tests.processes import JOURNEY, KILLED, PATIENCE, REFUSED, exit_code, start
from tests.promises import (
    WatchedCheckout,
    assert_one_draft_per_approval,
    assert_one_result_per_call,
    checkout_requests,
    reread,
    stored_drafts,
)
from tests.shopper import REQUEST, Shopper


@pytest.fixture
def app(app):
    processes.shrink_catalog(app)
    app.checkout = WatchedCheckout(app)
    return app


@pytest.fixture
def card(shopper):
    """An open approval request."""
    return shopper.say(REQUEST, "the first one").pending


def assert_goes_on_with(shopper, drafts):
    app, log = shopper.app, shopper.log
    log.refresh()
    app.runner.finish(log)
    assert len(stored_drafts(app, log)) == len(shopper.state.shopping.drafts) == drafts
    assert shopper.say("Now one for my mom, who loves coffee. Up to $45.").status == "idle"
    assert shopper.brief.relationship == "mother" and shopper.turn.cards
    assert len(stored_drafts(app, log)) == drafts
    assert_one_draft_per_approval(app, reread(app, log))
    assert_one_result_per_call(log)


def change(app, card, **values):
    app.catalog.update(card.order.lines[0].product.model_copy(update=values))


def test_a_process_killed_after_any_event_loses_nothing(app):
    last_events = set()
    for sequence in count(1):
        shopper = Shopper(app)
        code = exit_code(start(processes.journey_killed_at, app, shopper.log, sequence))
        if code == 0:
            break
        assert code == KILLED
        assert shopper.state.sequence >= sequence
        survived = list(shopper.log.events)
        last_events.add(survived[-1].kind)
        assert shopper.events(e.Approved) or not checkout_requests(app, shopper.log)

        processes.finish_journey(app, shopper.log)
        assert shopper.log.events[: len(survived)] == survived
        assert tuple(said.text for said in shopper.events(e.UserSaid)) == JOURNEY
        assert_goes_on_with(shopper, drafts=1)
    assert last_events >= {"user_said", "model_called", "approval_requested", "approved", "checkout_started"}


@pytest.mark.parametrize(("moment", "made"), [("before", 0), ("after", 1)])
def test_a_process_killed_around_the_back_ends_effect(app, shopper, card, moment, made):
    assert exit_code(start(processes.approve_killed_in_checkout, app, shopper.log, moment)) == KILLED
    assert len(stored_drafts(app, shopper.log)) == made
    assert not shopper.state.shopping.drafts
    change(app, card, price=Money.of(1), stock=0)  # too late: the back end may have acted
    assert_goes_on_with(shopper, drafts=1)
    assert shopper.state.shopping.drafts[0].order == card.order


def test_two_processes_approve_at_once(app, shopper, card):
    barrier = processes.context.Barrier(2)
    both = [start(processes.approve_together, app, shopper.log, barrier) for _ in range(2)]
    assert {exit_code(process) for process in both} == {0, REFUSED}
    assert_goes_on_with(shopper, drafts=1)


@pytest.fixture
def stalled(app, shopper, card):
    """A runner that holds the lease, and has made the draft but not recorded it."""
    reached, carry_on = processes.context.Semaphore(0), processes.context.Semaphore(0)
    process = start(processes.approve_and_stall, app, shopper.log, reached, carry_on)
    assert reached.acquire(timeout=PATIENCE)
    yield process, carry_on
    process.kill()


def test_a_dead_runners_lease_is_taken_before_it_expires(app, shopper, stalled, monkeypatch):
    process, _ = stalled
    monkeypatch.setattr(lease.time, "time", lambda: 1.0)  # so that it cannot expire
    assert not lease.Lease(app.database, shopper.log.id).hold()
    process.kill()
    assert exit_code(process) == KILLED
    mine = lease.Lease(app.database, shopper.log.id)
    assert mine.hold()
    mine.release()
    assert_goes_on_with(shopper, drafts=1)


def test_a_frozen_runner_is_replaced_and_adds_nothing_when_it_wakes(app, shopper, stalled):
    process, carry_on = stalled
    with app.database.write():  # so that it does not freeze holding the write lock
        os.kill(process.pid, signal.SIGSTOP)
    assert_goes_on_with(shopper, drafts=1)
    settled = shopper.state.sequence
    os.kill(process.pid, signal.SIGCONT)
    carry_on.release()
    assert exit_code(process) == 0
    assert shopper.state.sequence == settled
    assert len(stored_drafts(app, shopper.log)) == 1


def test_a_double_click(app, shopper, card):
    app.start(shopper.log, actions.approve(card.id))
    for _ in ("while drafting", "afterwards"):
        with pytest.raises(Problem, match="no longer open"):
            shopper.do(actions.approve(card.id))
        app.runner.finish(shopper.log)
    assert_goes_on_with(shopper, drafts=1)


@pytest.mark.parametrize("how", ["words", "reject", "edit", "brief"])
def test_a_withdrawn_request_cannot_be_approved(shopper, card, how):
    withdraw = {
        "words": actions.say("yes, I approve"),
        "reject": actions.reject(card.id),
        "edit": buttons.choose({card.order.lines[0].product.id: 2}),
        "brief": buttons.edit_brief(shopper.brief),
    }
    shopper.do(withdraw[how])
    with pytest.raises(Problem, match="no longer open"):
        shopper.do(actions.approve(card.id))
    assert_goes_on_with(shopper, drafts=0)


@pytest.mark.parametrize("cents", [-1, 1])
def test_a_new_price_needs_a_new_approval(app, shopper, card, cents):
    price = Money(minor=card.order.total.minor + cents, currency="USD")
    change(app, card, price=price)
    again = shopper.approve().pending
    assert again.id != card.id and again.order.total == price
    assert str(price) in again.order.warnings[0]
    assert not checkout_requests(app, shopper.log)
    assert shopper.approve().shopping.drafts[0].order.total == price
    assert_goes_on_with(shopper, drafts=1)


def test_a_new_price_gets_its_card_when_the_models_words_were_held_back(app, shopper, card):
    order = calls("create_checkout_draft", items=[{"id": card.order.lines[0].product.id}])
    app.model = ScriptedModel([order.model_copy(update={"text": "Only $987.65!"}), says("Done.")])
    shopper.say("Show me that order again")
    change(app, card, price=Money.of(7))
    assert shopper.approve().pending.order.total == Money.of(7)


def test_selling_out_while_the_card_is_open(app, shopper, card):
    change(app, card, stock=0)
    assert not shopper.approve().pending
    assert shopper.turn.text.count("out of stock") == 1
    assert_goes_on_with(shopper, drafts=0)


def test_a_message_between_approval_and_draft_is_acted_on(app, shopper, card):
    second = shopper.gifts[1]
    shopper.log.act(actions.approve(card.id))
    state = shopper.say("I'll also take the second one")
    assert [draft.order for draft in state.shopping.drafts] == [card.order]
    assert second in [line.product for line in state.pending.order.lines]
    assert_goes_on_with(shopper, drafts=1)


@pytest.mark.parametrize("action", [actions.say("thank you"), actions.stop], ids=["message", "stop"])
class TestInterruptions:
    @pytest.mark.parametrize("moment", ["before", "after"])
    def test_while_the_back_end_works(self, app, shopper, card, action, moment):
        reached, carry_on = threading.Event(), threading.Event()
        app.checkout = WatchedCheckout(app, **{moment: lambda: (reached.set(), carry_on.wait(PATIENCE))})
        app.start(shopper.log, actions.approve(card.id))
        assert reached.wait(PATIENCE)
        app.start(shopper.log, action)
        carry_on.set()
        app.runner.finish(shopper.log)
        assert shopper.turn.text
        assert [turn.approves for turn in last_turns(shopper.log.events, 9) if turn.drafts] == [True]
        assert_goes_on_with(shopper, drafts=1)

    def test_before_the_price_is_found_to_have_changed(self, app, shopper, card, action):
        change(app, card, price=Money.of(7))
        shopper.log.act(actions.approve(card.id))
        shopper.do(action)
        assert "changed from" in shopper.turn.text
        assert_goes_on_with(shopper, drafts=0)


@pytest.mark.parametrize("fault", [ConnectionError, TimeoutError, None], ids=["fails", "times out", "hangs"])
def test_a_failing_back_end_keeps_the_approval(app, shopper, card, fault, monkeypatch):
    over = threading.Event()

    def misbehave():
        if fault:
            raise fault
        over.wait(PATIENCE)

    app.checkout = WatchedCheckout(app, after=misbehave)
    with monkeypatch.context() as patch, pytest.raises(Problem, match="approval is saved"):
        patch.setattr(approval, "CHECKOUT_SECONDS", 0.2)
        shopper.approve()
    over.set()
    app.checkout = WatchedCheckout(app)
    assert_goes_on_with(shopper, drafts=1)
