"""Plays one task in a conversation of its own, and records what came of it."""

import time
from collections.abc import Callable, Mapping
from decimal import Decimal

from agent import actions
from agent import events as e
from agent.service import GiftGenius
from data.errors import Problem
from data.frozen import Frozen
from evals.grading import faults
from evals.promises import broken_promises
from evals.shopper import Shopper
from evals.task import Task
from evals.tool_use import tool_use

OWNER = "eval"

Counts = dict[str, tuple[int, int]]  # by measure: how many, out of how many


class Outcome(Frozen):
    task: str
    trace: str
    faults: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()  # promises
    counts: Counts = {}
    steps: int = 0
    questions: int = 0
    tokens: int = 0
    estimated: bool = False
    cost_usd: Decimal | None = None  # None is unknown, not free
    seconds: float = 0

    @property
    def passed(self) -> bool:
        return not (self.faults or self.broken)


Grader = Callable[[Shopper], tuple[list[str], Counts]]


def grade_ending(shopper: Shopper) -> tuple[list[str], Counts]:
    tool, arguments = tool_use(shopper)
    return faults(shopper), {"Right tool": (tool, 1), "Right tool and arguments": (arguments, 1)}


def play(
    app: GiftGenius,
    task: Task,
    grade: Grader = grade_ending,
    config: Mapping[str, object] | None = None,
    by_turn: bool = False,
) -> Outcome:
    """`config` is applied to the new conversation, as in `actions.configure`."""
    app.catalog.index().settled.wait()
    log = app.conversations.create(f"Evaluation: {task.id}", owner=OWNER)
    if config:
        log.act(actions.configure(**config))
    shopper, started = Shopper(app, log, task), time.monotonic()
    try:
        if not by_turn:
            shopper.play()
        found, counts = grade(shopper)
    except Exception as error:  # one task's crash is its failure, and must not cost a long run the rest
        found = [str(error) if isinstance(error, Problem) else f"crashed: {type(error).__name__}"]
        found += [log.state.run.stop.text] if log.state.run.stop else []
        counts = {"Right tool": (0, 1), "Right tool and arguments": (0, 1)} if grade is grade_ending else {}
    usages = [usage for event in log.events if (usage := getattr(event, "usage", None))]
    costs = [usage.cost_usd for usage in usages]
    return Outcome(
        task=task.id,
        trace=f"{app.settings.url}/?c={log.id}",
        faults=tuple(found),
        broken=tuple(broken_promises(log, app.catalog)),
        counts=counts,
        steps=sum(isinstance(event, e.ModelCalled) for event in log.events),
        questions=len(shopper.questions),
        tokens=sum(usage.tokens for usage in usages),
        estimated=any(usage.estimated for usage in usages),
        cost_usd=sum(costs, Decimal(0)) if costs and None not in costs else None,
        seconds=time.monotonic() - started,
    )
