"""Opens and migrates the database, and turns its failures into plain sentences."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError
from sqlmodel import Session, create_engine, func, select

from data.errors import Problem
from data.settings import Settings

NEWER = "was written by a newer GiftGenius. Upgrade to open it; nothing in it was changed"
DAMAGED = "is damaged or is not a database. Restore a copy, or move it away to start afresh"
CAUSES = {
    sqlite3.SQLITE_READONLY: "is read-only. Make it writable, or set GIFTGENIUS_HOME to another folder",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and is writable",
    sqlite3.SQLITE_FULL: "is full. Free some disk space and try again; what was saved is safe",
    sqlite3.SQLITE_IOERR: "could not be written. Check that the disk is not full, then try again",
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program and try again",
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
}


class Database:
    def __init__(self, settings: Settings) -> None:
        try:
            settings.home.mkdir(parents=True, exist_ok=True)
            self.engine = _engine(settings)
            self._writers = [
                self.engine.execution_options(writes=True, durable=each) for each in (False, True)
            ]
            # SQLite does not wait its turn when two processes switch a new file to WAL.
            with FileLock(settings.home / "migrate.lock"):
                self._migrate()
        except OSError as error:
            raise Problem(
                f"The data folder {settings.home} cannot be written: {error.strerror}. "
                "Set GIFTGENIUS_HOME to another folder."
            ) from None

    @property
    def name(self) -> str:
        return self.engine.url.database or str(self.engine.url)

    @contextmanager
    def read(self) -> Iterator[Session]:
        with self._explained(), Session(self.engine) as session:
            yield session

    @contextmanager
    def write(self, alone: str | None = None, durable: bool = True) -> Iterator[Session]:
        """One transaction. Never hold it across a network call.

        Writers that give the same name for `alone` take turns. On SQLite, all writers do.
        Unless it is durable, SQLite does not wait for the disk, and a power cut may undo it.
        """
        with (
            self._explained(),
            Session(self._writers[durable], expire_on_commit=False) as session,
            session.begin(),
        ):
            if alone and self.engine.dialect.name == "postgresql":
                session.exec(select(func.pg_advisory_xact_lock(func.hashtext(alone))))
            yield session

    @contextmanager
    def write_rows(self, durable: bool = True) -> Iterator[Connection]:
        """One transaction without the ORM, whose session costs as much as the commit itself."""
        with self._explained(), self._writers[durable].begin() as connection:
            yield connection

    def problem(self, cause: str) -> Problem:
        return Problem(f"The database {self.name} {cause}.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise  # a lost race, which the caller settles
        except DBAPIError as error:
            first_line = str(error.orig).partition("\n")[0]
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            raise self.problem(CAUSES.get(code, f"failed: {first_line}")) from None

    def _migrate(self) -> None:
        config = Config()
        folder = Path(__file__).parent / "migrations"
        config.set_main_option("script_location", str(folder).replace("%", "%%"))
        with self.write(alone="migration") as session:
            config.attributes["connection"] = session.connection()
            try:
                command.upgrade(config, "head")
            except CommandError:
                raise self.problem(NEWER) from None


def _engine(settings: Settings) -> Engine:
    try:
        url = URL.create("sqlite", database=str(settings.home / "giftgenius.db"))
        if settings.database_url:
            url = make_url(settings.database_url.get_secret_value())
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return _postgres(url)
        engine = create_engine(url, pool_size=20)
    except (ArgumentError, ImportError, TypeError, ValueError):
        raise Problem(
            "GIFTGENIUS_DATABASE_URL is not valid. It looks like sqlite:///path/to/file.db or postgresql://user@host/name"
        ) from None
    if engine.dialect.name == "sqlite":
        if (url.database or ":memory:").endswith(":memory:") or url.query.get("mode") == "memory":
            raise Problem("GIFTGENIUS_DATABASE_URL must name a file, as in sqlite:///path/to/file.db")
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    return engine


def _postgres(url: URL) -> Engine:
    # A process that freezes in a transaction must not keep others from taking over its conversations.
    options = {"options": "-c idle_in_transaction_session_timeout=15s", "connect_timeout": 10}
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"), pool_pre_ping=True, connect_args=options
        )
    except ImportError:
        raise Problem("PostgreSQL is an extra. Install it with: pip install '.[postgres]'") from None


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    for pragma in ("busy_timeout=10000", "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # Taking the write lock late fails at once when another writer holds it; taking it first waits.
    if (options := connection.get_execution_options()).get("writes"):
        synchronous = "FULL" if options.get("durable") else "NORMAL"
        if connection.info.get("synchronous") != synchronous:
            connection.exec_driver_sql(f"PRAGMA synchronous={synchronous}")
            connection.info["synchronous"] = synchronous
        connection.exec_driver_sql("BEGIN IMMEDIATE")
