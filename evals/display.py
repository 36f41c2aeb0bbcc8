"""An evaluation as it happens, for people or for scripts."""

import json
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from evals.evaluation import Verdict
from evals.runner import Outcome
from evals.scores import Scores


class Display:
    def __init__(self) -> None:
        self.console = Console(highlight=False, markup=False, emoji=False)

    def watch(self, outcomes: Iterable[Outcome], total: int, title: str) -> Iterator[Outcome]:
        self._say(title, "bold")
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        hidden = not self.console.is_terminal
        with Progress(*columns, console=self.console, transient=True, disable=hidden) as progress:
            for outcome in progress.track(outcomes, total, description="Playing"):
                mark, style = ("pass", "green") if outcome.passed else ("FAIL", "red")
                self._say(f"{mark}  {outcome.task}  ({outcome.steps} steps, {outcome.seconds:.1f} s)", style)
                if not outcome.passed:
                    for line in (*outcome.broken, *outcome.faults, outcome.trace):
                        self._say(f"      {line}")
                yield outcome

    def conclude(self, verdict: Verdict) -> None:
        comparison = verdict.comparison
        before = figures(comparison.baseline) if comparison else {}
        table = Table("", "This run", "Baseline" if comparison else "No baseline", box=None)
        for name, value in figures(verdict.scores).items():
            table.add_row(name, value, before.get(name, ""))
        self.console.print("", table)
        if comparison and comparison.stale:
            self._say("The baseline is stale: the prompt or a tool schema has changed since.", "yellow")
        if comparison and comparison.improved:
            self._say(f"Better than the baseline: {', '.join(comparison.improved)}.", "green")
        if verdict.saved:
            self._say(f"Saved {verdict.saved}")
        for problem in verdict.problems:
            self._say(problem, "red")

    def _say(self, line: str, style: str = "") -> None:
        printable = "".join(c if c.isprintable() else " " for c in line)
        self.console.print(Text(printable, style), soft_wrap=True)


class JsonDisplay:
    """A line for each conversation, then one for the verdict."""

    def watch(self, outcomes: Iterable[Outcome], total: int, title: str) -> Iterator[Outcome]:
        for outcome in outcomes:
            print(json.dumps({"passed": outcome.passed} | outcome.model_dump(mode="json")), flush=True)
            yield outcome

    def conclude(self, verdict: Verdict) -> None:
        print(verdict.model_dump_json(), flush=True)


def figures(scores: Scores) -> dict[str, str]:
    shares = {
        name: f"{hits} of {total}" + (f" ({hits / total:.1%})" if total else "")
        for name, (hits, total) in scores.counts.items()
    }
    return shares | {
        "Broken promises": str(scores.broken_promises),
        "Steps a task": f"{scores.steps:.1f}",
        "Questions a task": f"{scores.questions:.1f}",
        "Tokens a task": f"{scores.tokens:,.0f}" + " (estimated)" * scores.tokens_estimated,
        "Cost a task": "unknown" if scores.cost_usd is None else f"{scores.cost_usd:.4f} USD",
        "Time a task": f"{scores.seconds:.1f} s",
    }
