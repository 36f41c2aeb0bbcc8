"""A scripted Chat Completions server, not an LLM: nine tool calls, then an answer in 50 pieces."""

import json
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

STEPS = 10
ANSWER = ["A fine gift. "] * 49 + ["Done."]


def deltas(step: int) -> list[dict[str, Any]]:
    if step == STEPS - 1:
        return [{"role": "assistant", "content": ""}, *({"content": piece} for piece in ANSWER)]
    function = {"name": "look_up", "arguments": ""}
    pieces: list[dict[str, Any]] = [{"id": uuid.uuid4().hex[:9], "type": "function", "function": function}]
    pieces += [{"function": {"arguments": piece}} for piece in ('{"query"', ': "idea ', f'{step}"}}')]
    first, *rest = ({"tool_calls": [{"index": 0, **piece}]} for piece in pieces)
    return [{"role": "assistant", **first}, *rest]


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        step = sum(message["role"] == "tool" for message in request["messages"])
        ending = "stop" if step == STEPS - 1 else "tool_calls"
        chunks: list[dict[str, Any]] = [
            {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]} for delta in deltas(step)
        ]
        chunks.append({"choices": [{"index": 0, "delta": {}, "finish_reason": ending}]})
        chunks.append(
            {"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}}
        )
        common = {
            "id": uuid.uuid4().hex,
            "object": "chat.completion.chunk",
            "created": 1,
            "model": request["model"],
        }
        events = [*(json.dumps(common | chunk) for chunk in chunks), "[DONE]"]
        body = "".join(f"data: {event}\n\n" for event in events).encode()
        head = f"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nContent-Length: {len(body)}\r\n\r\n"
        self.wfile.write(head.encode() + body)


def server() -> ThreadingHTTPServer:
    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)
