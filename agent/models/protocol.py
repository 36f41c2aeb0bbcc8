"""Messages and tool schemas in; deltas, calls and usage out."""

import secrets
import string
from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal, Protocol

from data.frozen import Frozen

OnText = Callable[[str], None]
CHARACTERS_PER_TOKEN = 4


class Call(Frozen):
    id: str
    name: str
    arguments: str  # JSON exactly as the model wrote it, valid or not
    extras: dict[str, Any] = {}


class Message(Frozen):
    role: Literal["system", "user", "assistant", "tool"]
    text: str = ""
    calls: tuple[Call, ...] = ()
    call_id: str | None = None
    extras: dict[str, Any] = {}  # such as reasoning, which only `origin` can read and may insist on
    origin: str | None = None


class Request(Frozen):
    messages: tuple[Message, ...]
    tools: tuple[dict[str, Any], ...] = ()

    def estimated_tokens(self) -> int:
        return tokens_in(self.messages) + len(str(self.tools)) // CHARACTERS_PER_TOKEN


class Usage(Frozen):
    input_tokens: int = 0
    output_tokens: int = 0
    estimated: bool = False
    cost_usd: Decimal | None = None  # None is unknown, not free
    overflowed: bool = False  # the server seems to have dropped part of the prompt

    @classmethod
    def estimate(cls, request: Request, reply: Message, cost_usd: Decimal | None = None) -> "Usage":
        output = _length(reply) // CHARACTERS_PER_TOKEN + 1
        return cls(
            input_tokens=request.estimated_tokens(), output_tokens=output, estimated=True, cost_usd=cost_usd
        )

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


class Reply(Frozen):
    message: Message
    usage: Usage


class ModelError(Exception):
    """A step with no usable reply. The message is one plain sentence, with the fix."""

    def __init__(
        self, message: str, *, retry: bool = False, wait: float | None = None, advice: str | None = None
    ) -> None:
        super().__init__(message)
        self.retry = retry or advice is not None
        self.wait = wait  # as long as the server asked for
        self.advice = advice  # for the model, where the mistake was its own
        self.usage: Usage | None = None


class Model(Protocol):
    label: str
    is_llm: bool

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        """A whole reply, or ModelError."""


def new_call_id() -> str:
    """Nine letters and digits: the one form that every server accepts."""
    return "".join(secrets.choice(string.ascii_letters + string.digits) for _ in range(9))


def tokens_in(messages: tuple[Message, ...]) -> int:
    """An estimate."""
    return sum(map(_length, messages)) // CHARACTERS_PER_TOKEN


def _length(message: Message) -> int:
    return len(message.text) + sum(len(call.name) + len(call.arguments) for call in message.calls)
