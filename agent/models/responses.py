"""The Responses API, for OpenAI's own models. Stateless: every request carries the whole history."""

from collections.abc import AsyncIterator, Iterator

from agent.models import failures
from agent.models.protocol import Call, Message, OnText, Request
from agent.models.server import (
    FOR_ONE_REQUEST,
    TEMPERATURE,
    Heard,
    Json,
    Quirks,
    Sending,
    ServerModel,
    cache_counts,
    portable,
    replayable,
    scrub,
)

OPTIONAL = ("temperature", "include", "max_output_tokens")
STRICT_KEYWORDS = ("type", "description", "enum")  # strict mode refuses a keyword that it does not know


class ResponsesModel(ServerModel):
    def send(self, request: Request, quirks: Quirks) -> Sending:
        reasons = not self.choice.name.startswith(("gpt-3", "gpt-4"))  # reasoning models refuse a temperature
        body: Json = {
            "input": list(self._items(request, FOR_ONE_REQUEST not in quirks)),
            "tools": [
                tool | {"type": "function", "strict": True, "parameters": strict(tool["parameters"])}
                for tool in request.tools
            ],
            "max_output_tokens": self.max_reply_tokens,
            **({"include": ["reasoning.encrypted_content"]} if reasons else {"temperature": TEMPERATURE}),
        }
        kept = {name: value for name, value in body.items() if value and name not in quirks}
        return self.client.responses.with_streaming_response.create(
            model=self.choice.name, store=False, stream=True, extra_body=kept
        )

    def adapt(self, complaint: str, quirks: Quirks) -> set[str]:
        if "invalid_encrypted_content" in complaint:  # made under another key
            return {FOR_ONE_REQUEST}
        return {name for name in OPTIONAL if f"'{name}'" in complaint}

    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> Heard:
        items: list[Json] = []
        async for event in chunks:
            match event.get("type"):
                case "response.output_text.delta" | "response.refusal.delta":
                    on_text(scrub(event["delta"]))
                case "response.output_item.done":
                    items.append(event["item"])
                case "response.completed":
                    response = event["response"]
                    return Heard(self._message(items or response.get("output") or []), _counts(response))
                case "response.failed":
                    raise self.explain(event["response"].get("error") or "The response failed")
                case "response.incomplete":
                    reason = (event["response"].get("incomplete_details") or {}).get("reason")
                    fault = failures.of_ending(reason) or failures.cut_off()
                    return Heard(counts=_counts(event["response"]), fault=fault)
        return Heard(fault=failures.cut_off())

    def _message(self, items: list[Json]) -> Message:
        parts = [part for item in items if item["type"] == "message" for part in item["content"]]
        calls = [
            Call(id=item["call_id"], name=item["name"], arguments=scrub(item["arguments"]) or "{}")
            for item in items
            if item["type"] == "function_call"
        ]
        text = scrub("".join(part.get("text") or part.get("refusal") or "" for part in parts))
        return Message(
            role="assistant", text=text, calls=tuple(calls), extras={"items": items}, origin=self.label
        )

    def _items(self, request: Request, with_reasoning: bool) -> Iterator[Json]:
        ids: dict[str | None, str] = {}
        for place, message in enumerate(request.messages):
            if message.role == "tool":
                yield {
                    "type": "function_call_output",
                    "call_id": ids[message.call_id],
                    "output": message.text,
                }
            elif message.origin == self.label and "items" in message.extras:
                ids = {call.id: call.id for call in message.calls}
                yield from _replayed(message.extras["items"], with_reasoning)
            else:
                ids = {call.id: portable(call.id, place) for call in message.calls}
                if message.text:
                    yield {"role": message.role, "content": message.text}
                for call in message.calls:
                    named = {"name": call.name, "arguments": replayable(call.arguments)}
                    yield {"type": "function_call", "call_id": ids[call.id]} | named


def strict(schema: Json) -> Json:
    """Strict mode wants closed objects with every property required, so optional becomes nullable."""
    kept = {keyword: schema[keyword] for keyword in STRICT_KEYWORDS if keyword in schema}
    if "items" in schema:
        return kept | {"items": strict(schema["items"])}
    if "properties" not in schema:
        return kept
    properties = {
        name: strict(child) if name in schema.get("required", ()) else _nullable(strict(child))
        for name, child in schema["properties"].items()
    }
    return kept | {"properties": properties, "required": list(properties), "additionalProperties": False}


def _nullable(schema: Json) -> Json:
    choices = {"enum": [*schema["enum"], None]} if "enum" in schema else {}
    return schema | {"type": [schema["type"], "null"]} | choices


def _replayed(items: list[Json], with_reasoning: bool) -> Iterator[Json]:
    """Items go back whole, with `phase` and the encrypted reasoning: with storage off, an id finds nothing."""
    kept = [
        item
        for item in items
        if item["type"] != "reasoning" or (with_reasoning and item.get("encrypted_content"))
    ]
    for item in kept:
        if len(kept) < len(items):  # an item's id ties it to the reasoning that had to be left out
            item = {
                name: value for name, value in item.items() if name != "id" or item["type"] == "reasoning"
            }
        yield item | ({"arguments": replayable(item["arguments"])} if "arguments" in item else {})


def _counts(response: Json) -> Json:
    usage = response.get("usage") or {}
    return {name: usage.get(name) for name in ("input_tokens", "output_tokens")} | cache_counts(
        usage.get("input_tokens_details")
    )
