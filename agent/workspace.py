"""Everything that the loop works with, for one conversation."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from agent import patterns
from agent.config import Limits
from agent.events import Event, ModelCalled
from agent.models.protocol import Model, Request
from agent.prompts import INSTRUCTIONS, build_request
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import Log
from data.catalog.store import Catalog
from tools.checkout import Checkout
from tools.contract import Context
from tools.shopping.grounding import correction, safe_so_far
from tools.shopping.people import People
from tools.toolbox import Toolbox


@dataclass
class Workspace:
    log: Log
    state: State  # as of the loop's last commit; the log is ahead if someone else has acted
    model: Model
    limits: Limits
    tools: Toolbox
    catalog: Catalog
    checkout: Checkout
    conversations: Conversations
    people: People | None = None
    streamed: str = ""  # deltas are not logged: the whole reply is

    @property
    def context(self) -> Context:
        shopping, by_model = self.state.shopping, self.state.caller == "model"
        return Context(
            self.log.id, shopping, self.catalog, self.checkout, date.today(), self.people, by_model
        )

    @property
    def seconds_left(self) -> float:
        return self.limits.seconds - self.state.run.seconds

    def commit(self, events: Sequence[Event]) -> None:
        self.streamed = ""
        self.state = self.log.append(events, after=self.state)

    def begin_step(self) -> Request:
        """Log the call before making it, so that one cut short by a crash still counts."""
        instructions = self.state.config.instructions or INSTRUCTIONS
        stage = patterns.stage(self.state)
        tools = self.tools.schemas(self.state.shopping, stage.tools if stage else None)
        store = self.conversations.store_text
        self.commit(
            [
                ModelCalled(
                    model=self.model.label,
                    instructions=store(instructions),
                    tools=store(json.dumps(tools)),
                    limits=self.limits,
                    stage=stage,
                )
            ]
        )
        return build_request(self.state, instructions, tools)

    def on_text(self, delta: str) -> None:
        self.streamed += delta

    def visible_text(self) -> str:
        stage = self.state.run.stage
        return "" if stage and stage.words == "hidden" else safe_so_far(self.streamed, self.state.shopping)

    def check_text(self, text: str) -> str | None:
        return correction(text, self.state.shopping)
