"""`giftgenius catalog`: the sources of what the agent can offer."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.table import Table

from data.errors import Problem
from data.settings import load_settings

if TYPE_CHECKING:
    from data.catalog.store import Catalog

catalog = typer.Typer(
    help="Add, list and remove the products that the agent can offer.", no_args_is_help=True
)
console, status = Console(highlight=False), Console(stderr=True).status
AsJson = Annotated[bool, typer.Option("--json", help="One JSON object a line, for scripts.")]


@catalog.command()
def add(
    location: Annotated[str, typer.Argument(metavar="FILE|URL", help="A product file, a shop or a feed.")],
    name: Annotated[str | None, typer.Option(help="Default: the file's or the shop's name.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="For prices that name none.")] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=HEADER", help="As in title=Item.")
    ] = None,
    shop: Annotated[str | None, typer.Option(metavar="URL", help="The file's shop, for links.")] = None,
    mcp: Annotated[bool, typer.Option("--mcp", help="It is an MCP server's address or command.")] = False,
) -> None:
    """Import products, or add a live source."""
    from data.catalog import sources
    from data.catalog.origin import Origin

    if any("=" not in pair for pair in column or ()):
        raise Problem("--column takes a field and its header, as in --column title=Item.")
    columns = {
        field.strip().lower(): header for field, header in (pair.split("=", 1) for pair in column or ())
    }
    origin = Origin(
        kind="mcp" if mcp else "feed", location=location, currency=currency, columns=columns, shop=shop
    )
    if not mcp and not sources.is_address(location):
        origin = origin.model_copy(
            update={"kind": "file", "location": str(Path(location).expanduser().absolute())}
        )
    with status("Reading") as spinner:
        _say(*sources.add(_open(), origin, name, progress=spinner.update).lines())


@catalog.command()
def refresh(
    name: Annotated[str | None, typer.Argument(help="Default: every one that can be.")] = None,
) -> None:
    """Read a source's file or shop again."""
    from data.catalog import sources
    from data.catalog.origin import Origin

    store, failures = _open(), []
    every = [row.name for row in store.sources() if Origin.of(row).kind not in ("sample", "upload")]
    for each in [name] if name else every:
        try:
            with status("Reading") as spinner:
                _say(*sources.refresh(store, each, spinner.update).lines())
        except Problem as problem:
            failures.append(str(problem))
    if failures:
        raise Problem("\n".join(failures))
    if not (name or every):
        _say("No source has a file or an address to read again.")


@catalog.command()
def remove(name: str) -> None:
    """Remove a source. Past conversations keep their cards."""
    _open().remove(name)
    _say(f"Removed {name}.")


@catalog.command()
def on(name: str) -> None:
    """Offer a source's products again."""
    _open().switch(name, on=True)
    _say(f"{name} is on.")


@catalog.command()
def off(name: str) -> None:
    """Keep a source, but offer nothing from it."""
    _open().switch(name, on=False)
    _say(f"{name} is off.")


@catalog.command("sources")
def list_sources() -> None:
    """Print the sources."""
    from ui.wording import source_in_words

    store = _open()
    counts = store.counts()
    _say(
        *(
            f"{row.name} ({'on' if row.enabled else 'off'}): {source_in_words(row, counts)}"
            for row in store.sources()
        )
    )


@catalog.command("list")
def list_products(
    as_json: AsJson = False, source: Annotated[str | None, typer.Option(help="Only this source.")] = None
) -> None:
    """Print the products."""
    from ui.commands.terminal import text
    from ui.report import product_as_json
    from ui.wording import price_tag, small_print

    store = _open()
    products = store.products(source and store.source(source).name)
    if as_json:
        for product in products:
            print(json.dumps(product_as_json(product)))
        return
    table = Table("Id", "Title", "Price", box=None, caption=small_print(products, None))
    for product in products:
        table.add_row(text(product.id), text(product.title), price_tag(product, None))
    console.print(table)


def _open() -> "Catalog":
    from data.catalog.embeddings import Embedder
    from data.catalog.store import Catalog
    from data.database import Database

    settings = load_settings()
    return Catalog(Database(settings), Embedder(settings.embedding_model, settings.cache))


def _say(*lines: str) -> None:
    for line in lines:
        print("".join(letter for letter in line if letter.isprintable()))
