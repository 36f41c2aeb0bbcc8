"""Most tests make an app. These spare each from migrating a database, and indexing the same sample, again."""

import copy
import shutil
from pathlib import Path

import pytest

from data.catalog import store
from data.catalog.embeddings import KEYWORDS_ONLY, Embedder
from data.database import Database
from data.settings import Settings


@pytest.fixture(scope="session")
def first_launch(tmp_path_factory):
    """The database and the index that a first launch makes."""
    home = tmp_path_factory.mktemp("first-launch")
    database = Database(Settings.model_construct(home=home))
    index = store.Catalog(database, Embedder(KEYWORDS_ONLY, home)).index()
    index.settled.wait()
    database.engine.dispose()
    return home / "giftgenius.db", index


@pytest.fixture(autouse=True)
def shortcuts(request, monkeypatch, first_launch):
    if request.node.get_closest_marker("from_scratch"):
        return
    file, index = first_launch
    migrate, build = Database._migrate, store.Index

    def copy_or_migrate(database):
        if database.engine.dialect.name == "sqlite" and not Path(database.name).exists():
            shutil.copy(file, database.name)
        else:
            migrate(database)

    def copy_or_build(products, embedder):
        if embedder.name != KEYWORDS_ONLY or products != index.products:
            return build(products, embedder)
        own = copy.copy(index)
        own.products, own._minor = products, index._minor.copy()  # what a price change writes to
        return own

    monkeypatch.setattr(Database, "_migrate", copy_or_migrate)
    monkeypatch.setattr(store, "Index", copy_or_build)
