"""Everything that can happen in a conversation. Stored events are never changed.

A new field needs a default, so that old logs still open.
"""

import time
from typing import Annotated, ClassVar, Literal

from pydantic import Field, SerializeAsAny, TypeAdapter

from agent.config import Config, Limits
from agent.models.protocol import Call, Message, Usage
from data.frozen import Frozen
from data.moved import moved_names
from data.tagged import Tagged, by_kind
from tools.contract import Effect, Proposal, Result

VERSION = 2
StopReason = Literal["steps", "tokens", "cost", "time", "repeat", "gave_up", "model_error", "user"]
Proposed = Annotated[SerializeAsAny[Proposal], by_kind(untagged="order")]


class Event(Tagged):
    at: float = Field(default_factory=time.time)
    seconds: float = 0  # of work that ended then


# What a person does


class UserEvent(Event):
    """It begins a run."""


class UserSaid(UserEvent):
    kind: Literal["user_said"] = "user_said"
    text: str


class Clicked(UserEvent):
    """A button that stands for a tool call, such as Choose. No model is needed to understand it."""

    kind: Literal["clicked"] = "clicked"
    text: str
    call: Call


class Edited(UserEvent):
    """A change by hand to an agent's notes. Each agent defines its own kinds."""

    notice: ClassVar[str]  # for the model


class Approved(UserEvent):
    kind: Literal["approved"] = "approved"
    request_id: str
    key: str  # for idempotency: stored, with the order, before any back end hears of it
    order: Proposed


class Rejected(UserEvent):
    kind: Literal["rejected"] = "rejected"
    request_id: str


class Retried(UserEvent):
    kind: Literal["retried"] = "retried"


class Configured(Event):
    kind: Literal["configured"] = "configured"
    config: Config


class Continued(Event):
    """Lets a paused run take one step. A learner who plays the model gives its reply here."""

    kind: Literal["continued"] = "continued"
    move: Message | None = None


class Forked(Event):
    """The events before this one were copied from another conversation."""

    kind: Literal["forked"] = "forked"


# What the agent does


class Stage(Frozen):
    """A model call that a pattern has narrowed: one try, and one call to one of these tools."""

    name: str
    tools: tuple[str, ...] = ()
    words: str = "shown"  # or "end", where a reply in words ends the run


class CodeChose(Event):
    """A pattern's own move: tool calls or words that no model was asked for."""

    kind: Literal["code_chose"] = "code_chose"
    message: Message


class ModelCalled(Event):
    kind: Literal["model_called"] = "model_called"
    model: str
    instructions: str  # content hashes: with the state before this event, they rebuild the request
    tools: str
    limits: Limits | None = None
    stage: Stage | None = None
    facts: str | None = None  # as they were sent
    facts_lead: bool = False


class ModelReplied(Event):
    kind: Literal["model_replied"] = "model_replied"
    message: Message
    usage: Usage
    correction: str | None = None  # set when the text was held back
    question: Effect | None = None  # set when the text asks something
    labels: dict[str, str] | None = None  # of the tools that it calls


class ModelFailed(Event):
    kind: Literal["model_failed"] = "model_failed"
    problem: str
    retry_in: float | None = None  # None where trying again would not help
    advice: str | None = None
    partial: str | None = None  # what had streamed by then
    usage: Usage | None = None


class ToolReturned(Event):
    kind: Literal["tool_returned"] = "tool_returned"
    call_id: str
    result: Result
    repeated: bool = False


class ApprovalRequested(Event):
    kind: Literal["approval_requested"] = "approval_requested"
    id: str
    call_id: str
    order: Proposed


class CheckoutStarted(Event):
    """From here the back end may have acted, so the only way on is the same key and the same order."""

    kind: Literal["checkout_started"] = "checkout_started"


class Summarised(Event):
    kind: Literal["summarised"] = "summarised"
    text: str
    replaces: int  # how many of the oldest messages
    written_by: str
    usage: Usage | None = None


class Paused(Event):
    kind: Literal["paused"] = "paused"


class Stopped(Event):
    kind: Literal["stopped"] = "stopped"
    reason: StopReason
    text: str


EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[SerializeAsAny[Event], by_kind()])
Move = CodeChose | Stage | Stopped  # what a pattern can choose


def calls_in(event: Event) -> tuple[Call, ...]:
    """The tool calls that an event asks for, whoever chose them."""
    if isinstance(event, Clicked):
        return (event.call,)
    return event.message.calls if isinstance(event, ModelReplied | CodeChose) else ()


__getattr__ = moved_names(__name__)
