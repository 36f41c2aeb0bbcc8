"""One conversation's append-only log, and the state folded from it so far."""

import threading
from collections.abc import Callable, Sequence
from functools import reduce

from pydantic import ValidationError
from sqlalchemy.exc import IntegrityError
from sqlmodel import col, insert, select, update

from agent.events import EVENT, VERSION, Event, Summarised
from agent.state import State, fold
from agent.views import telemetry
from data.database import DAMAGED, NEWER, Database
from data.errors import Problem
from data.tables import ConversationRow, EventRow

LOCAL = "local"  # the owner of ordinary conversations, and the one visitor of a personal machine
IMPORTED = "imported"  # the owner of traces from elsewhere, and of their forks
SCRATCH = "scratch"  # the owner of experiments, which the sidebar does not list
INSERT = insert(EventRow)
Action = Callable[[State], Sequence[Event]]


class Overtaken(Exception):
    """Someone else appended first, so what was decided from the old state no longer stands."""


class Log:
    def __init__(
        self,
        database: Database,
        conversation_id: str,
        owner: str = LOCAL,
        visitor: str = LOCAL,
        blank: State | None = None,
    ) -> None:
        self.id = conversation_id
        self.owner = owner
        self.visitor = visitor
        self.events: list[Event] = []
        self.state = self.blank = blank or State()
        self._database = database
        self._lock = threading.RLock()

    def refresh(self) -> State:
        """Fold in whatever other processes have appended."""
        with self._lock, self._database.read() as session:
            newer = select(EventRow).order_by(col(EventRow.sequence))
            newer = newer.where(EventRow.conversation_id == self.id, EventRow.sequence > self.state.sequence)
            rows = enumerate(session.exec(newer), self.state.sequence + 1)
            events = [self._parse(row, sequence) for sequence, row in rows]
            return self._advance(events, reduce(fold, events, self.state))

    def append(self, events: Sequence[Event], after: State) -> State:
        """Commit all the events or none. The primary key lets one writer win each place in the log."""
        state = reduce(fold, events, after)
        rows = [
            {
                "conversation_id": self.id,
                "sequence": sequence,
                "version": VERSION,
                "kind": event.kind,
                "body": event.model_dump_json(exclude_none=True),
            }
            for sequence, event in enumerate(events, after.sequence + 1)
        ]
        # A killed process loses nothing either way. Only these must outlive a power cut too.
        durable = bool(after.consent or state.consent)
        with self._lock:
            try:
                with self._database.write_rows(durable) as connection:
                    connection.execute(INSERT, rows)
                    if any(isinstance(event, Summarised) for event in events):
                        mine = col(ConversationRow.id) == self.id
                        connection.execute(update(ConversationRow).where(mine).values(summary=state.summary))
            except IntegrityError:
                if self.refresh().sequence == after.sequence:
                    raise Problem("This conversation has been deleted.") from None
                raise Overtaken from None
            self._advance(events, state)
            telemetry.committed(self.id, self.events, after)
            return state

    def act(self, action: Action) -> State:
        """Decide from the latest state and append, deciding again if someone else got there first."""
        while True:
            state = self.refresh()
            try:
                return self.append(events, state) if (events := action(state)) else state
            except Overtaken:
                continue

    def state_at(self, sequence: int) -> State:
        return reduce(fold, self.events[:sequence], self.blank)

    def _advance(self, events: Sequence[Event], state: State) -> State:
        self.events += events
        self.state = state
        return state

    def _parse(self, row: EventRow, sequence: int) -> Event:
        if row.version > VERSION:
            raise self._database.problem(NEWER)
        if row.sequence != sequence:  # an event is missing
            raise self._database.problem(DAMAGED)
        try:
            return EVENT.validate_json(row.body)
        except ValidationError:
            raise self._database.problem(DAMAGED) from None
