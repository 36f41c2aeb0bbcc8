"""The figures of one run of a suite. Saved, they are its baseline."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import mean

from data.frozen import Frozen
from evals.runner import Counts, Outcome
from evals.suites import Suite


class Scores(Frozen):
    suite: str
    model: str
    pattern: str = "agent"
    prompt_hash: str | None  # None for a model that ignores prompts
    repeats: int
    counts: Counts
    steps: float  # this and the next four are means for one conversation
    questions: float
    tokens: float
    cost_usd: Decimal | None
    seconds: float
    tokens_estimated: bool
    broken_promises: int
    passed: dict[str, bool]  # by task: in every repeat


def score(suite: Suite, outcomes: Sequence[Outcome], model: str, prompt_hash: str | None) -> Scores:
    passed = {task.id: all(o.passed for o in outcomes if o.task == task.id) for task in suite.tasks}
    repeats = len(outcomes) // len(passed)
    counts = {"Success": (sum(o.passed for o in outcomes), len(outcomes))}
    if repeats > 1:
        counts[f"pass^{repeats}"] = (sum(passed.values()), len(passed))
    for outcome in outcomes:
        for name, (hits, total) in outcome.counts.items():
            hits_so_far, total_so_far = counts.get(name, (0, 0))
            counts[name] = (hits_so_far + hits, total_so_far + total)
    costs = [o.cost_usd for o in outcomes if o.cost_usd is not None]
    return Scores(
        suite=suite.name,
        model=model,
        prompt_hash=prompt_hash,
        repeats=repeats,
        counts=counts,
        steps=round(mean(o.steps for o in outcomes), 2),
        questions=round(mean(o.questions for o in outcomes), 2),
        tokens=round(mean(o.tokens for o in outcomes)),
        cost_usd=round(mean(costs), 6) if len(costs) == len(outcomes) else None,
        seconds=round(mean(o.seconds for o in outcomes), 2),
        tokens_estimated=any(o.estimated for o in outcomes),
        broken_promises=sum(len(o.broken) for o in outcomes),
        passed=passed,
    )


def shortfalls(suite: Suite, outcomes: Sequence[Outcome]) -> list[str]:
    """Why the run fails, whatever its baseline says."""
    found = [f"A promise was broken in {o.task}." for o in outcomes if o.broken]
    found += [f"{o.task} must pass." for o in outcomes if o.task in suite.essential and not o.passed]
    others = [o.passed for o in outcomes if o.task not in suite.essential]
    if sum(others) < suite.floor * len(others):
        found.append(f"{sum(others)} of {len(others)} passed, and {suite.floor:.0%} must.")
    return list(dict.fromkeys(found))
