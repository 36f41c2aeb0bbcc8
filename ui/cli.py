"""The `giftgenius` command."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from data.errors import Problem
from data.settings import load_settings
from ui.demo_command import demo
from ui.eval_command import evaluate
from ui.export_command import export, import_trace

if TYPE_CHECKING:
    from agent.service import GiftGenius

# Commands import what they need when they run, so that the web app starts without waiting for the rest.
cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
catalog = typer.Typer(help="Look at the products that the agent can offer.", no_args_is_help=True)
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
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """GiftGenius picks gifts. With no command, it starts the web app."""
    if context.invoked_subcommand:
        return
    load_settings()  # a bad setting is better told here than on the page
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(Path(__file__).parents[1] / "app.py")]
    command += [f"--server.port={port}"] * bool(port) + ["--server.headless=true"] * (not browser)
    os.execv(sys.executable, command)


@cli.command()
def chat(
    as_json: AsJson = False,
    conversation: Annotated[str | None, typer.Option(help="A conversation to start or carry on.")] = None,
) -> None:
    """Chat in the terminal."""
    from ui import script, terminal

    if as_json:
        script.serve(open_app(), sys.stdin.buffer, sys.stdout)
    else:
        terminal.chat(open_app(), console, conversation)


@cli.command()
def doctor() -> None:
    """Check the settings, the database, the search index and a real tool call."""
    from ui.doctor import examine

    raise typer.Exit(0 if examine(console) else 1)


@catalog.command("list")
def list_products(
    as_json: AsJson = False, source: Annotated[str | None, typer.Option(help="Only this source.")] = None
) -> None:
    """Print the products."""
    from ui.report import amount
    from ui.terminal import text
    from ui.wording import small_print

    store = open_app().catalog
    if source and source not in (names := [known.name for known in store.sources()]):
        raise Problem(f"There is no source called {source!r}. There are: {', '.join(names)}.")
    products = store.products(source)
    if as_json:
        for product in products:
            print(
                json.dumps(product.model_dump() | amount("price", product.price) | {"source": product.source})
            )
        return
    table = Table("Id", "Title", "Price", box=None, caption=small_print(products, None))
    for product in products:
        table.add_row(text(product.id), text(product.title), str(product.price))
    console.print(table)
