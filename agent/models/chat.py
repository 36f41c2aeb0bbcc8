"""Chat Completions, the API that compatible servers share, each in its own way."""

import re
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from typing import Any

import openai

from agent.models import failures
from agent.models.chat_stream import Accumulator
from agent.models.protocol import Message, OnText, Request
from agent.models.server import TEMPERATURE, Json, ServerModel, replayable
from data.text import content_hash


class ChatModel(ServerModel):
    optional = (
        *("temperature", "stream_options", "max_tokens", "max_completion_tokens"),
        *("reasoning_content", "reasoning_details", "extra_content"),
    )
    reasoning_off = False

    def send(self, request: Request) -> AbstractAsyncContextManager[openai.AsyncAPIResponse[Any]]:
        body: Json = {
            "messages": self._messages(request),
            "tools": [{"type": "function", "function": tool} for tool in request.tools],
            "temperature": TEMPERATURE,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if "max_tokens" in self.omitted else "max_tokens": self.max_reply_tokens,
            "reasoning_effort": "none" if self.reasoning_off else None,
        }
        # As `extra_body`, the messages skip the SDK's type-driven copy, which costs more than the rest of a step.
        return self.client.chat.completions.with_streaming_response.create(
            model=self.choice.name, messages=[], stream=True, extra_body=self._kept(body)
        )

    def adapt(self, complaint: str) -> bool:
        if "reasoning_effort" in complaint and not self.reasoning_off:
            self.reasoning_off = True  # some models take tools here only with reasoning switched off
            return True
        if "max_tokens" in complaint and "max_tokens" not in self.omitted:
            complaint = "max_tokens"  # it also names the parameter to use instead
        return super().adapt(complaint)

    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> tuple[Message, Json | None]:
        reply = Accumulator()
        async for chunk in chunks:
            for choice in chunk.get("choices") or []:
                if choice.get("error"):
                    raise self.explain(choice["error"])
            on_text(reply.add(chunk))
        match reply.ending:
            case None | "error":
                raise failures.cut_off()
            case "length" | "model_length":
                raise failures.too_long()
            case "content_filter":
                raise failures.filtered()
        return reply.message(origin=self.label), reply.counts

    def _messages(self, request: Request) -> list[Json]:
        wire: list[Json] = []
        ids: dict[str | None, str] = {}
        for message in request.messages:
            own = message.origin == self.label
            entry: Json = {"role": message.role, "content": message.text} | self._kept(
                message.extras if own else {}
            )
            if message.calls:
                ids = {call.id: call.id if own else _portable(call.id, len(wire)) for call in message.calls}
                entry["tool_calls"] = [
                    {
                        "id": ids[call.id],
                        "type": "function",
                        "function": {"name": call.name, "arguments": replayable(call.arguments)},
                    }
                    | self._kept(call.extras if own else {})
                    for call in message.calls
                ]
            if message.role == "tool":
                entry["tool_call_id"] = ids[message.call_id]
            wire.append(entry)
        return wire

    def _kept(self, fields: Json) -> Json:
        return {name: value for name, value in fields.items() if value and name not in self.omitted}


def _portable(call_id: str, place: int) -> str:
    """Another model's call id, in the one form that every server accepts."""
    return call_id if re.fullmatch("[A-Za-z0-9]{9}", call_id) else content_hash(f"{place}{call_id}")[:9]
