"""The `giftgenius` command."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from data.errors import Problem
from data.links import is_loopback
from data.settings import load_settings
from ui.commands.catalog_command import catalog
from ui.commands.demo_command import demo
from ui.commands.eval_command import evaluate
from ui.commands.export_command import export, import_trace

if TYPE_CHECKING:
    from agent.service import GiftGenius

# Commands import what they need when they run, so that the web app starts without waiting for the rest.
cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
cli.add_typer(catalog, name="catalog")
cli.command("eval")(evaluate)
cli.command("demo")(demo)
cli.command("export")(export)
cli.command("import")(import_trace)
console = Console(highlight=False)
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line, for scripts.")]


def main() -> None:
    try:
        cli()
    except Problem as problem:
        sys.exit(f"giftgenius: {problem}")


def open_app() -> "GiftGenius":
    from agent.service import GiftGenius

    return GiftGenius(load_settings())


@cli.callback(invoke_without_command=True)
def web(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(help="Default: 8501, or the next free one.")] = None,
    host: Annotated[
        str | None, typer.Option(help="Serve others too, as with 0.0.0.0: see docs/deployment.md.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """GiftGenius picks gifts. With no command, it starts the web app."""
    if context.invoked_subcommand:
        return
    settings = load_settings()  # a bad setting is better told here than on the page
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(Path(__file__).parents[1] / "app.py")]
    command += [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not browser)
    command += [f"--server.address={host}"] * bool(host)
    if settings.public or (host and not is_loopback(host)):  # visitors come under names that only they know
        command.append("--server.allowedHosts=*")
    if os.name == "nt":  # where execv returns at once, and splits a path at its spaces
        with suppress(KeyboardInterrupt):
            sys.exit(subprocess.call(command))
        return
    os.execv(sys.executable, command)


@cli.command()
def chat(
    as_json: AsJson = False,
    conversation: Annotated[str | None, typer.Option(help="A conversation to start or carry on.")] = None,
) -> None:
    """Chat in the terminal."""
    from ui.commands import script, terminal

    if as_json:
        script.serve(open_app(), sys.stdin.buffer, sys.stdout)
    else:
        terminal.chat(open_app(), console, conversation)


@cli.command("list")
def gift_list(as_json: AsJson = False) -> None:
    """Show your gift lists."""
    from ui.commands.list_command import show

    show(console, as_json)


@cli.command()
def doctor() -> None:
    """Check the settings, the database, the search index and a real tool call."""
    from ui.commands.doctor import examine

    raise typer.Exit(0 if examine(console) else 1)


@cli.command()
def mcp(
    port: Annotated[int | None, typer.Option(help="Serve HTTP on this loopback port, and not stdio.")] = None,
) -> None:
    """Let ChatGPT, Claude or another MCP host ask for gifts."""
    from ui.mcp_server import make_server

    server = make_server(open_app())
    server.run("streamable-http", port=port) if port else server.run("stdio")
