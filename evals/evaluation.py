"""A whole evaluation: play the suite, score it, and hold it against its baseline."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from agent.config import Config
from agent.service import GiftGenius
from data.frozen import Frozen
from evals import baseline
from evals.runner import Outcome, play
from evals.scores import Scores, score, shortfalls
from evals.suites import Suite

Watch = Callable[[Iterable[Outcome], int, str], Iterator[Outcome]]  # also given their number and a title


class Verdict(Frozen):
    scores: Scores
    comparison: baseline.Comparison | None
    problems: tuple[str, ...]  # any of these fails the run
    saved: Path | None


def run_suite(
    app: GiftGenius,
    suite: Suite,
    watch: Watch,
    repeats: int = 1,
    save: bool = False,
    config: Mapping[str, object] | None = None,
) -> Verdict:
    """`config` is applied to each new conversation, as in `actions.configure`."""
    chosen = Config.model_validate(config or {})
    choice = chosen.model_or(app.settings)
    model = app.model or app.models.get(choice)
    before = baseline.load(suite.name, choice.name, chosen.pattern)

    playing = (play(app, task, suite.grade, config, suite.by_turn) for task in suite.tasks * repeats)
    outcomes = list(
        watch(playing, len(suite.tasks) * repeats, f"{suite.name}, {chosen.pattern} pattern: {model.label}")
    )

    scores = score(suite, outcomes, choice.name, baseline.prompt_hash(app) if model.is_llm else None)
    scores = scores.model_copy(update={"pattern": chosen.pattern})
    comparison = baseline.compare(scores, before) if before else None
    problems = shortfalls(suite, outcomes)
    # An LLM varies from run to run, so only a lower total counts against it.
    allowance = len(comparison.improved) if comparison and model.is_llm else 0
    if comparison and len(comparison.regressed) > allowance and not save:
        problems.append(f"Worse than the baseline: {', '.join(comparison.regressed)}.")
    saved = baseline.save(scores) if save else None
    return Verdict(scores=scores, comparison=comparison, problems=tuple(problems), saved=saved)
