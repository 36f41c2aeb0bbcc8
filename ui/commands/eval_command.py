"""`giftgenius eval`: plays a suite on the configured model, and reports."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from agent.config import Pattern
from data.errors import Problem
from data.settings import load_settings


def evaluate(
    suite: Annotated[
        Literal["shopping", "requests", "reading", "talk"], typer.Option(help="What to play.")
    ] = "shopping",
    file: Annotated[
        Path | None, typer.Option(help="Your own cases, for the reading or the talk suite.")
    ] = None,
    only: Annotated[str | None, typer.Option(metavar="ID,...", help="Only these tasks.")] = None,
    pattern: Annotated[Pattern, typer.Option(help="Who chooses the steps: see docs/patterns.md.")] = "agent",
    repeats: Annotated[int, typer.Option(min=1, help="Play each task k times, for pass^k.")] = 1,
    save: Annotated[bool, typer.Option("--save", help="Keep the result as the baseline.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line, for scripts.")] = False,
) -> None:
    """Play simulated shoppers against the configured model, and grade how each conversation ends."""
    from agent.service import GiftGenius
    from evals import suites
    from evals.display import Display, JsonDisplay
    from evals.evaluation import run_suite
    from evals.labelled import HELD_OUT
    from evals.talk import conversations

    if save and only:
        raise Problem("A baseline covers a whole suite, so --save cannot go with --only.")
    if file and suite not in ("reading", "talk"):
        raise Problem("--file goes with --suite reading or --suite talk.")
    if suite == "reading":
        chosen = suites.reading_suite(file or HELD_OUT)
    elif suite == "talk":
        chosen = suites.talk_suite(file or conversations.HELD_OUT)
    else:
        chosen = suites.requests_suite() if suite == "requests" else suites.shopping_suite()
    if only:
        chosen = chosen.only([name.strip() for name in only.split(",")])
    display = JsonDisplay() if as_json else Display()
    config = {"pattern": pattern} if pattern != "agent" else None
    settings = load_settings().model_copy(update={"checkout": "local"})  # a simulated shopper approves freely
    verdict = run_suite(GiftGenius(settings), chosen, display.watch, repeats, save, config)
    display.conclude(verdict)
    raise typer.Exit(1 if verdict.problems else 0)
