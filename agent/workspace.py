"""Everything that the loop works with, for one conversation."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from agent.config import Limits
from agent.domain import Domain
from agent.events import Event, ModelCalled, ModelFailed, ModelReplied, Stage
from agent.models.protocol import Message, Model, Request, Usage
from agent.prompts import build_request, facts_today
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import Log
from tools.toolbox import Toolbox


@dataclass
class Workspace:
    log: Log
    state: State  # as of the loop's last commit; the log is ahead if someone else has acted
    domain: Domain
    model: Model
    limits: Limits
    tools: Toolbox
    conversations: Conversations
    context_for: Callable[[Log, State], Any]
    streamed: str = ""  # deltas are not logged: the whole reply is
    in_flight: Request | None = None

    @property
    def context(self) -> Any:
        return self.context_for(self.log, self.state)

    @property
    def seconds_left(self) -> float:
        return self.limits.seconds - self.state.run.seconds

    def commit(self, events: Sequence[Event]) -> None:
        self.streamed, self.in_flight = "", None
        self.state = self.log.append(events, after=self.state)

    def next_request(self) -> tuple[Request, ModelCalled]:
        """With the event from which it can be rebuilt."""
        state, domain, store = self.state, self.domain, self.conversations.store_text
        stage = move if isinstance(move := domain.move(state), Stage) else None
        tools = self.tools.schemas(state.notes, stage.tools if stage else None)
        instructions, facts = (
            state.config.instructions or domain.instructions,
            facts_today(domain.facts(state)),
        )
        called = ModelCalled(
            model=self.model.label,
            instructions=store(instructions),
            tools=store(json.dumps(tools)),
            limits=self.limits,
            stage=stage,
            facts=facts,
            facts_lead=domain.facts_lead,
        )
        return build_request(state, instructions, tools, facts, domain.facts_lead), called

    def begin_step(self) -> Request:
        """Log the call before making it, so that one cut short by a crash still counts."""
        request, called = self.next_request()
        self.commit([called])
        self.in_flight = request
        return request

    def on_text(self, delta: str) -> None:
        self.streamed += delta.encode(errors="ignore").decode()  # half of a surrogate pair cannot be stored

    def visible_text(self) -> str:
        return self.domain.visible(self.streamed, self.state)

    def review(self, replied: ModelReplied) -> ModelReplied:
        known = self.tools.everything
        labels = {call.name: known[call.name].doing for call in replied.message.calls if call.name in known}
        return self.domain.review(replied.model_copy(update={"labels": labels or None}), self.state)

    def unfinished_reply(self) -> list[Event]:
        """A model call that ran out of time was still paid for, and may have said something."""
        if not self.in_flight:
            return []
        usage = Usage.estimate(self.in_flight, Message(role="assistant", text=self.streamed))
        seconds = time.time() - self.log.events[self.state.sequence - 1].at
        problem = "The time ran out before the reply was whole."
        return [ModelFailed(problem=problem, partial=self.streamed or None, usage=usage, seconds=seconds)]
