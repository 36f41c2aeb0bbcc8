"""Assembles a Chat Completions stream into one message.

The SDK's accumulator trusts `index`, which servers omit, repeat or start at 1. This one trusts as little as it can.
"""

import json
import re
from dataclasses import dataclass, field

from agent.models.protocol import Call, Message, new_call_id
from agent.models.server import CALL_MARKUP, Json, cache_counts, replayable, scrub

# Some templates put the opening tag in the prompt, so that only the closing one arrives.
THINKING = re.compile(r"\A(?:.*</think(?:ing)?>\s*|\s*<think(?:ing)?>.*)", re.DOTALL)
NAME = re.compile(r"(?:functions\.)?(.*?)(?:<\|.*)?\Z", re.DOTALL)  # gpt-oss adds its channel marker


@dataclass
class _PartialCall:
    id: str
    index: object
    name: str = ""
    arguments: str = ""
    extras: Json = field(default_factory=dict)


class Accumulator:
    def __init__(self, thinks_first: bool = False) -> None:
        """`thinks_first` holds the text back until its thinking is closed."""
        self._thinks_first = thinks_first
        self.ending: str | None = None
        self.counts: Json | None = None
        self._raw = ""
        self._shown = ""
        self._calls: list[_PartialCall] = []
        self._extras: Json = {}

    def add(self, chunk: Json) -> str:
        """Take in a chunk, and give back any new text for the shopper."""
        if usage := chunk.get("usage"):
            self.counts = {
                "input_tokens": usage.get("prompt_tokens"),
                "output_tokens": usage.get("completion_tokens"),
                **cache_counts(usage.get("prompt_tokens_details")),
            }
        for choice in (chunk.get("choices") or [])[:1]:
            self.ending = choice.get("finish_reason") or self.ending
            delta = choice.get("delta") or choice.get("message") or {}
            self._raw += _text(delta.get("content")) + _text(delta.get("refusal"))
            for fragment in delta.get("tool_calls") or []:
                self._add_to_call(fragment)
            if thought := delta.get("reasoning_content"):
                self._extras["reasoning_content"] = self._extras.get("reasoning_content", "") + thought
            for detail in delta.get("reasoning_details") or []:
                _merge(detail, self._extras.setdefault("reasoning_details", []))
            if signature := delta.get("extra_content"):
                (self._calls[-1].extras if self._calls else self._extras)["extra_content"] = signature
        if "<thinking>".startswith(self._raw.lstrip()) or "<think>".startswith(self._raw.lstrip()):
            return ""  # too early to tell an answer from thinking
        if self._thinks_first and "</think" not in self._raw:
            return ""
        text = _before_markup(THINKING.sub("", self._raw))
        text = (
            text[: tag.start()] if (tag := re.search(r"<[^>\s]{0,30}$", text)) else text
        )  # it may become markup
        new, self._shown = text[len(self._shown) :] if text.startswith(self._shown) else text, text
        return scrub(new)

    @property
    def has_unopened_thinking(self) -> bool:
        return "</think" in self._raw and "<think" not in self._raw

    @property
    def has_whole_calls(self) -> bool:
        return all(replayable(call.arguments or "{}") == (call.arguments or "{}") for call in self._calls)

    def message(self, origin: str) -> Message:
        calls: dict[str, Call] = {}
        for partial in self._calls:
            if partial.name or partial.arguments:
                call_id = scrub(partial.id) if partial.id and partial.id not in calls else new_call_id()
                name = (
                    re.sub(r"[^\w-]", "_", NAME.sub(r"\1", partial.name, count=1), flags=re.ASCII)[:64]
                    or "unnamed"
                )
                arguments = scrub(partial.arguments).strip() or "{}"
                calls[call_id] = Call(id=call_id, name=name, arguments=arguments, extras=partial.extras)
        text = scrub(THINKING.sub("", self._raw))
        text = _before_markup(text) if calls else text
        return Message(
            role="assistant", text=text, calls=tuple(calls.values()), extras=self._extras, origin=origin
        )

    def _add_to_call(self, fragment: Json) -> None:
        function = fragment.get("function") or {}
        name, arguments = function.get("name") or "", function.get("arguments")
        arguments = arguments or "" if isinstance(arguments, str | None) else json.dumps(arguments)
        call = self._call_for(str(fragment.get("id") or ""), fragment.get("index"), name, arguments)
        call.name += "" if name == call.name else name
        call.arguments += arguments
        if signature := fragment.get("extra_content"):
            call.extras["extra_content"] = signature

    def _call_for(self, call_id: str, index: object, name: str, arguments: str) -> _PartialCall:
        """Match by id, then by index, then take the latest call."""
        matches = self._calls
        if index is not None:
            matches = [call for call in matches if call.index in (index, None)]
        if call_id and (name or any(call.id == call_id for call in self._calls)):
            matches = [
                call for call in (matches if name else self._calls) if call.id == call_id or not call.name
            ]
        if matches and not (name and _begins_another(matches[-1], call_id, name, arguments)):
            return matches[-1]
        self._calls.append(_PartialCall(call_id, index))
        return self._calls[-1]


def _begins_another(call: _PartialCall, call_id: str, name: str, arguments: str) -> bool:
    """Where neither id nor index tells calls apart, a name after finished arguments does."""
    finished = bool(call.arguments) and replayable(call.arguments) == call.arguments
    if name != call.name:
        return bool(call.arguments)
    return finished and bool(arguments or not call_id)


def _before_markup(text: str) -> str:
    return text[: found.start()] if (found := CALL_MARKUP.search(text)) else text


def _merge(fragment: Json, details: list[Json]) -> None:
    """A signature is of a whole thought, so its pieces must go back as one."""
    last = details[-1] if details else {}
    words = next((name for name in ("text", "summary") if name in last), None)
    if (
        words
        and not last.get("signature")
        and all(last.get(name) == fragment.get(name) for name in ("type", "index"))
    ):
        whole = (last[words] or "") + (fragment.get(words) or "")
        last |= {name: value for name, value in fragment.items() if value} | {words: whole}
    else:
        details.append(dict(fragment))


def _text(content: object) -> str:
    """Content is a string, or a list of blocks of which only the text ones are the answer."""
    if isinstance(content, list):
        return "".join(block.get("text") or "" for block in content if block.get("type") == "text")
    return str(content or "")
