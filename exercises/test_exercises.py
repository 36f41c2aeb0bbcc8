"""Each fails until its exercise is solved. Scripts play the model."""

from datetime import date, timedelta

from agent import actions
from agent.domain import Domain
from agent.gifts.domain import TOOLS
from agent.models.scripted import ScriptedModel, calls, found_ids, last_result, says
from agent.service import GiftGenius
from agent.store.app import App
from agent.views.inspection import History, verdicts
from data.money import Money
from data.settings import Settings
from tools.checkout.create_checkout_draft import CREATE_CHECKOUT_DRAFT
from tools.toolbox import Toolbox


def play(app, message):
    log = app.conversations.create("Exercise")
    app.play(log, actions.say(message))
    return log


def steps(app, log):
    history = History(log, app.conversations)
    history.catch_up()
    return history.steps(log.state.sequence)


def test_add_a_tool(work):
    days = ["soon", "2001-01-01", str(date.today() + timedelta(12))]
    model = ScriptedModel([*(calls("days_until", day=day) for day in days), says("Plenty of time.")])
    play(App(Domain("You count days.", (work.DAYS_UNTIL,)), Settings(), model), "How long is there?")
    vague, past, right = map(last_result, model.requests[1:4])
    assert "Invalid arguments" in vague, "Give Occasion a field `day`, of a type that 'soon' does not fit."
    assert past.startswith("Error") and "failed" not in past, "Raise Refusal for a day that has passed."
    assert right == "12 days left"


def test_add_a_guard(work):
    def orders(quantity):
        return lambda request: calls(
            "create_checkout_draft", items=[{"id": found_ids(request)[0], "quantity": quantity}]
        )

    model = ScriptedModel(
        [calls("search_gifts", query="tea", min_price=16, max_price=30), orders(2), orders(1)]
    )
    app = GiftGenius(Settings(), model)
    app.tools = Toolbox((*TOOLS, work.capped(CREATE_CHECKOUT_DRAFT, Money.of(30))))
    log = play(app, "Some tea, please.")
    assert log.state.pending, "An order under the cap should still ask for approval."
    assert log.state.pending.order.lines[0].quantity == 1, "The order for two is over the cap. Refuse it."
    spoke = [
        verdict.guard for verdict in verdicts(steps(app, log)[1], app.tools) if verdict.outcome == "refused"
    ]
    assert spoke == [f"create_checkout_draft: {work.CHECK}"], (
        "Name CHECK in the Refusal and in the tool's checks."
    )


def test_your_own_agent(work):
    work.loans.clear()
    model = ScriptedModel(
        [calls("find_book", title="Emma"), calls("borrow", title="Emma"), says("Enjoy it.")]
    )
    app = App(work.LIBRARIAN, Settings(), model)
    log = play(app, "May I borrow Emma?")
    assert "Emma" in last_result(model.requests[1]), "find_book should answer with the titles that match."
    assert log.state.pending and not work.loans, "borrow should return a Proposal, and lend nothing yet."

    order = log.state.pending.order
    app.play(log, actions.approve(log.state.pending.id))
    assert len(work.loans) == 1, "Lend it in on_approval."
    key = next(event.key for event in log.events if event.kind == "approved")
    app.tools.by_name["borrow"].on_approval(key, order, None)  # as a restart would
    assert len(work.loans) == 1, "The same key must lend only once."

    gift_app = GiftGenius(Settings())
    assert len(steps(gift_app, gift_app.conversations.open(log.id))) == 3  # the inspector can read its trace
