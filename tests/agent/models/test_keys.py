"""A key goes only to the address it was given for, and is never stored. Every address is a fake server."""

import pytest

from agent import actions
from agent.config import ModelChoice
from data.errors import Problem
from tests.fake_server import FakeServer, calls, delta, finish, raw, says, status
from tests.shopper import REQUEST, Shopper

KEY = "fake-SECRET-0123456789"
ECHOES = {
    "a refusal": status(401, f"Incorrect API key provided: {KEY}"),
    "an error that is quoted": status(400, f"Bad header: Bearer {KEY}"),
    "an error that is shortened": status(400, f"{'word ' * 37}{KEY}"),
    "an error in a stream": raw({"error": {"code": 400, "message": KEY}}),
    "text, in pieces": raw(delta(content=KEY[:8]), delta(content=KEY[8:]), finish("stop")),
    "reasoning": raw(delta(content="Hello", reasoning_details=[{"text": KEY}]), finish("stop")),
    "a call": calls((KEY, {"query": KEY})),
}


@pytest.fixture
def server():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server


@pytest.fixture
def other():
    with FakeServer(otherwise=says("All done.")) as server:
        yield server


def use(shopper, server):
    shopper.do(actions.configure(model=ModelChoice(name="other", address=server.url)))
    shopper.say(REQUEST)
    return server.requests[-1].headers


def stored(app):
    return b"".join(path.read_bytes() for path in app.settings.home.rglob("*") if path.is_file())


@pytest.mark.parametrize("is_openai", [True, False])
def test_the_environments_key_goes_only_to_its_address(is_openai, server, other, make_app, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    if is_openai:
        server.pose_as_openai(monkeypatch)
    else:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    shopper = Shopper(make_app())
    shopper.say(REQUEST)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(use(shopper, other))


def test_the_sdks_own_settings_reach_no_other_address(server, other, shopper, monkeypatch):
    server.pose_as_openai(monkeypatch)
    for name in ("OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, f"SECRET-{name}")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer SECRET\nX-Api-Key: SECRET")
    assert "SECRET" not in str(use(shopper, other))
    shopper.app.models.give_key(server.url, KEY)
    headers = use(shopper, server)
    assert (headers["Authorization"], headers["OpenAI-Project"]) == (
        f"Bearer {KEY}",
        "SECRET-OPENAI_PROJECT_ID",
    )


def test_a_typed_key_works_at_once_for_its_address_and_is_gone_after_a_restart(
    server, other, shopper, make_app
):
    assert KEY not in str(use(shopper, server))
    shopper.app.models.give_key(f"{server.url}/", f" {KEY}\n")
    shopper.app.models.give_key(server.url, " ")
    assert use(shopper, server)["Authorization"] == f"Bearer {KEY}"
    assert KEY not in str(use(shopper, other))
    assert b"SECRET" not in stored(shopper.app)
    assert not make_app().models.has_key(server.url)


def test_a_malformed_key_is_refused_without_being_repeated(server, app):
    with pytest.raises(Problem, match="one line") as refusal:
        app.models.give_key(server.url, f"{KEY}\nmore")
    assert KEY not in str(refusal.value) and not app.models.has_key(server.url)


@pytest.mark.parametrize("code", [302, 307, 308])
def test_a_redirect_is_not_followed(code, server, other):
    server.add(status(code, headers={"Location": f"{other.url}/chat/completions"}))
    assert "redirects" in Shopper(server.app(openai_api_key=KEY)).say(REQUEST).run.stop.text
    assert not other.requests


def test_a_local_server_is_not_reached_through_a_proxy(server, other, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
    Shopper(server.app(openai_api_key=KEY)).say(REQUEST)
    assert server.requests and not other.requests


@pytest.mark.parametrize("echo", ECHOES)
def test_a_key_that_the_server_echoes_is_not_stored(echo, server):
    server.add(ECHOES[echo])
    shopper = Shopper(server.app(openai_api_key=KEY))
    shopper.say(REQUEST)
    everything = stored(shopper.app)
    assert REQUEST.encode() in everything and b"SECRET" not in everything


def test_a_placeholder_key_does_not_censor_replies(server):
    server.add(says("Ask me anything."))
    shopper = Shopper(server.app(openai_api_key="anything"))
    shopper.say(REQUEST)
    assert shopper.turn.text == "Ask me anything."
