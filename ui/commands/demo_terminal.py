"""A played demo, drawn in a terminal."""

from collections.abc import Iterator

from rich.console import Console, Group
from rich.panel import Panel
from rich.text import Text

from agent.views.timeline import last_turns
from demos.demo import SCRIPTED_SHOPPER, Performance
from demos.stage import Stage
from ui.commands.terminal import outcome, steps, text


def draw(performance: Performance, console: Console) -> None:
    demo = performance.demo
    console.rule(text(demo.title, "bold"))
    console.print(text(demo.watch), text(f"{demo.scripted} {SCRIPTED_SHOPPER}", "dim"), sep="\n")
    console.print(Group(*_story(performance.stage)))
    figure = text(f"{demo.figure.label}: {performance.figure}", "bold")
    console.print(
        Panel(
            Group(figure, text(performance.verdict)),
            title=text(f"{demo.guard.name}: {'on' if performance.guard_on else 'OFF'}"),
            border_style="green" if performance.guard_on and performance.as_promised else "red",
        )
    )


def _story(stage: Stage) -> Iterator[Text]:
    def asides(start: int, stop: int) -> Iterator[Text]:
        return (text(f"  [{words}]", "yellow") for at, words in stage.asides if start <= at < stop)

    log, told = stage.log, 0
    turns = last_turns(log.events, len(log.events))
    ends = [turn.sequence - 1 for turn in turns[1:]] + [len(log.events)]
    for turn, end in zip(turns, ends, strict=False):
        yield from asides(told, turn.sequence)
        yield text(f"\nScripted shopper: {turn.said}", "bold cyan")
        if turn.model:
            yield text(f"  {turn.model}", "dim italic")
        yield from steps(turn)
        yield from asides(turn.sequence, told := end)
        yield from outcome(turn, log.state_at(end))
    yield from asides(told, len(log.events) + 1)
