"""`giftgenius doctor`, with the built-in planner and with a fake server."""

import pytest
from typer.testing import CliRunner

from tests.fake_catalog import FakeCatalog
from tests.fake_server import BRIEF, FakeServer, calls, hangs, says, status
from ui.cli import cli

KEY = "fake-SECRET-0123456789"


@pytest.fixture
def server(monkeypatch):
    with FakeServer() as server:
        for name, value in (server.environment | {"OPENAI_API_KEY": KEY}).items():
            monkeypatch.setenv(name, value)
        yield server


def doctor():
    result = CliRunner().invoke(cli, ["doctor"], catch_exceptions=False)
    assert "SECRET" not in result.output
    return result.exit_code, result.output.splitlines()


def test_a_fresh_install_passes_and_gains_no_conversation(make_app):
    code, lines = doctor()
    assert code == 0
    assert [line.split(":")[0] for line in lines] == [
        f"ok   {part}" for part in ("Settings", "Database", "Search index", "Real shops", "Model")
    ]
    assert "keywords only" in lines[2] and "Built-in planner (no LLM) called" in lines[4]
    assert not make_app().conversations.newest()


@pytest.mark.parametrize("is_openai", [True, False])
def test_a_server_is_asked_for_a_tool_call(is_openai, server, monkeypatch):
    if is_openai:
        server.pose_as_openai(monkeypatch)
    server.add(calls(BRIEF))
    code, lines = doctor()
    assert code == 0 and lines[-1].endswith("called update_brief")
    assert server.bodies[0]["tools"]


def test_a_call_with_a_mistake_passes_with_a_remark(server):
    server.add(calls(("update_brief", '{"relationship')))
    code, lines = doctor()
    assert code == 0 and "with a mistake" in lines[-1]


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (says("How about socks?"), "called no tool"),
        (status(401, f"Incorrect API key provided: {KEY}"), "did not accept the API key"),
        (status(400, f"[/red] {KEY}"), "“[/red] [key]”"),
    ],
)
def test_a_failing_model_is_explained(reply, words, server):
    server.add(reply)
    code, lines = doctor()
    assert code == 1 and lines[-1].startswith("FAIL Model") and words in lines[-1]


def test_a_silent_server_is_given_up_on(server, monkeypatch):
    monkeypatch.setenv("GIFTGENIUS_MAX_SECONDS", "0.2")
    server.add(hangs())
    code, lines = doctor()
    assert code == 1 and "did not answer in 0.2 seconds" in lines[-1]


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("GIFTGENIUS_MAX_STEPS", "many")
    code, (line,) = doctor()
    assert code == 1 and line.startswith("FAIL Settings") and "GIFTGENIUS_MAX_STEPS" in line


def test_a_damaged_database_is_named_and_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "damaged.db"
    path.write_text("not a database " * 100)
    monkeypatch.setenv("GIFTGENIUS_DATABASE_URL", f"sqlite:///{path}")
    code, lines = doctor()
    assert code == 1 and lines[-1].startswith("FAIL Database") and "damaged or" in lines[-1]
    assert path.read_text() == "not a database " * 100


def test_the_shops_service_is_searched_and_its_failure_is_named(monkeypatch):
    with FakeCatalog() as shop:
        monkeypatch.setenv("GIFTGENIUS_LIVE_SEARCH", shop.url)
        assert doctor()[0] == 0 and [tool for tool, _ in shop.calls] == ["search_catalog", "lookup_catalog"]
        shop.faults = [(429, {})]
        code, lines = doctor()
    assert code == 1 and lines[3].startswith("FAIL Real shops: Real shops are busy")
