"""Who chooses the next step: the model, or code.

A pattern is a pure function of the state. It gives a step that code chose, a narrowed model call, or None,
which leaves the model free: the agent loop is the pattern that always gives None.
"""

from collections.abc import Callable

from agent.config import Pattern
from agent.events import CodeChose, Stage, Stopped
from agent.patterns import group, plan, routed, workflow
from agent.patterns.moves import Move
from agent.state import State

PATTERNS: dict[Pattern, Callable[[State], Move | None]] = {
    "routed": routed.next_move,
    "workflow": workflow.next_move,
    "agent": group.next_move,  # free, except that a request for several people gets a plan
    "plan": lambda state: group.next_move(state) or plan.next_move(state),
}


def chosen_by_code(state: State) -> CodeChose | Stopped | None:
    move = PATTERNS[state.config.pattern](state)
    return None if isinstance(move, Stage) else move


def stage(state: State) -> Stage | None:
    """What the next model call is narrowed to, if anything."""
    move = PATTERNS[state.config.pattern](state)
    return move if isinstance(move, Stage) else None
