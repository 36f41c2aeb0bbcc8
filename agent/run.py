"""One run: what it has used, and what it has tried."""

from dataclasses import dataclass, replace
from decimal import Decimal

from agent import events as e
from agent.models.protocol import Call, Usage
from tools.contract import Result


@dataclass(frozen=True)
class Done:
    call: Call
    result: Result
    by_code: bool


@dataclass(frozen=True)
class Run:
    """From a user event to the next wait or stop. Limits are judged on this, so a restart resets nothing."""

    steps: int = 0
    tokens: int = 0
    cost_usd: Decimal = Decimal(0)
    cost_known: bool = True
    seconds: float = 0
    clock: float = 0  # when the last timed work ended
    failures: tuple[e.ModelFailed, ...] = ()  # in a row
    outcomes: tuple[tuple[int, str], ...] = ()  # each step's calls and errors, to notice repeats
    repeats: frozenset[int] = frozenset()  # the steps that repeated one
    done: tuple[Done, ...] = ()
    stage: e.Stage | None = None  # of the latest model call
    stages: frozenset[str] = frozenset()  # where the model has had its try
    settled: bool = False  # an approval was given or refused, and its call has its result
    gave_up: str | None = None
    stop: e.Stopped | None = None

    def succeeded(self, *tools: str) -> list[Done]:
        return [done for done in self.done if done.call.name in tools and not done.result.error]

    def after_a_try(self) -> "Run":
        return replace(self, stages=self.stages | {self.stage.name}) if self.stage else self

    def noting(self, outcome: str, repeated: bool) -> "Run":
        repeats = self.repeats | {self.steps} if repeated else self.repeats
        return replace(self, outcomes=(*self.outcomes, (self.steps, outcome)), repeats=repeats)

    def metered(self, event: e.Event) -> "Run":
        run = self
        if event.seconds:  # calls that ran in parallel overlap, and count once
            worked = max(0, min(event.seconds, event.at - run.clock))
            run = replace(run, seconds=run.seconds + worked, clock=max(event.at, run.clock))
        usage: Usage | None = getattr(event, "usage", None)
        if not usage:
            return run
        return replace(
            run,
            tokens=run.tokens + usage.tokens,
            cost_usd=run.cost_usd + (usage.cost_usd or 0),
            cost_known=run.cost_known and usage.cost_usd is not None,
        )


def outcome(call: Call, text: str, error: bool) -> str:
    """Equal for two calls that got nowhere new: the same error, or the same call with the same result."""
    return text if error else f"{call.name} {''.join(call.arguments.split())} {text}"
