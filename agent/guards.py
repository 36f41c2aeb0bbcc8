"""The reasons to stop a run. Each guard looks at the run so far and gives a sentence, or None."""

from collections.abc import Callable

from agent.config import Limits
from agent.events import Stopped, StopReason
from agent.run import Run

ATTEMPTS = 3
CARRY_ON = "Send a message to carry on."


def gave_up(run: Run, limits: Limits) -> str | None:
    return run.gave_up


def model_error(run: Run, limits: Limits) -> str | None:
    if not run.failures:
        return None
    last = run.failures[-1]
    hopeless = last.retry_in is None or len(run.failures) >= ATTEMPTS
    return last.problem if hopeless or run.seconds + (last.retry_in or 0) >= limits.seconds else None


def repeat(run: Run, limits: Limits) -> str | None:
    """The first repeat earns the model a warning. The second ends the run."""
    return f"I stopped because I was going round in circles. {CARRY_ON}" if len(run.repeats) > 1 else None


def steps(run: Run, limits: Limits) -> str | None:
    most = "1 step" if limits.steps == 1 else f"{limits.steps} steps"
    return f"I stopped at my limit of {most}. {CARRY_ON}" if run.steps >= limits.steps else None


def tokens(run: Run, limits: Limits) -> str | None:
    over = run.tokens >= limits.tokens
    return f"I stopped at my limit of {limits.tokens:,} tokens. {CARRY_ON}" if over else None


def cost(run: Run, limits: Limits) -> str | None:
    over = run.cost_usd >= limits.cost_usd
    return f"I stopped at my model cost limit of {limits.cost_usd} USD. {CARRY_ON}" if over else None


def time(run: Run, limits: Limits) -> str | None:
    return out_of_time(limits).text if run.seconds >= limits.seconds else None


GUARDS: dict[StopReason, Callable[[Run, Limits], str | None]] = {
    "gave_up": gave_up,
    "model_error": model_error,
    "repeat": repeat,
    "steps": steps,
    "tokens": tokens,
    "cost": cost,
    "time": time,
}


def reason_to_stop(run: Run, limits: Limits) -> Stopped | None:
    for reason, guard in GUARDS.items():
        if reason not in limits.off and (text := guard(run, limits)):
            return Stopped(reason=reason, text=text)
    return None


def out_of_time(limits: Limits) -> Stopped:
    return Stopped(
        reason="time", text=f"I stopped at my time limit of {limits.seconds:g} seconds. {CARRY_ON}"
    )
