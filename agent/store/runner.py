"""Runs loops in the background, one at a time per conversation, and interrupts them when a person acts."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from agent import loop
from agent.store.lease import Lease
from agent.store.log import Log, Overtaken
from agent.views import telemetry
from agent.workspace import Workspace
from data.database import Database

POLL_SECONDS = 0.1


class Runner:
    def __init__(self, database: Database, workspace_for: Callable[[Log], Workspace]) -> None:
        self._database = database
        self._workspace_for = workspace_for
        self._jobs: dict[str, Future[None]] = {}
        self._workspaces: dict[str, Workspace] = {}
        self._lock = threading.Lock()
        telemetry.connect()  # now, so that no run waits for the library to load
        self.events = asyncio.new_event_loop()
        threading.Thread(target=self.events.run_forever, daemon=True, name="giftgenius-runner").start()

    def wake(self, log: Log) -> Future[None] | None:
        """See that any unfinished work is under way. If the last attempt failed, raise why, once."""
        with self._lock:
            job = self._jobs.get(log.id)
            if job and job.done():
                self._jobs.pop(log.id).result()
            if log.id not in self._jobs and log.state.has_work:
                self._jobs[log.id] = asyncio.run_coroutine_threadsafe(self._work(log), self.events)
            return self._jobs.get(log.id)

    def finish(self, log: Log) -> None:
        while job := self.wake(log):
            job.exception()

    def streaming_text(self, log: Log) -> str:
        workspace = self._workspaces.get(log.id)
        return workspace.visible_text() if workspace else ""

    async def _work(self, log: Log) -> None:
        while True:
            await self._work_under_lease(log)
            with self._lock:  # someone who acted while this job was winding up is counting on it
                if not log.state.has_work:
                    del self._jobs[log.id]
                    return

    async def _work_under_lease(self, log: Log) -> None:
        lease = Lease(self._database, log.id)
        try:
            while log.refresh().has_work:
                if lease.hold():
                    await self._run_until_interrupted(log, lease)
                else:
                    await asyncio.sleep(POLL_SECONDS)
        finally:
            self._workspaces.pop(log.id, None)
            lease.release()

    async def _run_until_interrupted(self, log: Log, lease: Lease) -> None:
        workspace = self._workspaces[log.id] = self._workspace_for(log)
        task = asyncio.create_task(loop.run(workspace))
        try:
            while True:
                await asyncio.wait([task], timeout=POLL_SECONDS)
                if task.done() or log.refresh().sequence != workspace.state.sequence or not lease.hold():
                    break
        finally:
            task.cancel()
            with suppress(asyncio.CancelledError, Overtaken):
                await task
