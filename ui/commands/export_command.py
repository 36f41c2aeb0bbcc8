"""`giftgenius export` and `giftgenius import`: a conversation to a file, and back."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import unquote_plus

import typer
from rich.console import Console, Group

from data.errors import Problem
from data.settings import load_settings

if TYPE_CHECKING:
    from agent.store.conversations import Conversations
    from agent.store.log import Log

Format = Literal["html", "jsonl"]
BY_SUFFIX: dict[str, Format] = {".html": "html", ".htm": "html", ".jsonl": "jsonl", ".ndjson": "jsonl"}
STREAM = Path("-")


def export(
    conversation: Annotated[str, typer.Argument(help="Its name in script mode, or its link or id.")],
    format: Annotated[
        Format | None, typer.Option(help="Default: as the output's name ends, or else html.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Default: a new file here, or wherever output is redirected."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write a conversation as an HTML report, or as a trace that can be imported elsewhere."""
    from agent.views import traces
    from ui import html_report

    format = _format(format, output)
    conversations = _conversations()
    log = _find(conversations, conversation)
    content = (html_report.render if format == "html" else traces.dump)(log, conversations).encode()
    if output == STREAM or not (output or sys.stdout.isatty()):
        typer.echo(content, nl=False)
        return
    name = re.sub(r"\W+", "-", log.id)[:32]
    output = output or Path(f"giftgenius-{name}.{format}")
    write_whole(output, content, force)
    typer.echo(f"Wrote {typer.format_filename(output)}")


def import_trace(
    file: Annotated[Path, typer.Argument(help="A trace from `giftgenius export`, or - for standard input.")],
) -> None:
    """Import a trace and replay it. No model is called, and it can never create a draft."""
    from agent.views import traces
    from ui.chapters import chapters
    from ui.commands.terminal import outcome, steps, text

    try:
        with sys.stdin.buffer if file == STREAM else file.open("rb") as stream:
            data = stream.read(traces.MAX_BYTES + 1)
    except OSError as error:
        raise Problem(f"{file} cannot be read: {error.strerror}.") from None
    log = traces.load(data, _conversations())

    console = Console(highlight=False)
    console.print("A replay of what the file says. No model is called, and no draft is made.", style="dim")
    for chapter in chapters(log.events):
        turn = chapter.turn
        console.print(text(f"\n> {turn.said}", "bold"))
        notes = [turn.model and f"  Answered by: {turn.model}", chapter.unfinished]
        lines = (*steps(turn), *outcome(turn, chapter.state), *(text(note, "dim") for note in notes if note))
        console.print(Group(*lines))
    console.print("\nImported. To step through it, start `giftgenius` and open:")
    console.print(text(f"{load_settings().url}/inspect?c={log.id}"), soft_wrap=True)


def _format(asked: Format | None, output: Path | None) -> Format:
    if not output or output == STREAM:
        return asked or "html"
    implied = BY_SUFFIX.get(output.suffix.lower())
    if asked and implied and asked != implied:
        raise Problem(f"--format {asked} does not go with a file that ends in {output.suffix}.")
    if not (chosen := asked or implied):
        raise Problem(f"{output} ends in neither .html nor .jsonl. Rename it, or give --format.")
    return chosen


def _conversations() -> "Conversations":
    from agent.store.conversations import Conversations
    from data.database import Database

    return Conversations(Database(load_settings()))


def _find(conversations: "Conversations", name: str) -> "Log":
    from agent.store.log import IMPORTED
    from ui.commands.terminal import text

    name = typer.format_filename(name)  # a shell can pass bytes that are not text
    link = re.search(r"[?&]c=([^&#\s]+)", name)
    row = conversations.row(name) or conversations.row(unquote_plus(link[1]) if link else name.strip())
    if row and (log := conversations.open(row.id, row.owner)):
        return log
    recent = [*conversations.newest(limit=10), *conversations.newest(IMPORTED, 3)]
    listing = "".join(f"\n  {row.id}  {row.title}" for row in recent)
    hint = f"The most recent are:{listing}" if recent else "There are none yet in this data folder."
    raise Problem(text(f"There is no conversation called {name[:200]!r}. {hint}").plain)


def write_whole(file: Path, content: bytes, force: bool) -> None:
    """The whole file appears at once, or nothing changes."""
    try:
        if file.exists() and not file.is_file():
            raise Problem(f"{file} is not an ordinary file. Give a file's name.")
        if file.exists() and not force:
            raise Problem(f"{file} already exists. Give another name, or --force to replace it.")
        target = file.resolve()
        with TemporaryDirectory(prefix=".giftgenius-", dir=target.parent) as folder:
            whole = Path(folder, "export")
            whole.write_bytes(content)
            whole.replace(target)
    except OSError as error:
        raise Problem(f"{file} cannot be written: {error.strerror}.") from None
