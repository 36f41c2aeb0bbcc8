"""One tool call to a catalog service, over plain HTTP."""

import json
import time
from dataclasses import dataclass
from typing import Any, Literal

import httpx2

from data.errors import Unreachable
from data.phrases import phrase
from data.retrying import retry_after

Json = dict[str, Any]
Why = Literal["slow", "busy", "offline", "refused", "malformed"]
MCP_VERSION = "2026-07-28"
MAX_BYTES = 8_000_000
USUAL_REST, LONGEST_REST = 3.0, 3600.0  # seconds


class NoAnswer(Unreachable):
    def __init__(self, why: Why) -> None:
        super().__init__(phrase(f"shops_{why}", "en"))
        self.why = why


@dataclass
class Service:
    address: str
    profile: str | None = None  # the global catalog wants one; Shop MCP wants its own headers instead
    rests_until: float = 0

    def call(self, tool: str, catalog: Json, deadline: float) -> Json:
        """The reply's document. That of an id which is not found has messages, and no product."""
        if time.monotonic() < self.rests_until:
            raise NoAnswer("busy")
        status, headers, body = self._post(tool, catalog, deadline)
        if status == 429 or status >= 500:
            raise self._rest(retry_after(headers))
        if status != 200:
            raise NoAnswer("refused")
        try:
            return self._document(json.loads(body))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise NoAnswer("malformed") from None

    def _document(self, reply: Json) -> Json:
        if error := reply.get("error"):
            raise self._rest(None) if "rate limit" in str(error).lower() else NoAnswer("refused")
        result = reply["result"]
        trouble = result.get("_meta", {}).get("com.shopify/error", {})
        if trouble.get("code") in ("rate_limited", "upstream_unavailable"):
            raise self._rest(float(trouble.get("retry_after") or 0))
        if result.get("isError"):
            messages = result.get("structuredContent", {}).get("messages", [])
            if all(message["code"] != "not_found" for message in messages):
                raise NoAnswer("refused")
        return dict(result["structuredContent"])

    def _rest(self, seconds: float | None) -> NoAnswer:
        self.rests_until = time.monotonic() + min(seconds or USUAL_REST, LONGEST_REST)
        return NoAnswer("busy")

    def _post(self, tool: str, catalog: Json, deadline: float) -> tuple[int, httpx2.Headers, bytes]:
        headers = {"Accept": "application/json, text/event-stream", "User-Agent": "GiftGenius"}
        params: Json = {"name": tool, "arguments": {"catalog": catalog}}
        if self.profile:
            params["arguments"]["meta"] = {"ucp-agent": {"profile": self.profile}}
        else:
            headers |= {"MCP-Protocol-Version": MCP_VERSION, "Mcp-Method": "tools/call", "Mcp-Name": tool}
            params["_meta"] = {
                "io.modelcontextprotocol/protocolVersion": MCP_VERSION,
                "io.modelcontextprotocol/clientInfo": {"name": "GiftGenius", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {},
            }
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        body, left = bytearray(), max(0.01, deadline - time.monotonic())
        try:
            with httpx2.stream("POST", self.address, json=request, headers=headers, timeout=left) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > MAX_BYTES or time.monotonic() > deadline:
                        raise NoAnswer("malformed" if len(body) > MAX_BYTES else "slow")
                return response.status_code, response.headers, bytes(body)
        except httpx2.HTTPError as error:
            raise NoAnswer("slow" if isinstance(error, httpx2.TimeoutException) else "offline") from None
