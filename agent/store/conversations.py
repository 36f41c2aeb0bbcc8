"""The conversations in the database, and the prompts that they share."""

import secrets
import textwrap
import threading
import time
from contextlib import suppress
from functools import lru_cache
from weakref import WeakValueDictionary

from sqlalchemy.exc import IntegrityError
from sqlmodel import col, delete, select

from agent.state import State
from agent.store.log import LOCAL, SCRATCH, Log
from data.database import Database
from data.errors import Problem
from data.tables import ConversationRow, TextRow
from data.text import content_hash

MAX_TITLE = 60


class Conversations:
    def __init__(self, database: Database, blank: State | None = None) -> None:
        self.blank = blank or State()
        self._database = database
        self._logs: WeakValueDictionary[tuple[str, float], Log] = WeakValueDictionary()
        self._recent = lru_cache(maxsize=200)(lambda log: log)  # keeps recent folds in memory
        self._stored_texts: set[str] = set()
        self._lock = threading.Lock()
        self.text = lru_cache(maxsize=200)(self._text)

    def create(
        self,
        title: str,
        name: str | None = None,
        owner: str = LOCAL,
        parent_id: str | None = None,
        visitor: str = LOCAL,
    ) -> Log:
        """A new conversation, under an unguessable id unless it is given a name."""
        name = name or secrets.token_hex(16)
        row = ConversationRow(
            id=name,
            owner=owner,
            visitor=visitor,
            parent_id=parent_id,
            title=shorten(title, MAX_TITLE),
            created_at=time.time(),
        )
        # Another process may have the name.
        with suppress(IntegrityError), self._database.write(durable=False) as session:
            session.add(row)
        return self._log(self.row(name) or row)

    def open(self, conversation_id: str, owner: str = LOCAL) -> Log | None:
        row = self.row(conversation_id)
        return self._log(row) if row and row.owner == owner else None

    def row(self, conversation_id: str) -> ConversationRow | None:
        with self._database.read() as session:
            return session.get(ConversationRow, conversation_id)

    def newest(self, owner: str = LOCAL, limit: int = 30, visitor: str = LOCAL) -> list[ConversationRow]:
        query = select(ConversationRow).where(
            ConversationRow.owner == owner, ConversationRow.visitor == visitor
        )
        with self._database.read() as session:
            return list(session.exec(query.order_by(col(ConversationRow.created_at).desc()).limit(limit)))

    def rename(self, conversation_id: str, title: str) -> None:
        if not title.strip():
            raise Problem("A conversation needs a name.")
        with self._database.write() as session:
            if row := session.get(ConversationRow, conversation_id):
                row.title = shorten(title, MAX_TITLE)

    def delete(self, conversation_id: str) -> None:
        """With the experiments made on it, which hold a copy and are listed nowhere."""
        doomed = [conversation_id]
        with self._database.write() as session:
            while doomed:
                session.exec(delete(ConversationRow).where(col(ConversationRow.id).in_(doomed)))
                copies = select(ConversationRow.id).where(col(ConversationRow.parent_id).in_(doomed))
                doomed = list(session.exec(copies.where(ConversationRow.owner == SCRATCH)))

    def store_text(self, text: str) -> str:
        digest = content_hash(text)
        if digest not in self._stored_texts:
            with suppress(IntegrityError), self._database.write() as session:
                session.merge(TextRow(hash=digest, text=text))
            self._stored_texts.add(digest)
        return digest

    def _text(self, digest: str) -> str:
        with self._database.read() as session:
            return session.get_one(TextRow, digest).text

    def _log(self, row: ConversationRow) -> Log:
        # Any process may delete a conversation and reuse its name, so the name alone is no key.
        with self._lock:
            log = self._logs.setdefault(
                (row.id, row.created_at), Log(self._database, row.id, row.owner, row.visitor, self.blank)
            )
        self._recent(log)
        log.refresh()
        return log


def shorten(text: str, width: int) -> str:
    """Cut between words or, in a script that has no spaces, anywhere."""
    short = textwrap.shorten(text, width, placeholder="…")
    return text[:width] if short == "…" else short
