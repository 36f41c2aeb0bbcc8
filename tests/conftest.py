import os

import pytest

from agent.service import GiftGenius
from data.settings import Settings
from tests.shopper import Shopper


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's key, .env file or data. Processes that a test starts inherit this."""
    for name in list(os.environ):
        if name.startswith(("GIFTGENIUS_", "OPENAI_")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GIFTGENIUS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("GIFTGENIUS_EMBEDDING_MODEL", "none")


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
