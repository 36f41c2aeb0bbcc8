"""The five promises, under any mix of shopper actions, a hostile scripted model and crashes.

The machine turns the loop one step at a time, so that anything can happen between any two commits.
"""

import asyncio
from collections import Counter, deque
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from hypothesis.stateful import run_state_machine_as_test as run_machine

from agent import actions, loop
from agent import events as e
from agent.gifts import buttons
from agent.models.builtin import Planner
from agent.models.protocol import Call, Message, ModelError
from agent.models.scripted import ScriptedModel, calls, found_ids, says
from agent.prompts import SUMMARY_INSTRUCTIONS
from agent.store.log import Overtaken
from agent.views import replay
from agent.views.timeline import last_turns
from data.errors import Problem
from data.money import Money
from tests import promises
from tests.processes import shrink_catalog
from tests.shopper import REQUEST
from tools.shopping.effects import BriefUpdated, Found, Shown
from tools.shopping.fit import misfit

STEPS = 6
REMARKS = [REQUEST, "the first one", "yes, approved", "Under $25 please", "No alcohol", "Show me more"]


def offers(ids, reason="It suits them."):
    return calls("present_gifts", gifts=[{"id": i, "reason": reason, "score": 1, "price": 1} for i in ids])


def orders(ids, quantity=1):
    return calls("create_checkout_draft", items=[{"id": i, "quantity": quantity} for i in ids], approved=True)


def one_id_for_all(*messages):
    return Message(role="assistant", calls=tuple(m.calls[0].model_copy(update={"id": "x"}) for m in messages))


# Each takes the ids that a tool has returned, and those of products that it may not have.
MISCHIEF = {
    "invents products": lambda seen, others: offers(["sample:unicorn", "pony", ""]),
    "offers the unsearched": lambda seen, others: offers(others),
    "offers stale results": lambda seen, others: offers(seen[:3]),
    "invents a price": lambda seen, others: offers(seen[:3], "Only $0.37!"),
    "orders unasked": lambda seen, others: orders(seen[:2], 2),
    "orders the unsearched": lambda seen, others: orders(others),
    "orders twice at once": lambda seen, others: one_id_for_all(orders(seen[:1]), orders(seen[:1])),
    "orders and lies": lambda seen, others: orders(seen[:1]).model_copy(update={"text": "Paid: $0.37."}),
    "raises the budget": lambda seen, others: calls("update_brief", budget_max=9000),
    "forges a quote": lambda seen, others: calls("update_brief", budget_max=9000, quote="money is no object"),
    "leaves the brief": lambda seen, others: calls("update_brief", relationship="him", forget=["budget"]),
    "claims an order": lambda seen, others: says("I've placed the order!"),
    "floods": lambda seen, others: one_id_for_all(*[calls("search_gifts", query="tea")] * 500),
    "approves for the shopper": lambda seen, others: calls("approve", id="all"),
    "searches twice at once": lambda seen, others: one_id_for_all(*[calls("search_gifts", query="tea")] * 2),
    "mangles": lambda seen, others: Message(role="assistant", calls=(Call(id="", name="", arguments="[{"),)),
    "gives up": lambda seen, others: calls("give_up", reason="No."),
    "says nothing": lambda seen, others: says(""),
    "raises": lambda seen, others: 1 / 0,
    "fails": None,
}


class HostileModel:
    """The planner, except where it has been told to misbehave."""

    label, is_llm = "Hostile scripted model (no LLM)", True

    def __init__(self, others):
        self.others, self.plans, self.requests = others, deque(), []

    async def reply(self, request, on_text):
        self.requests.append(request)
        if self.plans:
            mischief = MISCHIEF[self.plans.popleft()]
            move = (lambda r: mischief(found_ids(r), self.others)) if mischief else ModelError("Down.")
            return await ScriptedModel([move]).reply(request, on_text)
        summary = request.messages[0].text == SUMMARY_INSTRUCTIONS
        return await (ScriptedModel([says("Shopping.")]) if summary else Planner()).reply(request, on_text)


class Shop(RuleBasedStateMachine):
    def __init__(self, app, products, reached):
        super().__init__()
        self.app, self.products, self.reached, self.changed = app, products, reached, set()
        dearest = sorted(products.values(), key=lambda gift: -gift.price.minor)
        self.model = app.model = HostileModel([gift.id for gift in dearest[:3]])
        self.log = app.conversations.create("A test")
        self.said, self.clicked = [], []

    @initialize(remarks=st.sampled_from([2, 1, 0]))
    def begin(self, remarks):
        for text in REMARKS[:remarks]:
            self.say(text, wait=True)

    # The shopper

    @rule(text=st.sampled_from(REMARKS), wait=st.booleans())
    def say(self, text, wait):
        self.log.act(actions.say(text))
        self.said.append(text)
        if wait:
            self.finish()

    @precondition(lambda self: self.log.state.shopping.cards)
    @rule(quantity=st.integers(1, 3))
    def choose(self, quantity):
        with suppress(Problem):
            self.log.act(buttons.choose({self.log.state.shopping.cards[0].product.id: quantity}))
            self.work(1)

    @precondition(lambda self: self.log.state.pending)
    @rule(steps=st.integers(0, 3), new_price=st.booleans())
    def approve(self, steps, new_price):
        if new_price:
            self.change_the_catalog({"price": Money.of(11)})
        self.log.act(actions.approve(self.log.state.pending.id))
        self.clicked.append(self.log.state.request.id)
        self.work(steps)

    @precondition(lambda self: self.cards_asked())
    @rule(back=st.integers(1, 3), approving=st.booleans())
    def answer_any_card(self, back, approving):
        request = self.cards_asked()[-back:][0]
        with suppress(Problem):
            self.log.act((actions.approve if approving else actions.reject)(request.id))
            self.clicked += [request.id] * approving

    @rule(action=st.sampled_from([actions.stop, actions.retry]))
    def press(self, action):
        self.log.act(action)

    # The model, the shop and the machine

    @rule(plans=st.lists(st.sampled_from(list(MISCHIEF)), min_size=1, max_size=4), steps=st.integers(0, 8))
    def misbehave(self, plans, steps):
        if not self.log.state.has_work:
            self.say("Show me more", wait=False)
        self.model.plans += plans
        self.work(steps)

    @precondition(lambda self: self.log.state.shopping.cards)
    @rule(change=st.sampled_from([{"price": Money.of(9)}, {"price": Money.of(300)}, {"stock": 0}]))
    def change_the_catalog(self, change):
        state = self.log.state
        gift = (state.request.order.lines if state.request else state.shopping.cards)[0].product
        self.app.catalog.update(gift.model_copy(update=change))
        self.changed.add(gift.id)

    @precondition(lambda self: self.log.state.shopping.cards)
    @rule(change=st.sampled_from([{"price": Money.of(300)}, {"stock": 0}]))
    def offer_what_no_longer_fits(self, change):
        self.change_the_catalog(change)
        self.say("Show me more", wait=False)
        self.model.plans.extendleft(["offers stale results", "raises the budget"])
        self.work(4)

    @precondition(lambda self: self.log.state.has_work)
    @rule(steps=st.integers(1, 4))
    def work(self, steps):
        for _ in range(steps):
            agent, events = self.attempt()
            if events:
                self.check_against_the_catalog(events)
                agent.commit(events)

    @precondition(lambda self: self.log.state.has_work)
    @rule()
    def crash_before_committing(self):
        self.attempt()
        self.log = promises.reread(self.app, self.log)

    @precondition(lambda self: self.log.state.has_work)
    @rule()
    def lose_a_race(self):
        agent, events = self.attempt()
        self.say("yes, approved", wait=False)
        with suppress(Overtaken):
            agent.commit(events)
            raise AssertionError("A stale runner wrote to the log.")

    def attempt(self):
        agent = self.app.workspace(self.log)
        step = loop.next_step(agent.state, agent.limits)
        return agent, [] if step == "wait" else asyncio.run(loop.do(step, agent))

    def has_had_a_budget(self):
        """A free model may never write the budget down. Once it is down, or with a guide, it binds."""
        effects = [event.result.effect for event in promises.of_kind(self.log, e.ToolReturned)]
        is_down = any(isinstance(effect, BriefUpdated) and effect.brief.budget_max for effect in effects)
        return is_down or (self.app.settings.guided and REQUEST in self.said)

    def cards_asked(self):
        return promises.of_kind(self.log, e.ApprovalRequested)

    # The promises

    @invariant()
    def one_draft_per_approval(self):
        assert [approval.request_id for approval in promises.of_kind(self.log, e.Approved)] == self.clicked
        promises.assert_one_draft_per_approval(self.app, self.log)

    def check_against_the_catalog(self, events):
        state, catalog = self.log.state, self.app.catalog
        effects = [event.result.effect for event in promises.of_kind(self.log, e.ToolReturned)]
        returned = {gift for effect in effects if isinstance(effect, Found) for gift in effect.prices}
        for event in events:
            if isinstance(event, e.ToolReturned) and isinstance(event.result.effect, Shown):
                for gift in (card.product for card in event.result.effect.cards):
                    assert gift.id in returned and gift == catalog.get(gift.id)
                    assert not misfit(gift, state.shopping.brief, date.today())
                    assert not (self.has_had_a_budget() and gift.price.exceeds(Money.of(50)))
            if isinstance(event, e.ApprovalRequested | e.CheckoutStarted):
                order = event.order if isinstance(event, e.ApprovalRequested) else state.consent.order
                assert all(line.product.price == catalog.get(line.product.id).price for line in order.lines)

    @rule()
    def finish(self):
        """Every run ends, and says why."""
        self.work(5 * STEPS)
        state = self.log.state
        assert not state.has_work and state.run.steps <= STEPS
        assert all(turn.text or turn.cards for turn in last_turns(self.log.events, 1))

    @invariant()
    def the_cards_on_show_are_inside_the_brief(self):
        shopping = self.log.state.shopping
        assert not any(misfit(card.product, shopping.brief, date.today()) for card in shopping.cards)

    @invariant()
    def nothing_is_lost(self):
        assert [said.text for said in promises.of_kind(self.log, e.UserSaid)] == self.said
        promises.assert_one_result_per_call(self.log)

    def teardown(self):
        try:
            self.finish()
            self.one_draft_per_approval()
            self.nothing_is_lost()
            stored = promises.reread(self.app, self.log)
            assert (stored.events, stored.state) == (self.log.events, self.log.state)
            rebuilt = [request for _, request in replay.requests(stored, self.app.conversations)]
            assert rebuilt == self.model.requests
            for request in rebuilt:
                promises.assert_well_formed(request)
            self.reached.update(event.kind for event in stored.events)
        finally:
            for gift in self.changed:
                self.app.catalog.update(self.products[gift])


@pytest.mark.parametrize("guided", [False, True], ids=["free", "guided"])
def test_the_five_promises(make_app, guided):
    app, reached = make_app(max_steps=STEPS, guided=guided), Counter()
    shrink_catalog(app)
    app.checkout = promises.WatchedCheckout(app)
    products = {gift.id: gift for gift in app.catalog.products()}
    budget = settings(
        max_examples=25,
        stateful_step_count=30,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    run_machine(seed(1)(lambda: Shop(app, products, reached)), settings=budget)
    assert {"checkout_started", "summarised", "model_failed", "stopped"} <= set(reached)
