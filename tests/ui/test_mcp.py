"""The MCP server through the SDK's own client over stdio, and MCP servers as sources."""

import asyncio
import os
import shlex
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from data.catalog import sources
from data.catalog.origin import Origin
from data.errors import Problem
from data.money import Money
from tests.fake_shops import add_file
from tests.shopper import REQUEST

GIFTGENIUS = str(Path(sys.executable).with_name("giftgenius"))
VENDOR = """
import pathlib, time
from mcp.server import MCPServer

server, faults = MCPServer("vendor"), pathlib.Path("faults")
GIFTS = [{"id": "a/1", "title": "Hiking <b>lantern</b>", "price": 40, "currency": "USD", "url": "javascript:x"},
         {"id": "b", "title": "Hiking yacht", "price": "900.00", "currency": "USD"}]

@server.tool()
def search_gifts(query: str) -> list[dict]:
    fault, *rest = faults.read_text().split() or [""]
    faults.write_text(" ".join(rest))
    time.sleep(600 * (fault == "hang"))
    assert fault != "fail"
    return GIFTS

@server.tool()
def get_gift_details(ids: list[str]) -> list[dict]:
    return [gift for gift in GIFTS if gift["id"] in ids]

server.run("stdio")
"""


def test_a_host_gets_a_question_then_gifts_and_can_approve_nothing(shopper):
    shopper.say(REQUEST)

    async def host():
        async with Client(
            StdioServerParameters(command=GIFTGENIUS, args=["mcp"], env=dict(os.environ))
        ) as client:

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                return result.content[0].text if result.is_error else result.structured_content

            assert {tool.name for tool in (await client.list_tools()).tools} == {
                "recommend_gifts",
                "search_gifts",
                "get_gift_details",
            }
            asked = await call("recommend_gifts", message="My dad loves hiking")
            assert asked["status"] == "question" and asked["question"] and asked["gifts"] == []
            same = {"conversation": asked["conversation"]}
            gifts = (await call("recommend_gifts", message="$40", **same))["gifts"]
            assert len(gifts) == 5 and all(float(gift["price"]) <= 40 and gift["reason"] for gift in gifts)
            for message in ("the first one", "yes, approve it"):
                waiting = await call("recommend_gifts", message=message, **same)
                assert waiting["status"] == "approval" and waiting["link"].endswith(
                    f"/?c={asked['conversation']}"
                )

            tighter = await call("recommend_gifts", message="actually my budget is $2", **same)
            assert (tighter["gifts"], tighter["changes"]) == ([], ["Budget: up to $2.00, was up to $40.00"])

            assert "no such conversation" in await call(
                "recommend_gifts", message="hi", conversation=shopper.log.id
            )
            assert "empty" in await call("recommend_gifts", message=" ")
            found = (await call("search_gifts", query="wine, coffee", max_price=30, avoid=["alcohol"]))[
                "gifts"
            ]
            assert found and not any(
                "alcohol" in gift["traits"] or float(gift["price"]) > 30 for gift in found
            )
            assert (await call("get_gift_details", ids=[found[0]["id"], "nothing"]))["gifts"] == found[:1]
            return asked["conversation"]

    state = shopper.app.conversations.open(asyncio.run(host())).state
    assert state.shopping.drafts == ()


def test_another_giftgenius_is_a_source(shopper, make_app, tmp_path):
    other = make_app(home=tmp_path / "other")
    other.catalog.switch("sample", on=False)
    add_file(other, "name,price\nCoffee scales,$30")
    command = shlex.join(
        ["env", f"GIFTGENIUS_HOME={tmp_path / 'other'}", "GIFTGENIUS_EMBEDDING_MODEL=none", GIFTGENIUS, "mcp"]
    )
    sources.add(shopper.app.catalog, Origin(kind="mcp", location=command), "friend")
    shopper.app.catalog.switch("sample", on=False)
    shopper.say(REQUEST)
    assert [(gift.source, gift.title) for gift in shopper.gifts] == [("friend", "Coffee scales")]
    add_file(other, "name,price\nCoffee scales,$32")
    assert shopper.say("the first one").pending.order.total == Money.of(32)


@pytest.mark.parametrize(("faults", "answers"), [("fail", True), ("fail fail", False), ("hang", False)])
def test_a_failing_source_is_retried_then_named(shopper, faults, answers, monkeypatch):
    Path("vendor.py").write_text(VENDOR)
    Path("faults").write_text(faults)
    sources.add(
        shopper.app.catalog, Origin(kind="mcp", location=shlex.join([sys.executable, "vendor.py"])), "acme"
    )
    if faults == "hang":
        Path("faults").write_text("hang hang")
        monkeypatch.setattr("data.catalog.vendors.SECONDS", 1)
    shopper.say("My dad loves hiking, up to $50")
    theirs = [(gift.title, gift.url) for gift in shopper.gifts if gift.source == "acme"]
    assert theirs == [("Hiking lantern", None)] * answers and len(shopper.gifts) == 5
    assert ("did not answer, so their gifts are missing: acme" in shopper.turn.text) != answers


def test_what_is_no_mcp_server_is_not_added(app):
    with pytest.raises(Problem, match="no usable answer"):
        sources.add(app.catalog, Origin(kind="mcp", location=shlex.join([sys.executable, "-c", "pass"])))
    assert len(app.catalog.sources()) == 1
