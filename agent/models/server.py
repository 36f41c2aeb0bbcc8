"""What both OpenAI APIs share: one streamed request through the SDK, its cost, and its failures."""

import asyncio
import json
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from decimal import Decimal
from typing import Any, NamedTuple

import genai_prices
import httpx2
import openai
from pydantic import SecretStr
from pydantic_core import from_json

from agent.config import OPENAI, ModelChoice
from agent.models import failures
from agent.models.protocol import Message, ModelError, OnText, Reply, Request, Usage
from data.settings import Settings
from data.text import content_hash

Json = dict[str, Any]
Quirks = frozenset[str]  # what a server wants changed: parts to leave out, and "+" before parts to add
Sending = AbstractAsyncContextManager[openai.AsyncAPIResponse[Any]]
TEMPERATURE = 0.2
SMALL_CONTEXT = 4096  # tokens: Ollama's default
SHORTEST_SECRET = 12  # a shorter key is a placeholder such as "anything", which a reply may well contain
# How each family of models writes a call, where its server fails to read it.
CALL_MARKUP = re.compile(
    r"<[|｜]?/?(?:\w+:)?(?:tool[_▁]?(?:calls?|response|use)|function|start_function_call|invoke name|python_tag|DSML)"
    r"|<\|channel\|>commentary|\[TOOL_(?:CALLS|REQUEST)\]|```tool_code"
)
CALL_AS_JSON = re.compile(r'"name"\s*:\s*"\w+"\s*,\s*"(arguments|parameters)"')
FOR_ONE_REQUEST = "stale_reasoning"  # a quirk of the history, not of the server
LONE_SURROGATE_OR_NUL = re.compile("[\ud800-\udfff\0]")


class Heard(NamedTuple):
    """What a stream held. A reply with a fault is never used, but its tokens count."""

    message: Message = Message(role="assistant")
    counts: Json | None = None
    fault: ModelError | None = None


class _Client(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The SDK's own would carry OPENAI_CUSTOM_HEADERS and the account's ids to any address."""
        wanted = ["Accept", "Content-Type", "User-Agent"]
        if str(self.base_url).rstrip("/") == OPENAI:
            wanted += ["OpenAI-Organization", "OpenAI-Project"]
        return {name: value for name, value in super().default_headers.items() if name in wanted}


class ServerModel(ABC):
    is_llm = True

    def __init__(self, choice: ModelChoice, key: SecretStr | None, settings: Settings) -> None:
        self.choice, self.label = choice, choice.label
        self.max_reply_tokens = settings.max_reply_tokens
        self._quirks: Quirks = frozenset(settings.omit_parameters.replace(",", " ").split())
        self._key = key.get_secret_value() if key else ""
        self.client = _Client(
            api_key=self._key or "none",  # given None, the SDK would send the environment's key here
            base_url=choice.address,
            max_retries=0,  # the loop retries, in view, inside its own deadline
            timeout=httpx2.Timeout(None, connect=5),
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False, trust_env=not choice.is_local),
        )

    @abstractmethod
    def send(self, request: Request, quirks: Quirks) -> Sending: ...

    @abstractmethod
    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> Heard: ...

    @abstractmethod
    def adapt(self, complaint: str, quirks: Quirks) -> set[str]:
        """The quirks that would answer the server's complaint about a request."""

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        if self.choice.address == OPENAI and not self._key:
            raise ModelError("OpenAI needs a key: set OPENAI_API_KEY, or type one in the model picker.")
        heard = await self._exchange(request, self._without_key(on_text), self._quirks)
        usage = self._usage(request, heard)
        if fault := heard.fault or _mistake_in(heard.message):
            fault.usage = usage
            raise fault
        return Reply(message=Message(**self._storable(heard.message.model_dump())), usage=usage)

    def explain(self, body: object, response: httpx2.Response | None = None) -> ModelError:
        return failures.explain(self._storable(body), response, self.choice, self._key)

    async def _exchange(self, request: Request, on_text: OnText, quirks: Quirks) -> Heard:
        try:
            async with self.send(request, quirks) as response:
                self._quirks |= quirks - {FOR_ONE_REQUEST}  # remembered only once they have worked
                return await self._listen(response.http_response, on_text)
        except openai.APIStatusError as error:
            if error.status_code in (400, 422) and (more := self.adapt(str(error.body), quirks) - quirks):
                return await self._exchange(request, on_text, quirks | more)
            raise self.explain(error.body, error.response) from None
        except (openai.APIConnectionError, httpx2.HTTPError):
            raise failures.unreachable(self.choice) from None

    async def _listen(self, response: httpx2.Response, on_text: OnText) -> Heard:
        async with aclosing(self._chunks(response)) as chunks:
            try:
                heard = await self.read(chunks, on_text)
            except ModelError as error:
                return Heard(fault=error)
            except httpx2.HTTPError:
                return Heard(fault=failures.cut_off())
            except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
                return Heard(fault=failures.garbled(self.choice))
            # Reading to the end lets the connection be reused, but the reply is whole whatever follows.
            with suppress(Exception):
                await asyncio.wait_for(anext(chunks, None), 0.2)
            return heard

    async def _chunks(self, response: httpx2.Response) -> AsyncGenerator[Json]:
        if re.search("json|html", response.headers.get("content-type", "")):
            yield self._checked(await response.aread())  # an error, or a reply that is not streamed
            return
        response.headers["content-type"] = "text/event-stream"  # not every server says so
        async for event in httpx2.EventSource(response):
            if data := event.data.strip():
                yield {"type": "[DONE]"} if data == "[DONE]" else self._checked(data)

    def _without_key(self, on_text: OnText) -> OnText:
        """The text of a reply that breaks off is logged too, and a key may arrive in pieces."""
        if len(self._key) < SHORTEST_SECRET:
            return on_text
        held = ""

        def pass_on(delta: str) -> None:
            nonlocal held
            text = (held + delta).replace(self._key, "[key]")
            cut = next(at for at in range(len(text) + 1) if self._key.startswith(text[at:]))
            held = text[cut:]
            on_text(text[:cut])

        return pass_on

    def _checked(self, data: str | bytes) -> Json:
        chunk: Json = json.loads(data)
        if chunk.get("error") or "error" in (chunk.get("type"), chunk.get("object")):
            raise self.explain(chunk)
        return chunk

    def _storable(self, value: Any) -> Any:
        """What a server sends goes into the log, so it must not hold the key."""
        if isinstance(value, dict):
            return {self._storable(name): self._storable(child) for name, child in value.items()}
        if isinstance(value, list | tuple):
            return [self._storable(child) for child in value]
        if isinstance(value, str):
            return (
                scrub(value).replace(self._key, "[key]")
                if len(self._key) >= SHORTEST_SECRET
                else scrub(value)
            )
        return value

    def _usage(self, request: Request, heard: Heard) -> Usage:
        counts = {name: n for name, n in (heard.counts or {}).items() if isinstance(n, int) and 0 < n < 1e9}
        if not counts.keys() >= {"input_tokens", "output_tokens"}:
            return Usage.estimate(request, heard.message)
        cached = min(counts.pop("cached_tokens", 0), counts["input_tokens"])
        written = min(counts.pop("cache_write_tokens", 0), counts["input_tokens"] - cached)
        cost = _cost(
            genai_prices.Usage(**counts, cache_read_tokens=cached, cache_write_tokens=written), self.choice
        )
        # Local servers drop messages in silence, and only their count of what they read gives it away.
        read = counts["input_tokens"]
        is_small = self.choice.is_local and SMALL_CONTEXT / 4 < read <= SMALL_CONTEXT
        overflowed = is_small and request.estimated_tokens() > max(1.1 * read, 0.75 * SMALL_CONTEXT)
        return Usage.model_validate(counts | {"cost_usd": cost, "overflowed": overflowed})


def cache_counts(details: Json | None) -> Json:
    return {name: (details or {}).get(name) for name in ("cached_tokens", "cache_write_tokens")}


def scrub(text: str) -> str:
    """JSON can spell characters that no database will store."""
    return LONE_SURROGATE_OR_NUL.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def replayable(arguments: str) -> str:
    """Servers reject a history that holds broken JSON, so the model's mistake goes back as {}."""
    try:
        return arguments if isinstance(from_json(arguments, allow_inf_nan=False), dict) else "{}"
    except (ValueError, TypeError):
        return "{}"


def portable(call_id: str, place: int) -> str:
    """Another model's call id, in the one form that every server accepts, and unique to its place."""
    return content_hash(f"{place} {call_id}")[:9]


def _cost(usage: genai_prices.Usage, choice: ModelChoice) -> Decimal | None:
    with suppress(LookupError):
        return genai_prices.calc_price(usage, choice.name, provider_api_url=choice.address).total_price
    # A proxy that serves one of OpenAI's closed models is priced as OpenAI, so that the cost limit binds.
    if "oss" not in choice.name:
        with suppress(LookupError):
            return genai_prices.calc_price(usage, choice.name, provider_id="openai").total_price
    return None


def _mistake_in(message: Message) -> ModelError | None:
    if message.calls:
        return None
    if CALL_MARKUP.search(message.text) or CALL_AS_JSON.search(message.text):
        return failures.bad_tool_call()
    return None if message.text.strip() else failures.empty()
