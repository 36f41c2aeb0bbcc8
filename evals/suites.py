"""The sets of tasks that can be played, and the bar that each must clear."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from data.errors import Problem
from evals.labelled import DEVELOPMENT, Labelled, read_lines, read_requests
from evals.reading import grade_reading
from evals.runner import Grader, grade_ending
from evals.talk.conversations import Conversation, play_and_grade
from evals.task import Expect, Task

TASKS = Path(__file__).parent / "tasks" / "shopping.toml"
REQUESTS = 20
VAGUE = Task(
    id="vague", moves=("a gift for my mom",), expect=Expect(ends="question", unknown=("age", "budget"))
)


@dataclass(frozen=True)
class Suite:
    name: str
    tasks: tuple[Task, ...]
    grade: Grader = grade_ending
    essential: tuple[str, ...] = ()  # tasks that must always pass
    floor: float = 0  # the share of the others that must
    by_turn: bool = False  # its grader makes the moves, and judges each

    def only(self, ids: Sequence[str]) -> "Suite":
        if unknown := set(ids) - {task.id for task in self.tasks}:
            raise Problem(f"The {self.name} suite has no task called {', '.join(sorted(unknown))}.")
        return replace(self, tasks=tuple(task for task in self.tasks if task.id in ids))


def shopping_suite() -> Suite:
    tasks = tomllib.loads(TASKS.read_text("utf-8"))["task"]
    return Suite("shopping", tuple(map(Task.model_validate, tasks)))


def reading_suite(file: Path) -> Suite:
    """Questions are skipped, so that everything the agent knows came from the first message."""
    requests = {f"line-{n}": request for n, request in enumerate(read_requests(file), 1)}
    return Suite(
        f"reading-{file.stem}",
        tuple(Task(id=name, moves=(request.text,)) for name, request in requests.items()),
        grade=lambda shopper: grade_reading(shopper, requests[shopper.task.id].expect),
    )


def talk_suite(file: Path) -> Suite:
    talks = {
        talk.id: talk
        for talk in read_lines(file, Conversation, '{"id": ..., "turns": [{"say": ..., "expect": {...}}]}')
    }
    return Suite(
        f"talk-{file.stem}",
        tuple(Task(id=name, moves=tuple(turn.say for turn in talk.turns)) for name, talk in talks.items()),
        grade=lambda shopper: play_and_grade(shopper, talks[shopper.task.id]),
        by_turn=True,
    )


def requests_suite() -> Suite:
    """Labelled requests as whole conversations: a bar that a small local model should clear."""
    requests = read_requests(DEVELOPMENT)[:REQUESTS]
    first, *rest = [_conversation(f"request-{n}", request) for n, request in enumerate(requests, 1)]
    to_a_draft = Task(
        id=first.id,
        moves=(*first.moves, "/choose 1", "/approve"),
        knows=first.knows,
        expect=first.expect.model_copy(update={"ends": "draft", "about": (1,)}),
    )
    return Suite("requests", (VAGUE, to_a_draft, *rest), essential=(VAGUE.id,), floor=15 / REQUESTS)


def _conversation(name: str, request: Labelled) -> Task:
    labels = request.expect
    knows = {
        "recipient": labels.relationship and f"My {labels.relationship}",
        "age": labels.age is not None and f"{labels.age} years old",
        "budget": labels.budget_max and f"Up to {labels.budget_max} {labels.currency or ''}".strip(),
        "interests": labels.interests and f"They like {', '.join(labels.interests)}",
    }
    return Task(
        id=name,
        moves=(request.text,),
        knows={topic: answer for topic, answer in knows.items() if answer},
        expect=Expect(budget=labels.budget_max, currency=labels.currency, age=labels.age, avoid=labels.avoid),
    )
