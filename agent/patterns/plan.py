"""Plan, execute, synthesise, for one recipient: the model lists searches, code runs them, the model picks."""

from agent.events import Move, Stage
from agent.patterns import moves
from agent.patterns.workflow import PRESENT
from agent.state import State
from tools.shopping.plan_searches import MAX_SEARCHES, Searches

PLAN = Stage(name="plan", tools=("plan_searches", "plan_gifts"))
PLAN_OR_ACT = Stage(name="plan", tools=(*PLAN.tools, *moves.LOOK_UPS, moves.CHECKOUT), words="end")
EXPLAIN = Stage(name="explain", words="end")


def next_move(state: State) -> Move:
    shopping, run = state.shopping, state.run
    if ending := moves.ending(state):
        return ending
    if looked_up := run.succeeded(*moves.LOOK_UPS):
        return moves.ask(state, EXPLAIN) or moves.say(looked_up[-1].result.note)
    if shopping.unrecorded or (shopping.pressed and not run.succeeded("plan_searches")):
        stage = PLAN_OR_ACT if shopping.cards else PLAN
        return moves.ask(state, stage) or moves.note_by_rules(state, "plan_searches")
    if shopping.missing:
        return moves.ask_by_rote(state)
    if not run.succeeded("search_gifts"):
        return _execute(state)
    return (moves.ask(state, PRESENT) if moves.found(state) else None) or moves.present_by_rank(state)


def _execute(state: State) -> Move:
    planned = state.run.succeeded("plan_searches")
    plan = Searches.model_validate_json(planned[-1].call.arguments or "{}") if planned else Searches()
    queries = list(dict.fromkeys(filter(None, plan.searches)))[:MAX_SEARCHES] or [moves.usual_query(state)]
    limits = {"max_price": plan.max_price, "only_new": plan.only_new}
    return moves.call_each(state, "search_gifts", [{"query": query, **limits} for query in queries])
