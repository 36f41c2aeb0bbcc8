"""Carries out a plan for several people once it is agreed: code searches, the model chooses, code orders."""

from agent.events import Move, Stage, Stopped
from agent.patterns import moves
from agent.state import State
from tools.group.plan import Part

CHOOSE = Stage(name="choose", tools=("choose_gifts",))
AGAIN = Stage(name="choose again", tools=CHOOSE.tools)  # after a refusal; then code chooses


def next_move(state: State) -> Move | None:
    """None unless this run has agreed to the plan or changed it. After an error, the model takes over."""
    plan, run = state.shopping.plan, state.run
    has_failed = any(done.by_code and done.result.error for done in run.done)
    if not (plan and plan.agreed and run.succeeded("plan_gifts", "edit_plan")) or has_failed:
        return None
    if unsearched := [part for part in plan.parts if part.candidates is None]:
        return moves.call_each(state, "search_for", [{"who": part.name} for part in unsearched])
    if waiting := [part for part in plan.parts if not part.chosen]:
        has_choices = any(part.candidates for part in waiting)
        return ((moves.ask(state, CHOOSE) or moves.ask(state, AGAIN)) if has_choices else None) or moves.call(
            state, "choose_gifts"
        )
    if items := [item for part in plan.parts if (item := _item(part))]:
        return moves.call(state, moves.CHECKOUT, items=items, gift_note=plan.gift_note)
    return Stopped(reason="gave_up", text=plan.say("plan_nothing"))


def _item(part: Part) -> dict[str, object] | None:
    if not (part.gift and part.quantity):
        return None
    item: dict[str, object] = {"id": part.gift.id, "quantity": part.quantity}
    # The gift was judged at the price of its cheapest option. The card names that option.
    if in_stock := [variant for variant in part.gift.variants if variant.stock != 0]:
        item["variant"] = min(in_stock, key=lambda variant: variant.price.minor).name
    return item
