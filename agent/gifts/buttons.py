"""What a shopper can do besides typing and approving: choose a gift, ask for others, edit, and undo."""

from collections.abc import Sequence
from datetime import date

from agent.actions import click, configure, set_aside, storable
from agent.events import Event
from agent.gifts.events import BriefEdited, Pressed, Shortlisted, Undone
from agent.state import State
from agent.store.log import Action
from data.errors import Problem
from data.money import DEFAULT_CURRENCY
from data.phrases import phrase
from tools.checkout.create_checkout_draft import CHECKOUT
from tools.checkout.order import Order
from tools.contract import as_json
from tools.group.plan_changes import PlanChanges, changed
from tools.shopping.brief import Brief
from tools.shopping.effects import Press
from tools.shopping.evidence import Evidence
from tools.shopping.picking import cheaper_than
from tools.shopping.update_brief import no_longer_fitting

MOST_SAVED = 12


def choose(
    quantities: dict[str, int], gift_note: str | None = None, label: str = "I'll take this one."
) -> Action:
    """Ask for an approval card."""
    items = [{"id": product_id, "quantity": quantity} for product_id, quantity in quantities.items()]
    return _order(items, gift_note, label)


def choose_option(product_id: str, variant: str, label: str) -> Action:
    return _order([{"id": product_id, "variant": variant}], None, label)


def press(wish: str, card: str | None = None) -> Action:
    """Cheaper, Something else, More like this, Not this, Skip, or Show general ideas."""

    def action(state: State) -> list[Event]:
        shopping = state.shopping
        products = {each.product.id: each.product for each in shopping.cards}
        if (card not in products and wish in ("like", "reject")) or (wish == "cheaper" and not products):
            raise Problem("That card is no longer on show.")
        ceiling = shopping.searched.get("max_price")
        if wish == "cheaper":
            currency = shopping.brief.currency or DEFAULT_CURRENCY
            prices = [each.price for each in products.values()]
            ceiling = cheaper_than(
                [(p.to(currency) if p.converts_to(currency) else p).amount for p in prices]
            )
        title = products[card].shown.title if card in products else None
        return [*set_aside(state), Pressed(press=Press(wish=wish, card=card, max_price=ceiling), title=title)]

    return action


def shortlist(product_id: str, keep: bool = True) -> Action:
    def action(state: State) -> list[Event]:
        shopping = state.shopping
        cards = {each.product.id: each for each in (*shopping.shortlist, *shopping.cards)}
        if product_id not in cards:
            raise Problem("That card is no longer on show.")
        if keep and len(shopping.after_saving(cards[product_id], keep).shortlist) > MOST_SAVED:
            raise Problem(f"A shortlist holds {MOST_SAVED} gifts. Take one off first.")
        return [Shortlisted(card=cards[product_id], keep=keep)]

    return action


def search_real_shops(on: bool) -> Action:
    """Switched on under some cards, it looks for the same again."""

    def action(state: State) -> Sequence[Event]:
        shopping = state.shopping
        has_searched = (shopping.cards or shopping.found) and not (
            shopping.plan or state.request or state.has_work
        )
        return [*configure(live_search=on)(state), *(press("shops")(state) if on and has_searched else ())]

    return action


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
    return _order(items, gift_note, phrase("said_edited_order", order.language))


def edit_plan(changes: PlanChanges, label: str = "I edited the plan.") -> Action:
    arguments = changes.model_dump(exclude_defaults=True)
    storable(as_json(arguments).replace("\\u0000", "\0"))
    press = click(label, "edit_plan", arguments)

    def action(state: State) -> Sequence[Event]:
        if not state.shopping.plan:
            raise Problem("There is no plan to change. Ask for gifts for several people first.")
        changed(
            state.shopping.plan, changes, Evidence(state.shopping, trusted=True)
        )  # an impossible edit withdraws nothing
        return press(state)

    return action


def go_ahead() -> Action:
    """Leave to search for the plan's gifts. It approves no draft."""
    return edit_plan(PlanChanges(go_ahead=True), "Go ahead.")


def edit_brief(brief: Brief) -> Action:
    def action(state: State) -> list[Event]:
        withdrawn = no_longer_fitting(state.shopping.cards, brief, date.today())
        return [*set_aside(state), BriefEdited(brief=brief, withdrawn=withdrawn)]

    return action


def undo(state: State) -> list[Event]:
    """Take back the latest change to the brief, the plan or the gift list."""
    if key := state.shopping.last_list_change:
        return [*undo_list_change(key)(state)]
    return undo_brief(state)


def undo_brief(state: State) -> list[Event]:
    if not state.shopping.before:
        raise Problem("There is no change to undo.")
    return [*set_aside(state), Undone()]


def undo_list_change(key: str, label: str = "Undo that change to my list.") -> Action:
    return click(label, "undo_list_change", {"key": key})


def find_a_gift(who: str, occasion: str | None, label: str) -> Action:
    """For someone in the book."""
    return click(label, "update_brief", {"name": who, "occasion": occasion})


def keep_plan(name: str, label: str) -> Action:
    return click(label, "update_list", {"list": storable(name) or "current"})


def _order(items: Sequence[object], gift_note: str | None, label: str) -> Action:
    note = gift_note and storable(gift_note)
    return click(label, CHECKOUT, {"items": items, "gift_note": note})
