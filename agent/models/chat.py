"""Chat Completions, the API that compatible servers share, each in its own way."""

import re
from collections.abc import AsyncIterator

from agent.models import failures
from agent.models.chat_stream import Accumulator
from agent.models.protocol import Call, OnText, Request
from agent.models.server import TEMPERATURE, Heard, Json, Quirks, Sending, ServerModel, portable, replayable

OPTIONAL = (
    *("temperature", "stream_options", "max_tokens", "max_completion_tokens"),
    *("reasoning_content", "reasoning_details", "extra_content"),
)
# What a server may ask to have added, and how it asks.
DEMANDS = {
    "+reasoning_effort": r"reasoning_effort",
    "+reasoning_content": r"(?i)missing.{0,20}reasoning_content|reasoning_content.{0,40}(missing|must be|required)",
    "+extra_content": r"(?i)missing.{0,20}thought.signature",
    "+assistant": r"role .{0,2}user.{0,2} after role .{0,2}tool",
}
# Calls made by a button or by another model have no reasoning, so a server that insists gets these.
NO_REASONING = {"reasoning_content": " "}
NO_SIGNATURE = {"extra_content": {"google": {"thought_signature": "skip_thought_signature_validator"}}}


class ChatModel(ServerModel):
    _thinks_first = False

    def send(self, request: Request, quirks: Quirks) -> Sending:
        body: Json = {
            "messages": self._messages(request, quirks),
            "tools": [{"type": "function", "function": tool} for tool in request.tools],
            "temperature": TEMPERATURE,
            "stream_options": {"include_usage": True},
            "max_completion_tokens" if "max_tokens" in quirks else "max_tokens": self.max_reply_tokens,
            "reasoning_effort": "none" if "+reasoning_effort" in quirks else None,
        }
        # As `extra_body`, the messages skip the SDK's type-driven copy, which costs more than the rest of a step.
        return self.client.chat.completions.with_streaming_response.create(
            model=self.choice.name, messages=[], stream=True, extra_body=_kept(body, quirks)
        )

    def adapt(self, complaint: str, quirks: Quirks) -> set[str]:
        if demanded := {quirk for quirk, words in DEMANDS.items() if re.search(words, complaint)}:
            return demanded
        if re.search(r"requested \d+ tokens.*in the completion", complaint):
            return {"max_tokens", "max_completion_tokens"}  # vLLM then uses whatever room is left
        if "max_tokens" in complaint and "max_tokens" not in quirks:
            return {"max_tokens"}  # the complaint also names the parameter to use instead
        return {name for name in OPTIONAL if name in complaint}

    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> Heard:
        reply = Accumulator(self._thinks_first)
        async for chunk in chunks:
            if chunk.get("type") == "[DONE]":
                reply.ending = reply.ending or ("stop" if reply.has_whole_calls else None)
                break
            for choice in chunk.get("choices") or []:
                if choice.get("error"):
                    raise self.explain(choice)
            on_text(reply.add(chunk))
        self._thinks_first |= reply.has_unopened_thinking
        return Heard(reply.message(origin=self.label), reply.counts, failures.of_ending(reply.ending))

    def _messages(self, request: Request, quirks: Quirks) -> list[Json]:
        wire: list[Json] = []
        ids: dict[str | None, str] = {}
        for place, message in enumerate(request.messages):
            own = message.origin == self.label
            entry: Json = {"role": message.role, "content": message.text}
            if message.calls:
                ids = {call.id: call.id if own else portable(call.id, place) for call in message.calls}
                entry["tool_calls"] = [_call(call, ids[call.id], own, quirks) for call in message.calls]
            if message.role == "assistant" and "+reasoning_content" in quirks:
                entry |= NO_REASONING
            if message.role == "tool":
                entry["tool_call_id"] = ids[message.call_id]
            if message.role == "user" and "+assistant" in quirks and wire[-1]["role"] == "tool":
                wire.append({"role": "assistant", "content": "Done."})
            if (
                message.role == "user" and wire and wire[-1]["role"] == "user"
            ):  # some templates insist on turns
                entry["content"] = f"{wire.pop()['content']}\n\n{message.text}"
            wire.append(entry | _kept(message.extras if own else {}, quirks))
        return wire


def _call(call: Call, call_id: str, own: bool, quirks: Quirks) -> Json:
    function = {"name": call.name, "arguments": replayable(call.arguments)}
    stand_in = NO_SIGNATURE if "+extra_content" in quirks else {}
    extras = _kept(call.extras, quirks) if own else {}
    return {"id": call_id, "type": "function", "function": function} | (extras or stand_in)


def _kept(fields: Json, quirks: Quirks) -> Json:
    return {name: value for name, value in fields.items() if value and name not in quirks}
