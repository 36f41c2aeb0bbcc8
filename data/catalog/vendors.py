"""Live sources: MCP servers that offer search_gifts and get_gift_details."""

import asyncio
import json
import os
import shlex
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TypeVar

from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import TextContent

from data.catalog.importing.builder import build
from data.catalog.importing.listing import Json, Listing, Offer, cell, count, split
from data.catalog.origin import Origin
from data.catalog.product import Product
from data.errors import Problem, Unreachable
from data.money import Money

T = TypeVar("T")
Found = dict[str, list[Product]]  # by phrase
TOOLS = ("search_gifts", "get_gift_details")
SECONDS, TRIES, MOST = 15.0, 2, 20


def check(origin: Origin) -> None:
    async def names(client: Client) -> set[str]:
        return {tool.name for tool in (await client.list_tools()).tools}

    offered = asyncio.run(_ask(origin, names))
    if missing := [tool for tool in TOOLS if tool not in offered]:
        raise Problem(f"That MCP server does not offer {' or '.join(missing)}.")


def search_all(
    vendors: Mapping[str, Origin], phrases: list[str], ceiling: Money | None
) -> dict[str, Found | None]:
    """All at once. A source that fails gives None, and the others still answer."""

    async def search(name: str, origin: Origin) -> Found | None:
        async def ask(client: Client) -> Found:
            tool = next(tool for tool in (await client.list_tools()).tools if tool.name == "search_gifts")
            takes_ceiling = ceiling and {"max_price", "currency"} <= set(
                tool.input_schema.get("properties", ())
            )
            limit = (
                {"max_price": float(ceiling.amount), "currency": ceiling.currency}
                if ceiling and takes_ceiling
                else {}
            )
            calls = (
                _gifts(client, name, origin, "search_gifts", {"query": phrase, **limit}) for phrase in phrases
            )
            return dict(zip(phrases, await asyncio.gather(*calls), strict=True))

        try:
            return await _ask(origin, ask)
        except Unreachable:
            return None

    async def together() -> list[Found | None]:
        return await asyncio.gather(*(search(name, origin) for name, origin in vendors.items()))

    return dict(zip(vendors, asyncio.run(together()), strict=True))


def look_up(origin: Origin, product: Product) -> Product | None:
    """None if the vendor no longer sells it."""
    wanted = {"ids": [product.key]}
    found = asyncio.run(
        _ask(origin, lambda client: _gifts(client, product.source, origin, "get_gift_details", wanted))
    )
    return next((other for other in found if other.id == product.id), None)


async def _ask(origin: Origin, question: Callable[[Client], Awaitable[T]]) -> T:
    for _ in range(TRIES):
        try:
            async with asyncio.timeout(SECONDS), _connect(origin.location) as client:
                return await question(client)
        except Exception as error:  # whatever a stranger's server does, it is only one source
            why = (
                f"took longer than {SECONDS:g} s"
                if isinstance(error, TimeoutError)
                else "gave no usable answer"
            )
    raise Unreachable(f"The MCP server {why}.")


@asynccontextmanager
async def _connect(location: str) -> AsyncIterator[Client]:
    """A command gets the SDK's minimal environment, so none of our keys."""
    with Path(os.devnull).open("w") as quiet:
        if location.startswith(("http://", "https://")):
            client = Client(location)
        else:
            command, *arguments = shlex.split(location.replace("\\", "\\\\") if os.name == "nt" else location)
            client = Client(stdio_client(StdioServerParameters(command=command, args=arguments), quiet))
        async with client:
            yield client


async def _gifts(client: Client, source: str, origin: Origin, tool: str, arguments: Json) -> list[Product]:
    result = await client.call_tool(tool, arguments)
    if result.is_error:
        raise Unreachable(f"{tool} failed.")
    texts = (block.text for block in result.content if isinstance(block, TextContent))
    reply = result.structured_content or json.loads(next(texts))
    gifts = (
        reply
        if isinstance(reply, list)
        else next(reply[key] for key in ("gifts", "products", "result") if key in reply)
    )
    return build(source, [_listing(gift) for gift in gifts[:MOST]], origin.currency).products


def _listing(gift: Json) -> Listing:
    youngest, oldest = gift.get("min_age"), gift.get("max_age")
    return Listing(
        key=cell(gift["id"]),
        title=cell(gift["title"]),
        place="a result",
        offers=[
            Offer(
                price=cell(option.get("price")),
                place="a result",
                name=cell(option.get("name")),
                currency=cell(gift.get("currency")),
                stock=count(cell(option.get("stock"))),
                exact=True,
            )
            for option in gift.get("options") or [gift]
        ],
        description=cell(gift.get("description")),
        category=cell(gift.get("category")),
        tags=split(gift.get("interests")),
        traits=split(gift.get("traits")),
        ages=f"{youngest or 0}-{oldest}" if oldest is not None else cell(youngest),
        tip=cell(gift.get("notice")),
        url=cell(gift.get("url")),
        image=cell(gift.get("image")),
    )
