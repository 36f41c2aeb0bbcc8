"""The log as the inspector reads it: step by step, with each guard's verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agent import events as e
from agent.guards import GUARDS
from agent.models.protocol import CHARACTERS_PER_TOKEN, Call, Message, Request
from agent.prompts import without_facts
from agent.state import State, fold
from agent.store.conversations import Conversations
from agent.store.log import Log
from agent.views.replay import rebuild_request
from tools.checks import CHECKS, Check
from tools.toolbox import Toolbox

Ending = e.ModelReplied | e.ModelFailed | e.Summarised
Answer = e.ToolReturned | e.ApprovalRequested
WHOLE = "The reply is whole and readable"


@dataclass(frozen=True)
class Verdict:
    guard: str
    outcome: Literal["passed", "refused", "warned", "held", "off", "not reached"]
    detail: str = ""


@dataclass
class Step:
    """One model call, and what came of it."""

    number: int
    before: State
    called: e.ModelCalled
    request: Request
    new: tuple[Message, ...]  # not in the step before
    tokens_saved: int  # by the summary; an estimate
    after: tuple[tuple[State, e.Event], ...] = ()  # up to the next step, each with the state that it met

    @property
    def ending(self) -> Ending | None:
        return next((event for _, event in self.after if isinstance(event, Ending)), None)

    @property
    def results(self) -> list[tuple[Call, Answer]]:
        return [
            (call, event)
            for state, event in self.after
            if isinstance(event, Answer)
            for call in state.open_calls
            if call.id == event.call_id
        ]


class History:
    """Every state that a conversation has been in. It folds only what is new each time it is asked."""

    def __init__(self, log: Log, conversations: Conversations) -> None:
        self.log = log
        self.states = [log.blank]
        self._conversations = conversations
        self._steps: list[Step] = []
        self._folded_away = 0  # tokens

    def catch_up(self) -> None:
        for event in self.log.events[len(self.states) - 1 :]:
            self._note(event, self.states[-1])
            self.states.append(fold(self.states[-1], event))

    def steps(self, up_to: int) -> list[Step]:
        """As they stood after this many events."""
        steps = [step for step in self._steps if step.before.sequence < up_to]
        if steps:
            steps[-1] = replace(steps[-1], after=steps[-1].after[: up_to - steps[-1].before.sequence - 1])
        return steps

    def _note(self, event: e.Event, before: State) -> None:
        last = self._steps[-1] if self._steps else None
        if isinstance(event, e.ModelCalled):
            request = rebuild_request(before, event, self._conversations)
            known = without_facts(last.request) if last else ()
            new = tuple(m for m in request.messages if m not in known)
            saved = self._folded_away - len(before.summary or "") // CHARACTERS_PER_TOKEN
            self._steps.append(Step(len(self._steps) + 1, before, event, request, new, saved))
        elif last:
            last.after += ((before, event),)
        if isinstance(event, e.Summarised):
            self._folded_away += Request(messages=before.messages[: event.replaces]).estimated_tokens()


def verdicts(step: Step, tools: Toolbox) -> Iterator[Verdict]:
    if limits := step.called.limits:
        for reason, guard in GUARDS.items():
            why = guard(step.before.run, limits)
            off = reason in limits.off
            yield Verdict(
                _stop_guard(reason), "off" if off else "passed", (why and f"It would say: {why}") or ""
            )
    if isinstance(step.ending, e.ModelFailed):
        yield Verdict(WHOLE, "refused", step.ending.problem)
    if isinstance(step.ending, e.ModelReplied):
        yield Verdict(WHOLE, "passed")
        correction = step.ending.correction
        yield Verdict(CHECKS["amounts"], "refused" if correction else "passed", correction or "")
    judged = set()
    for call, event in step.results:
        if call.id not in judged:  # an order's result comes later, from the person
            judged.add(call.id)
            yield from _call_verdicts(call, event, tools)
    for _, stop in step.after:
        if isinstance(stop, e.Stopped) and stop.reason in GUARDS:
            yield Verdict(_stop_guard(stop.reason), "refused", stop.text)


def _stop_guard(reason: str) -> str:
    return f"No reason to stop: {reason.replace('_', ' ')}"


def _call_verdicts(call: Call, event: Answer, tools: Toolbox) -> Iterator[Verdict]:
    result = event.result if isinstance(event, e.ToolReturned) else None
    tool = tools.everything.get(call.name)
    checks: tuple[Check, ...] = ("known tool", "arguments", *(tool.checks if tool else ()))
    reached = bool(event.seconds)  # a call that was set aside never ran
    for check in checks:
        name = f"{call.name}: {CHECKS.get(check, check)}"
        if result and result.refused_by == check:
            reached = False
            yield Verdict(name, "refused", result.note)
        else:
            yield Verdict(name, "passed" if reached else "not reached")
    if isinstance(event, e.ApprovalRequested):
        yield Verdict(f"{call.name}: A person approves it", "held", "Nothing happens until they do.")
    elif event.repeated:
        yield Verdict(f"{call.name}: It is no repeat", "warned", "The same result as before.")
