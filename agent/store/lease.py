"""Which process runs a conversation. A lease saves duplicate work; the log alone keeps it correct."""

import os
import secrets
import socket
import time

import psutil
from sqlmodel import col, update

from data.database import Database
from data.tables import ConversationRow

SECONDS = 4.0


class Lease:
    def __init__(self, database: Database, conversation_id: str) -> None:
        self._database = database
        self._id = conversation_id
        self._me = f"{socket.gethostname()} {os.getpid()} {secrets.token_hex(4)}"
        self._until = 0.0

    def hold(self) -> bool:
        """Take or renew the lease, unless a living runner has it."""
        now = time.time()
        if now < self._until - SECONDS / 2:
            return True
        with self._database.write(durable=False) as session:
            if not (row := session.get(ConversationRow, self._id, with_for_update=True)):
                return True  # deleted: the next commit will say so
            if row.runner and row.runner != self._me and row.lease_until > now and not _is_gone(row.runner):
                return False
            row.runner, row.lease_until = self._me, now + SECONDS
        self._until = now + SECONDS
        return True

    def release(self) -> None:
        if self._until:
            mine = (col(ConversationRow.id) == self._id) & (col(ConversationRow.runner) == self._me)
            with self._database.write(durable=False) as session:
                session.exec(update(ConversationRow).where(mine).values(runner=None))


def _is_gone(runner: str) -> bool:
    host, pid, _ = runner.rsplit(" ", 2)
    try:
        return host == socket.gethostname() and psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
