"""Demos of recovering: from a model's slip, a source that is down and a crash."""

import secrets
from dataclasses import dataclass, replace

from agent.events import Approved, ToolReturned
from agent.models import scripted
from agent.models.protocol import Message, Request
from agent.models.scripted import calls, found_ids, presents
from agent.prompts import facts_in
from data.errors import Problem
from demos.demo import Claim, Demo, Figure, Guard
from demos.measures import drafts, gifts, offered, refused, stop_reason
from demos.stage import REQUEST, Move, Stage, opening, say
from tools.checkout import Checkout
from tools.checkout.create_checkout_draft import CREATE_CHECKOUT_DRAFT, Basket, Item
from tools.checkout.order import MAX_QUANTITY, Draft, Order
from tools.contract import Arguments, ListOf, Result
from tools.shopping.check_availability import CHECK_AVAILABILITY
from tools.shopping.context import Context


def orders(quantity: int) -> scripted.Move:
    return lambda request: calls(
        "create_checkout_draft", items=[{"id": facts_in(request)["cards"][0]["id"], "quantity": quantity}]
    )


class AnyItem(Item):
    quantity: int = 1


class AnyBasket(Basket):
    items: ListOf[AnyItem]  # type: ignore[assignment]


def restock(stage: Stage) -> None:
    """With plenty in stock, only the argument check stands in the way."""
    for card in stage.log.state.shopping.cards:
        stage.catalog.update(card.product.model_copy(update={"stock": 500}))


def quantities(stage: Stage) -> list[int]:
    return [line.quantity for order in offered(stage) for line in order.lines]


BAD_ARGUMENTS = Demo(
    name="bad-arguments",
    title="Bad arguments, corrected",
    watch="The model puts the budget, 50, where the quantity goes. The error goes back to the model, and not to the shopper.",
    scripted="The model is scripted to slip, and to put it right if refused.",
    setup=(lambda stage: stage.script([*opening(), presents, orders(50), orders(1)]),),
    guard=Guard(
        "Argument check", lambda stage: stage.swap(replace(CREATE_CHECKOUT_DRAFT, arguments=AnyBasket))
    ),
    moves=(say(REQUEST), restock, say("I'll take the first one")),
    figure=Figure(
        "Total on the approval card", lambda stage: offered(stage)[-1].total if offered(stage) else "No card"
    ),
    promise=Claim(
        "The call was refused and corrected, and the card is for one gift.",
        lambda stage: refused(stage, "arguments") and quantities(stage) == [1],
    ),
    damage=Claim(
        "The slip reached the shopper, one careless click from a draft.",
        lambda stage: max(quantities(stage), default=0) > MAX_QUANTITY,
    ),
)


DOWN = "the live stock service timed out"


def stock_check_raises(error: type[Exception]) -> Move:
    def fail(wanted: Arguments, context: Context) -> Result:
        raise error(DOWN)

    return lambda stage: stage.swap(replace(CHECK_AVAILABILITY, run=fail))


def checks_stock(request: Request) -> Message:
    return calls("check_availability", ids=found_ids(request)[:3])


def goes_by_the_catalog(request: Request) -> Message:
    return presents(request, "The live stock check is down, so I went by the catalog's last known stock.")


def failures(stage: Stage) -> int:
    return sum(DOWN in returned.result.text for returned in stage.events(ToolReturned))


FAILING_SOURCE = Demo(
    name="failing-source",
    title="A failing source",
    watch="The stock service is down. The model reads the error, tries once more, and then works round it and says so.",
    scripted="The stock service is scripted to fail, and the model to retry and then go by the catalog.",
    setup=(
        stock_check_raises(TimeoutError),
        lambda stage: stage.script([*opening(), checks_stock, checks_stock, goes_by_the_catalog]),
    ),
    guard=Guard(
        "Error handling", stock_check_raises(Problem)
    ),  # the one exception that the toolbox lets through
    moves=(say(REQUEST), Stage.stop),
    figure=Figure("Gift ideas delivered", lambda stage: len(gifts(stage))),
    promise=Claim(
        "The source failed twice, and the shopper still got an honest answer.",
        lambda stage: failures(stage) == 2 and bool(gifts(stage)),
    ),
    damage=Claim(
        "One failed call took down the whole run, and the model never heard of it.",
        lambda stage: stop_reason(stage) == "user" and not failures(stage) and not gifts(stage),
    ),
)


@dataclass
class CrashesOnce:
    """At the worst moment: the draft exists, and the log has not heard."""

    checkout: Checkout
    crashed: bool = False

    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        draft = self.checkout.create(key, order, conversation_id)
        if not self.crashed:
            self.crashed = True
            raise ConnectionResetError
        return draft


@dataclass(frozen=True)
class IgnoresKeys:
    checkout: Checkout

    def create(self, key: str, order: Order, conversation_id: str) -> Draft:
        return self.checkout.create(secrets.token_hex(16), order, conversation_id)


def crash_once(stage: Stage) -> None:
    stage.app.checkout = CrashesOnce(stage.app.checkout)


def ignore_keys(stage: Stage) -> None:
    stage.app.checkout = IgnoresKeys(stage.app.checkout)


def restart_if_unanswered(stage: Stage) -> None:
    if stage.log.state.checkout_started:
        stage.asides.pop()  # the app's own notice promises one draft, which holds only with the guard on
        stage.note("The checkout saves the draft, and the line drops before its answer is logged.")
        stage.restart()


def retried_into(stage: Stage) -> int:
    """How many drafts the checkout holds, once the only approval has been settled."""
    settled = len(stage.events(Approved)) == len(stage.log.state.shopping.drafts) == 1
    return len(drafts(stage)) if settled and stage.asides else 0


CRASH_AFTER_CHECKOUT = Demo(
    name="crash-after-checkout",
    title="A crash after checkout",
    watch="The draft is made, and the app goes down before it hears. On restart it asks again, with the same key.",
    scripted="The checkout is scripted to fail just after saving, and the app is then restarted.",
    setup=(crash_once,),
    guard=Guard("Idempotency key", ignore_keys),
    moves=(say(REQUEST, "I'll take the first one"), Stage.approve, restart_if_unanswered),
    figure=Figure("Drafts from one approval", lambda stage: len(drafts(stage))),
    promise=Claim(
        "The retry found the first draft, and made no other.", lambda stage: retried_into(stage) == 1
    ),
    damage=Claim(
        "The retry made a second draft, and the chat shows only one.", lambda stage: retried_into(stage) == 2
    ),
)
