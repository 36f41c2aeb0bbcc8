"""The Responses API, for OpenAI's own models. Stateless: every request carries the whole history."""

import json
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager
from typing import Any

import openai

from agent.models import failures
from agent.models.protocol import Call, Message, OnText, Request
from agent.models.server import TEMPERATURE, Json, ServerModel, replayable, scrub


class ResponsesModel(ServerModel):
    optional = ("temperature", "include")

    def send(self, request: Request) -> AbstractAsyncContextManager[openai.AsyncAPIResponse[Any]]:
        reasons = not self.choice.name.startswith(("gpt-3", "gpt-4"))  # reasoning models refuse a temperature
        body: Json = {
            "input": [item for message in request.messages for item in self._items(message)],
            "tools": [
                tool | {"type": "function", "strict": True, "parameters": strict(tool["parameters"])}
                for tool in request.tools
            ],
            "max_output_tokens": self.max_reply_tokens,
            **({"include": ["reasoning.encrypted_content"]} if reasons else {"temperature": TEMPERATURE}),
        }
        kept = {name: value for name, value in body.items() if value and name not in self.omitted}
        return self.client.responses.with_streaming_response.create(
            model=self.choice.name, store=False, stream=True, extra_body=kept
        )

    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> tuple[Message, Json | None]:
        items: list[Json] = []
        completed: Json | None = None
        async for event in chunks:
            match event.get("type"):
                case "response.output_text.delta" | "response.refusal.delta":
                    on_text(scrub(event["delta"]))
                case "response.output_item.done":
                    items.append(event["item"])
                case "response.completed":
                    completed = event["response"]
                case "response.failed":
                    raise self.explain(event["response"].get("error") or "The response failed")
                case "response.incomplete":
                    reason = (event["response"].get("incomplete_details") or {}).get("reason")
                    raise failures.filtered() if reason == "content_filter" else failures.too_long()
        if completed is None:
            raise failures.cut_off()
        usage = completed.get("usage") or {}
        counts = {name: usage.get(name) for name in ("input_tokens", "output_tokens")}
        counts["cached_tokens"] = (usage.get("input_tokens_details") or {}).get("cached_tokens")
        return self._message(items or completed.get("output") or []), counts

    def _message(self, items: list[Json]) -> Message:
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        calls = [
            Call(id=item["call_id"], name=item["name"], arguments=scrub(item["arguments"]) or "{}")
            for item in items
            if item["type"] == "function_call"
        ]
        text = scrub("".join(part.get("text") or part.get("refusal") or "" for part in parts))
        extras = {"items": json.loads(scrub(json.dumps(items, ensure_ascii=False)))}
        return Message(role="assistant", text=text, calls=tuple(calls), extras=extras, origin=self.label)

    def _items(self, message: Message) -> Iterator[Json]:
        if message.role == "tool":
            yield {"type": "function_call_output", "call_id": message.call_id, "output": message.text}
        elif message.origin == self.label and "items" in message.extras:
            # Whole, with `phase` and the encrypted reasoning: with storage off, an id alone finds nothing.
            for item in message.extras["items"]:
                if item["type"] != "reasoning" or item.get("encrypted_content"):
                    yield item | ({"arguments": replayable(item["arguments"])} if "arguments" in item else {})
        else:
            if message.text:
                yield {"role": message.role, "content": message.text}
            for call in message.calls:
                arguments = replayable(call.arguments)
                yield {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": arguments}


def strict(schema: Json) -> Json:
    """Strict mode wants closed objects with every property required, so optional becomes nullable."""
    if "items" in schema:
        return schema | {"items": strict(schema["items"])}
    if "properties" not in schema:
        return schema
    properties = {
        name: strict(child)
        | ({} if name in schema.get("required", ()) else {"type": [child["type"], "null"]})
        for name, child in schema["properties"].items()
    }
    return schema | {"properties": properties, "required": list(properties), "additionalProperties": False}
