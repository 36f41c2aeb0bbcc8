"""A run as a tree of spans, named as OpenTelemetry's GenAI conventions ask. It is a view of the log."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from agent import events as e
from agent.models.protocol import Call, Message, Usage
from agent.state import State

PROVIDERS = {
    "OpenAI": "openai",
    "openai.azure.com": "azure.ai.openai",
    "ai.azure.com": "azure.ai.inference",
    "anthropic.com": "anthropic",
    "generativelanguage.googleapis.com": "gcp.gemini",
    "groq.com": "groq",
    "mistral.ai": "mistral_ai",
    "deepseek.com": "deepseek",
    "x.ai": "x_ai",
    "perplexity.ai": "perplexity",
    "cohere.ai": "cohere",
}
AGENT = "GiftGenius"
Attributes = dict[str, str | int | float | bool | None]  # None is left out


@dataclass(frozen=True)
class Span:
    operation: str
    subject: str
    start: float
    end: float
    attributes: Attributes
    content: Attributes  # what people, models and tools said: sent only on request
    error: str | None = None
    children: list["Span"] = field(default_factory=list)


def run_span(log: Sequence[e.Event], end: int, state: State) -> Span:
    """The run that ended with `log[end]` and left this state. A fork's copied events are no part of it."""
    start = next(place for place in reversed(range(end)) if isinstance(log[place], e.UserEvent | e.Forked))
    first, last = log[start], log[end]
    children = []
    for place, (event, following) in enumerate(pairwise(log[start : end + 1]), start + 1):
        if isinstance(event, e.ModelCalled):
            children.append(_chat(event, following))
        if isinstance(following, e.ApprovalRequested | e.ToolReturned) and _ran(following):
            call = next(call for call in _calls_before(log, place) if call.id == following.call_id)
            children.append(_tool(call, following))

    reason = state.run.stop.reason if state.run.stop else None
    usages = [usage for event in log[start : end + 1] if (usage := getattr(event, "usage", None))]
    providers = (child.attributes.get("gen_ai.provider.name") for child in children)
    attributes: Attributes = {
        "gen_ai.agent.name": AGENT,
        "gen_ai.provider.name": next(filter(None, providers), "giftgenius"),
        "giftgenius.run.trigger": first.kind,
        "giftgenius.run.status": "interrupted" if isinstance(last, e.UserEvent) else state.status,
        "giftgenius.run.stop_reason": reason,
    }
    said = _as_json(Message(role="user", text=first.text)) if isinstance(first, e.UserSaid) else None
    error = None if reason in ("user", "gave_up") else reason
    content: Attributes = {"gen_ai.input.messages": said}
    return Span(
        "invoke_agent", AGENT, first.at, last.at, attributes | _spent(usages), content, error, children
    )


def _chat(called: e.ModelCalled, ending: e.Event) -> Span:
    name, _, server = called.model.rpartition(" at ")  # see ModelChoice.label
    name, server = (name, server) if name else (called.model, "")
    usage: Usage | None = getattr(ending, "usage", None)
    attributes: Attributes = {
        "gen_ai.request.model": name,
        "gen_ai.provider.name": _provider(server),
        "giftgenius.model": called.model,
    }
    content: Attributes = {}
    if isinstance(ending, e.ModelReplied):
        attributes["giftgenius.reply.held_back"] = bool(ending.correction)
        finish = "tool_call" if ending.message.calls else "stop"
        content["gen_ai.output.messages"] = _as_json(ending.message, finish_reason=finish)
    # Only the kind of failure: a server's own words may quote the conversation.
    error = "model_error" if isinstance(ending, e.ModelFailed) else None if usage else "no_reply"
    attributes |= _spent([usage] if usage else [])
    return Span("chat", name, called.at, ending.at, attributes, content, error)


def _provider(server: str) -> str:
    """As the convention names it."""
    known = (name for ending, name in PROVIDERS.items() if f".{server}".endswith(f".{ending}"))
    return next(known, "openai_compatible" if server else "giftgenius")


def _tool(call: Call, event: e.ApprovalRequested | e.ToolReturned) -> Span:
    result = event.result if isinstance(event, e.ToolReturned) else None
    name = "unknown" if result and result.refused_by == "known tool" else call.name  # a model can make one up
    attributes: Attributes = {
        "gen_ai.tool.name": name,
        "gen_ai.tool.type": "function",
        "gen_ai.tool.call.id": call.id,
        "giftgenius.tool.awaits_approval": result is None,
    }
    content: Attributes = {
        "gen_ai.tool.call.arguments": call.arguments,
        "gen_ai.tool.call.result": result.text if result else None,
    }
    error = (result.refused_by or "tool error").replace(" ", "_") if result and result.error else None
    return Span("execute_tool", name, event.at - event.seconds, event.at, attributes, content, error)


def _ran(event: e.ApprovalRequested | e.ToolReturned) -> bool:
    """A call that was withdrawn or set aside gets a result too, but nothing was executed."""
    return isinstance(event, e.ApprovalRequested) or bool(event.seconds) or event.result.error


def _calls_before(log: Sequence[e.Event], place: int) -> Iterator[Call]:
    for event in reversed(log[:place]):
        yield from e.calls_in(event)


def _spent(usages: Sequence[Usage]) -> Attributes:
    if not usages:
        return {}
    costs = [usage.cost_usd for usage in usages if usage.cost_usd is not None]
    return {
        "gen_ai.usage.input_tokens": sum(usage.input_tokens for usage in usages),
        "gen_ai.usage.output_tokens": sum(usage.output_tokens for usage in usages),
        "giftgenius.usage.estimated": any(usage.estimated for usage in usages),
        "giftgenius.usage.cost_usd": float(sum(costs)) if len(costs) == len(usages) else None,
    }


def _as_json(message: Message, **more: str) -> str:
    parts = [{"type": "text", "content": message.text}] if message.text else []
    parts += [
        {"type": "tool_call", "id": c.id, "name": c.name, "arguments": c.arguments} for c in message.calls
    ]
    return json.dumps([{"role": message.role, "parts": parts, **more}], ensure_ascii=False)
