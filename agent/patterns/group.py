"""Plan, execute, synthesise, for several people. It takes one model call to plan and one to choose."""

from agent.events import Stage, Stopped
from agent.patterns import moves
from agent.state import State
from tools.group.plan import Part, Plan
from tools.group.plan_words import new_group, read_changes

PLAN = Stage(name="plan for several", tools=("plan_gifts",))
CHOOSE = Stage(name="choose", tools=("choose_gifts",))
EXPLAIN = Stage(name="explain", words="shown")


def next_move(state: State) -> moves.Move | None:
    """None unless several people are being shopped for."""
    shopping, plan = state.shopping, state.shopping.plan
    is_new = new_group(shopping) is not None
    just_drafted = shopping.decided and any(
        line.label for draft in shopping.drafts[-1:] for line in draft.order.lines
    )
    if (is_new or plan or just_drafted) and (ending := moves.ending(state, rejected="plan_rejected")):
        return ending
    if is_new:
        return moves.ask(state, PLAN) or moves.call(state, "plan_gifts")
    if not plan:
        return None
    if shopping.unrecorded:
        return _hear(state, plan)
    if not plan.agreed:
        return moves.say(plan.say("plan_next"))
    if unsearched := [part for part in plan.parts if part.candidates is None]:
        return moves.call_each(state, "search_for", [{"who": part.name} for part in unsearched])
    if waiting := [part for part in plan.parts if not part.chosen]:
        has_choices = any(part.candidates for part in waiting)
        return (moves.ask(state, CHOOSE) if has_choices else None) or moves.call(state, "choose_gifts")
    if items := [item for part in plan.parts if (item := _item(part))]:
        return moves.call(state, moves.CHECKOUT, items=items, gift_note=plan.gift_note)
    return Stopped(reason="gave_up", text=plan.say("plan_nothing"))


def _hear(state: State, plan: Plan) -> moves.Move:
    """The rules go first. What they cannot read is the model's to answer, or to turn into a change."""
    if changes := read_changes(plan, state.shopping.unrecorded[-1]):
        return moves.call(state, "edit_plan", **changes.model_dump(exclude_defaults=True))
    look_ups = moves.LOOK_UPS if any(part.gift for part in plan.parts) else ()
    stage = Stage(name="change or answer", tools=("edit_plan", *look_ups), words="shown")
    if state.run.succeeded(*moves.LOOK_UPS):
        stage = EXPLAIN
    return moves.ask(state, stage) or moves.call(state, "edit_plan")


def _item(part: Part) -> dict[str, object] | None:
    if not (part.gift and part.quantity):
        return None
    item: dict[str, object] = {"id": part.gift.id, "quantity": part.quantity}
    # The gift was judged at the price of its cheapest option. The card names that option.
    if in_stock := [variant for variant in part.gift.variants if variant.stock != 0]:
        item["variant"] = min(in_stock, key=lambda variant: variant.price.minor).name
    return item
