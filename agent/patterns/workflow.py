"""A fixed workflow: note, ask, search, present. The model only fills in what needs language."""

from agent.events import Move, Stage
from agent.patterns import moves
from agent.state import State

NOTE = Stage(name="note", tools=("update_brief",))
ASK = Stage(name="ask", tools=("ask_user",), words="end")
PRESENT = Stage(name="present", tools=("present_gifts",))


def next_move(state: State) -> Move:
    """After each `or` is what code does when the model's one try has failed."""
    shopping = state.shopping
    if ending := moves.ending(state):
        return ending
    if shopping.unrecorded:
        return moves.ask(state, NOTE) or moves.note_by_rules(state)
    if shopping.missing:
        return moves.ask(state, ASK) or moves.ask_by_rote(state)
    if not state.run.succeeded("search_gifts"):
        return moves.call(state, "search_gifts", query=moves.usual_query(state))
    return (moves.ask(state, PRESENT) if moves.found(state) else None) or moves.present_by_rank(state)
