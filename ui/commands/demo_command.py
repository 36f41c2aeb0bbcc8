"""`giftgenius demo`: plays a demo in the terminal, and fails if it does not end as promised."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from data.errors import Problem
from ui.commands.export_command import write_whole


def demo(
    name: Annotated[str | None, typer.Argument(help="The demo to play.", show_default=False)] = None,
    list_names: Annotated[bool, typer.Option("--list", help="Print the names, one a line.")] = False,
    play_all: Annotated[bool, typer.Option("--all", help="Play every demo.")] = False,
    guard_off: Annotated[
        bool, typer.Option("--guard-off", help="Show the damage that the guard prevents.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(help="Also write the demo's HTML report to this file.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace that file if it exists.")] = False,
) -> None:
    """Watch a guard at work in a scratch conversation. Needs no key."""
    from demos import DEMOS, named
    from ui import html_report
    from ui.commands.demo_terminal import draw

    if (name is not None) + list_names + play_all != 1:
        raise Problem(f"Give one of --list, --all or a demo's name: {', '.join(DEMOS)}.")
    if report and name is None:
        raise Problem("--report is for one demo. Give its name.")
    if list_names:
        print(*DEMOS, sep="\n")
        return
    console, failed = Console(highlight=False), []
    for chosen in DEMOS.values() if name is None else [named(name)]:
        performance = chosen.play(guard_on=not guard_off)
        draw(performance, console)
        if report:
            write_whole(report, html_report.of_demo(performance).encode(), force)
            typer.echo(f"Wrote {typer.format_filename(report)}")
        if not performance.as_promised:
            failed.append(chosen.name)
    if play_all:
        console.print(f"{len(DEMOS) - len(failed)} of {len(DEMOS)} demos ended as promised.", style="bold")
    if failed:
        raise Problem(f"Not as promised: {', '.join(failed)}.")
