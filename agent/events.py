"""Everything that can happen in a conversation. Stored events are never changed.

A new field needs a default, so that old logs still open.
"""

import time
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from agent.config import Config, Limits
from agent.models.protocol import Call, Message, Usage
from data.frozen import Frozen
from tools.checkout.order import Order
from tools.contract import Result
from tools.shopping.brief import Brief

VERSION = 1
StopReason = Literal["steps", "tokens", "cost", "time", "repeat", "gave_up", "model_error", "user"]


class Timed(Frozen):
    at: float = Field(default_factory=time.time)
    seconds: float = 0  # of work that ended then


# What the shopper does


class UserSaid(Timed):
    kind: Literal["user_said"] = "user_said"
    text: str


class Clicked(Timed):
    """A button that stands for a tool call, such as Choose. No model is needed to understand it."""

    kind: Literal["clicked"] = "clicked"
    text: str
    call: Call


class BriefEdited(Timed):
    kind: Literal["brief_edited"] = "brief_edited"
    brief: Brief


class Approved(Timed):
    kind: Literal["approved"] = "approved"
    request_id: str
    key: str  # for idempotency: stored, with the order, before any back end hears of it
    order: Order


class Rejected(Timed):
    kind: Literal["rejected"] = "rejected"
    request_id: str


class Retried(Timed):
    kind: Literal["retried"] = "retried"


class Remembered(Timed):
    """Consent to carry the current recipient over to later conversations."""

    kind: Literal["remembered"] = "remembered"


class Configured(Timed):
    kind: Literal["configured"] = "configured"
    config: Config


class Continued(Timed):
    """Lets a paused run take one step. A learner who plays the model gives its reply here."""

    kind: Literal["continued"] = "continued"
    move: Message | None = None


class Forked(Timed):
    """The events before this one were copied from another conversation."""

    kind: Literal["forked"] = "forked"


# What the agent does


class Stage(Frozen):
    """A model call that a pattern has narrowed: one try, and one call to one of these tools."""

    name: str
    tools: tuple[str, ...] = ()
    words: Literal["hidden", "shown", "end"] = "hidden"  # what becomes of a reply in words


class CodeChose(Timed):
    """A pattern's own move: tool calls or words that no model was asked for."""

    kind: Literal["code_chose"] = "code_chose"
    message: Message


class ModelCalled(Timed):
    kind: Literal["model_called"] = "model_called"
    model: str
    instructions: str  # content hashes: with the state before this event, they rebuild the request
    tools: str
    limits: Limits | None = None
    stage: Stage | None = None


class ModelReplied(Timed):
    kind: Literal["model_replied"] = "model_replied"
    message: Message
    usage: Usage
    correction: str | None = None  # set when the text was held back


class ModelFailed(Timed):
    kind: Literal["model_failed"] = "model_failed"
    problem: str
    retry_in: float | None = None  # None where trying again would not help
    advice: str | None = None
    usage: Usage | None = None


class ToolReturned(Timed):
    kind: Literal["tool_returned"] = "tool_returned"
    call_id: str
    result: Result
    repeated: bool = False


class ApprovalRequested(Timed):
    kind: Literal["approval_requested"] = "approval_requested"
    id: str
    call_id: str
    order: Order


class CheckoutStarted(Timed):
    """From here the back end may have acted, so the only way on is the same key and the same order."""

    kind: Literal["checkout_started"] = "checkout_started"


class Summarised(Timed):
    kind: Literal["summarised"] = "summarised"
    text: str
    replaces: int  # how many of the oldest messages
    written_by: str
    usage: Usage | None = None


class Paused(Timed):
    kind: Literal["paused"] = "paused"


class Stopped(Timed):
    kind: Literal["stopped"] = "stopped"
    reason: StopReason
    text: str


UserEvent = UserSaid | Clicked | BriefEdited | Approved | Rejected | Retried
Event = (
    UserEvent
    | Remembered
    | Configured
    | Continued
    | Forked
    | Paused
    | CodeChose
    | ModelCalled
    | ModelReplied
    | ModelFailed
    | ToolReturned
    | ApprovalRequested
    | CheckoutStarted
    | Summarised
    | Stopped
)
EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="kind")])


def calls_in(event: Event) -> tuple[Call, ...]:
    """The tool calls that an event asks for, whoever chose them."""
    if isinstance(event, Clicked):
        return (event.call,)
    return event.message.calls if isinstance(event, ModelReplied | CodeChose) else ()
