import os
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event
from sqlmodel import SQLModel

from agent import actions
from agent.service import GiftGenius
from data.database import Database
from data.errors import Problem
from data.settings import Settings
from tests import processes
from tests.promises import assert_one_result_per_call, reread
from tests.shopper import REQUEST

pytestmark = pytest.mark.from_scratch


def sql(app, statement):
    with app.database.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as database:
        result = database.exec_driver_sql(statement)
        return result.all() if result.returns_rows else []


def test_the_migrations_make_the_tables():
    with Database(Settings()).engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_several_processes_can_create_it_at_once():
    """On PostgreSQL they share no folder, as on several machines."""
    starting = [
        processes.context.Process(
            target=GiftGenius, args=[Settings(home=f"home{n * ('GIFTGENIUS_DATABASE_URL' in os.environ)}")]
        )
        for n in range(4)
    ]
    for process in starting:
        process.start()
    assert [processes.exit_code(process) for process in starting] == [0] * 4


@pytest.mark.parametrize(
    ("url", "why"),
    [
        ("gifts.db", "GIFTGENIUS_DATABASE_URL"),
        ("nonsense://me:secret@localhost/gifts", "GIFTGENIUS_DATABASE_URL"),
        ("sqlite://", "must name a file"),
        ("sqlite:///:memory:", "must name a file"),
        ("sqlite:///no/such/folder/gifts.db", "cannot be opened"),
    ],
)
def test_a_bad_url(url, why):
    with pytest.raises(Problem, match=why) as problem:
        Database(Settings(database_url=url))
    assert "secret" not in str(problem.value)


def test_a_data_folder_that_is_a_file():
    Path("taken").touch()
    with pytest.raises(Problem, match="GIFTGENIUS_HOME"):
        Database(Settings(home="taken"))


@pytest.mark.sqlite
def test_read_only(app, shopper, make_app):
    before = shopper.say(REQUEST)
    with pytest.raises(Problem, match="read-only"):
        locked = make_app(database_url=f"sqlite:///file:{app.database.name}?mode=ro&uri=true")
        locked.play(locked.conversations.open(shopper.log.id), actions.say("the first one"))
    assert reread(app, shopper.log).state == before


@pytest.mark.sqlite
@pytest.mark.parametrize("spare_pages", [0, 2, 5])
def test_full_and_then_freed(app, shopper, spare_pages):
    sql(app, "VACUUM")
    [(pages,)] = sql(app, "PRAGMA page_count")

    def cap(connection, _):
        connection.execute(f"PRAGMA max_page_count={pages + spare_pages}")

    event.listen(app.database.engine, "connect", cap)
    app.database.engine.dispose()
    with pytest.raises(Problem, match="is full"):
        shopper.say(*[REQUEST] * 20)
    assert reread(app, shopper.log).events == shopper.log.events  # nothing was shown that was not saved

    event.remove(app.database.engine, "connect", cap)
    app.database.engine.dispose()
    app.runner.finish(shopper.log)
    assert shopper.say(REQUEST, "the first one").pending
    assert_one_result_per_call(shopper.log)


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"not a database" * 100,
        lambda whole: whole[:8192],
        lambda whole: whole[:100] + bytes(len(whole)),
    ],
    ids=["another kind of file", "cut short", "zeroed"],
)
@pytest.mark.sqlite
def test_a_corrupt_file_is_left_as_it_is(app, make_app, damage):
    sql(app, "VACUUM INTO 'copy.db'")
    copy = Path("copy.db")
    copy.write_bytes(damaged := damage(copy.read_bytes()))
    with pytest.raises(Problem, match="damaged"):
        make_app(database_url="sqlite:///copy.db")
    assert copy.read_bytes() == damaged


@pytest.mark.parametrize(
    ("statement", "why"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "newer"),
        ("UPDATE event SET version = 99 WHERE sequence = 2", "newer"),
        ("UPDATE event SET body = '{' WHERE sequence = 2", "damaged"),
        ("DELETE FROM event WHERE sequence = 3", "damaged"),
    ],
)
def test_newer_or_damaged_rows_are_left_as_they_are(app, shopper, make_app, statement, why):
    shopper.say(REQUEST)
    sql(app, statement)
    before = sql(app, "SELECT * FROM event, alembic_version")
    with pytest.raises(Problem, match=why):
        make_app().conversations.open(shopper.log.id)
    assert sql(app, "SELECT * FROM event, alembic_version") == before
