"""Who chooses the next step: the model, or code.

A pattern is a pure function of the state. It gives a step that code chose, a narrowed model call, or None,
which leaves the model free: the agent loop is the pattern that always gives None.
"""

from collections.abc import Callable

from agent.config import Pattern
from agent.events import CodeChose, Move, Stage, Stopped
from agent.patterns import group, plan, routed, workflow
from agent.state import State

PATTERNS: dict[Pattern, Callable[[State], Move | None]] = {
    "routed": routed.next_move,
    "workflow": workflow.next_move,
    "agent": lambda state: None,
    "plan": plan.next_move,
}


def next_move(state: State) -> Move | None:
    if state.shopping.plan:  # only a model's call, or the shopper, can have made one
        return group.next_move(state)
    return PATTERNS[state.config.pattern](state)


def chosen_by_code(state: State) -> CodeChose | Stopped | None:
    return None if isinstance(move := next_move(state), Stage) else move


def stage(state: State) -> Stage | None:
    """What the next model call is narrowed to, if anything."""
    return move if isinstance(move := next_move(state), Stage) else None
