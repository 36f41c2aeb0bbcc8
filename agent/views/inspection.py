"""The log as the inspector reads it: step by step, with each guard's verdict."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from agent import events as e
from agent.guards import GUARDS
from agent.models.protocol import CHARACTERS_PER_TOKEN, Call, Message, Request, tokens_in
from agent.prompts import without_facts
from agent.state import State, fold
from agent.store.conversations import Conversations
from agent.store.log import Log
from agent.views.replay import rebuild_request
from tools.checks import CHECKS, Check
from tools.toolbox import Toolbox

Ending = e.ModelReplied | e.ModelFailed | e.Summarised
Answer = e.ToolReturned | e.ApprovalRequested
Outcome = Literal["passed", "refused", "warned", "held", "off", "not reached"]
WHOLE = "The reply is whole and readable"


@dataclass(frozen=True)
class Verdict:
    guard: str
    outcome: Outcome
    detail: str = ""


@dataclass
class Step:
    """One model call, and what came of it."""

    number: int  # within its run, as the step limit counts them
    before: State
    called: e.ModelCalled
    request: Request
    new: tuple[Message, ...]  # not in the step before
    tokens_saved: int  # by the summary; an estimate
    after: tuple[
        tuple[State, e.Event], ...
    ] = ()  # up to the next step or run, each with the state that it met
    run: int = 1

    @property
    def name(self) -> str:
        return f"Run {self.run}, step {self.number}"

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


@dataclass(frozen=True)
class Folding:
    """One time that the rolling summary took in older messages."""

    before: State
    event: e.Summarised

    @property
    def messages(self) -> tuple[Message, ...]:
        return self.before.messages[: self.event.replaces]

    @property
    def tokens_before(self) -> int:
        return tokens_in(self.messages) + len(self.before.summary or "") // CHARACTERS_PER_TOKEN

    @property
    def tokens_after(self) -> int:
        return len(self.event.text) // CHARACTERS_PER_TOKEN


class History:
    """Every state that a conversation has been in. It folds only what is new each time it is asked."""

    def __init__(self, log: Log, conversations: Conversations) -> None:
        self.log = log
        self.states = [log.blank]
        self._conversations = conversations
        self._steps: list[Step] = []
        self._foldings: list[Folding] = []
        self._runs = 0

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

    def foldings(self, up_to: int) -> list[Folding]:
        return [each for each in self._foldings if each.before.sequence < up_to]

    def next_step(self, before: State, called: e.ModelCalled) -> Step:
        """The one that this call begins, whether or not it has been made."""
        request = rebuild_request(before, called, self._conversations)
        known = without_facts(self._steps[-1].request) if self._steps else ()
        new = tuple(message for message in request.messages if message not in known)
        saved = sum(each.tokens_before - each.tokens_after for each in self._foldings)
        return Step(before.run.steps + 1, before, called, request, new, saved, run=self._runs)

    def _note(self, event: e.Event, before: State) -> None:
        self._runs += isinstance(event, e.UserEvent)
        if isinstance(event, e.ModelCalled):
            self._steps.append(self.next_step(before, event))
        elif self._steps and self._steps[-1].run == self._runs:
            self._steps[-1].after += ((before, event),)
        if isinstance(event, e.Summarised):
            self._foldings.append(Folding(before, event))


def verdicts(step: Step, tools: Toolbox) -> Iterator[Verdict]:
    """One for each guard, in the order that they spoke."""
    stops = {
        stop.reason: stop.text
        for _, stop in step.after
        if isinstance(stop, e.Stopped) and stop.reason in GUARDS
    }
    if limits := step.called.limits:
        for reason, guard in GUARDS.items():
            if reason not in stops:
                why = guard(step.before.run, limits)
                outcome: Outcome = "off" if reason in limits.off else "passed"
                yield Verdict(_stop_guard(reason), outcome, f"It would say: {why}" if why else "")
    if isinstance(step.ending, e.ModelFailed):
        yield Verdict(WHOLE, "refused", step.ending.problem)
    if isinstance(step.ending, e.ModelReplied):
        yield Verdict(WHOLE, "passed")
        correction = step.ending.correction
        yield Verdict(CHECKS["amounts"], "refused" if correction else "passed", correction or "")
    answers = {
        call.id: (call, event) for call, event in step.results[::-1]
    }  # an order's first is its request
    names = [call.name for call, _ in answers.values()]
    for place, (call, event) in enumerate(list(answers.values())[::-1], 1):
        label = f"{call.name} (call {place})" if names.count(call.name) > 1 else call.name
        yield from _call_verdicts(label, call, event, tools)
    for reason, text in stops.items():
        yield Verdict(_stop_guard(reason), "refused", f"After this step: {text}")


def _stop_guard(reason: str) -> str:
    return f"No reason to stop: {reason.replace('_', ' ')}"


def _call_verdicts(label: str, call: Call, event: Answer, tools: Toolbox) -> Iterator[Verdict]:
    result = event.result if isinstance(event, e.ToolReturned) else None
    tool = tools.everything.get(call.name)
    checks: tuple[Check, ...] = ("known tool", "arguments", *(tool.checks if tool else ()))
    reached = bool(event.seconds)  # a call that was set aside never ran
    for check in checks:
        name = f"{label}: {CHECKS.get(check, check)}"
        if result and result.refused_by == check:
            reached = False
            yield Verdict(name, "refused", result.note)
        else:
            yield Verdict(name, "passed" if reached else "not reached")
    if isinstance(event, e.ApprovalRequested):
        yield Verdict(f"{label}: A person approves it", "held", "Nothing happens until they do.")
    elif event.repeated:
        yield Verdict(f"{label}: It is no repeat", "warned", "The same result as before.")
