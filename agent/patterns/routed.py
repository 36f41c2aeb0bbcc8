"""A single routed call: the model picks one tool, once, and never sees what it returns."""

from agent.events import Move, Stage
from agent.patterns import moves
from agent.state import State


def next_move(state: State) -> Move:
    shopping, run = state.shopping, state.run
    if ending := moves.ending(state):
        return ending
    if shopping.unrecorded:  # no tool works on a brief that is behind
        return moves.note_by_rules(state)
    tools: tuple[str, ...] = ("ask_user",) if shopping.missing else ("search_gifts",)
    if shopping.cards:
        tools = ("search_gifts", "ask_user", *moves.LOOK_UPS, moves.CHECKOUT)
    if route := moves.ask(state, Stage(name="route", tools=tools, words="end")):
        return route
    if run.succeeded("search_gifts"):
        return moves.present_by_rank(state)
    picked = next((done.result for done in run.done if not done.by_code), None)
    if picked and not picked.error:
        return moves.say(picked.note)
    return moves.fail(state)
