"""What both OpenAI APIs share: one streamed request through the SDK, its cost, and its failures."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from decimal import Decimal
from typing import Any

import genai_prices
import httpx2
import openai
from pydantic import SecretStr

from agent.config import OPENAI, ModelChoice
from agent.models import failures
from agent.models.protocol import Message, ModelError, OnText, Reply, Request, Usage
from data.settings import Settings

Json = dict[str, Any]
TEMPERATURE = 0.2
CALL_AS_TEXT = re.compile(
    r'<\|?/?(tool_calls?|function)\b|\[TOOL_CALLS\]|"name"\s*:\s*"\w+"\s*,\s*"(arguments|parameters)"'
)
LONE_SURROGATE_OR_NUL = re.compile("[\ud800-\udfff\0]")


class ServerModel(ABC):
    is_llm = True
    optional: tuple[str, ...]  # parts of a request that can be left out for a server that objects

    def __init__(self, choice: ModelChoice, key: SecretStr | None, settings: Settings) -> None:
        self.choice, self.label = choice, choice.label
        self.max_reply_tokens = settings.max_reply_tokens
        self.omitted = set(settings.omit_parameters.replace(",", " ").split())
        self._key = key.get_secret_value() if key else None
        self.client = openai.AsyncOpenAI(
            api_key=self._key or "none",  # given None, the SDK would send the environment's key here
            base_url=choice.address,
            max_retries=0,  # the loop retries, in view, inside its own deadline
            timeout=httpx2.Timeout(None, connect=5),
            http_client=openai.DefaultAsyncHttpxClient(follow_redirects=False),
        )

    @abstractmethod
    def send(self, request: Request) -> AbstractAsyncContextManager[openai.AsyncAPIResponse[Any]]: ...

    @abstractmethod
    async def read(self, chunks: AsyncIterator[Json], on_text: OnText) -> tuple[Message, Json | None]:
        """The whole message and the server's token counts, or ModelError if the stream is not whole."""

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        if self.choice.address == OPENAI and not self._key:
            raise ModelError("OpenAI needs a key: set OPENAI_API_KEY, or type one in the model picker.")
        try:
            message, counts = await self._exchange(request, on_text)
        except ModelError as error:
            error.args = (scrub(str(error).replace(self._key, "[key]") if self._key else str(error)),)
            raise
        usage = self._usage(request, message, counts)
        if mistake := _mistake_in(message):
            mistake.usage = usage
            raise mistake
        return Reply(message=message, usage=usage)

    def adapt(self, complaint: str) -> bool:
        """Leave out whichever optional part the server's complaint names. False if it names none."""
        named = {name for name in self.optional if name in complaint} - self.omitted
        self.omitted |= named
        return bool(named)

    async def _exchange(self, request: Request, on_text: OnText) -> tuple[Message, Json | None]:
        try:
            async with self.send(request) as response:
                try:
                    return await self.read(self._chunks(response.http_response), on_text)
                except ModelError as error:  # the server did the work, so the limits count it
                    error.usage = self._usage(request, Message(role="assistant"), None)
                    raise
        except openai.APIStatusError as error:
            if error.status_code in (400, 422) and self.adapt(error.message):
                return await self._exchange(request, on_text)
            raise self.explain(
                error.body or error.message, error.status_code, error.response.headers
            ) from None
        except openai.APIConnectionError:
            raise failures.unreachable(self.choice) from None
        except httpx2.HTTPError:
            raise failures.cut_off() from None
        except (ValueError, TypeError, AttributeError, LookupError, RecursionError):
            raise failures.garbled(self.choice) from None

    def explain(
        self, body: object, status: int | None = None, headers: httpx2.Headers | None = None
    ) -> ModelError:
        if self._key:  # before the server's words are shortened, which could leave half of it
            body = json.loads(json.dumps(body).replace(json.dumps(self._key)[1:-1], "[key]"))
        return failures.explain(body, status, headers or httpx2.Headers(), self.choice)

    async def _chunks(self, response: httpx2.Response) -> AsyncIterator[Json]:
        if "text/event-stream" not in response.headers.get("content-type", ""):
            yield self._checked(
                json.loads(await response.aread())
            )  # an error, or a reply that is not streamed
            return
        async for event in httpx2.EventSource(response):
            if event.data.strip() == "[DONE]":
                yield {"done": True}
            elif event.data.strip():
                yield self._checked(json.loads(event.data))

    def _checked(self, chunk: Json) -> Json:
        if chunk.get("error") or "error" in (chunk.get("type"), chunk.get("object")):
            raise self.explain(chunk.get("error") or chunk)
        return chunk

    def _usage(self, request: Request, message: Message, counts: Json | None) -> Usage:
        known = {
            name: count for name, count in (counts or {}).items() if isinstance(count, int) and count > 0
        }
        usage = Usage(**known) if "input_tokens" in known else Usage.estimate(request, message)
        return usage.model_copy(update={"cost_usd": self._cost(usage, known.get("cached_tokens", 0))})

    def _cost(self, usage: Usage, cached: int) -> Decimal | None:
        counts = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=min(cached, usage.input_tokens),
        )
        # A proxy that serves one of OpenAI's models is priced as OpenAI, so that the cost limit binds.
        providers: list[Json] = [{"provider_api_url": self.choice.address}, {"provider_id": "openai"}]
        for provider in providers[: 1 if "oss" in self.choice.name else 2]:
            try:
                cost: Decimal = genai_prices.calc_price(counts, self.choice.name, **provider).total_price
                return cost
            except LookupError:
                continue
        return None


def scrub(text: str) -> str:
    """JSON can spell characters that no database will store."""
    return LONE_SURROGATE_OR_NUL.sub("", text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def replayable(arguments: str) -> str:
    """Servers reject a history that holds broken JSON, so the model's mistake goes back as {}."""
    try:
        return arguments if isinstance(json.loads(arguments), dict) else "{}"
    except (ValueError, RecursionError):
        return "{}"


def _mistake_in(message: Message) -> ModelError | None:
    if message.calls:
        return None
    if CALL_AS_TEXT.search(message.text):
        return failures.bad_tool_call()
    return None if message.text.strip() else failures.empty()
