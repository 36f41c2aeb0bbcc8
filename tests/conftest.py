import gc
import os
import secrets
from urllib.parse import urlsplit

import psycopg
import pytest

from agent.service import GiftGenius
from data.settings import Settings
from tests.shopper import Shopper
from tests.shortcuts import first_launch, shortcuts  # noqa: F401

# Each app loads the catalog, and collecting that often would take a third of the suite's time.
gc.set_threshold(200_000, 20, 100)


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's key, .env file or data. Processes that a test starts inherit this."""
    for name in list(os.environ):
        if name.startswith(("GIFTGENIUS_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIFTGENIUS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIFTGENIUS_EMBEDDING_MODEL", "none")
    monkeypatch.setenv("GIFTGENIUS_LIVE_SEARCH", "off")  # or the doctor would try the real service


@pytest.fixture(autouse=True)
def postgres(isolated, monkeypatch, request):
    """With TEST_POSTGRES_URL set, each test gets a database of its own on that server."""
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        yield
        return
    if request.node.get_closest_marker("sqlite"):
        pytest.skip("About SQLite itself")
    name = f"test_{secrets.token_hex(8)}"
    monkeypatch.setenv("GIFTGENIUS_DATABASE_URL", urlsplit(server)._replace(path=f"/{name}").geturl())
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def make_app():
    def make(model=None, **settings):
        return GiftGenius(Settings(**settings), model)

    return make


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def shopper(app):
    return Shopper(app)
