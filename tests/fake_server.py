"""A fake model server on loopback. It speaks streamed Chat Completions and Responses, from a script.

    with FakeServer(calls(("search_gifts", {"query": "tea"})), says("Hello")) as server:
        app = server.app()  # or give a process `server.environment`

Each request takes the next reply, and `server.otherwise` once the script has run out.
A reply may also be a function from the request's body to a reply.
"""

import json
import re
import threading
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from agent.prompts import FACTS
from agent.service import GiftGenius
from data.settings import Settings

MODEL = "fake-model"
DONE = b"data: [DONE]\n\n"
# The calls that answer tests.shopper.REQUEST.
BRIEF = ("update_brief", {"relationship": "father", "budget_max": 50, "interests": ["hiking", "coffee"]})
SEARCH = ("search_gifts", {"query": "hiking, coffee"})
_serial = count(1)


@dataclass
class Turn:
    """A well-formed reply, sent in whichever API was asked."""

    text: str = ""
    calls: tuple = ()
    usage: tuple | None = (100, 20)
    reasoning: str | None = None  # the encrypted content of a Responses reasoning item

    def chunks(self, api):
        return self._responses() if api == "responses" else self._chat()

    def _chat(self):
        chunks = [delta(role="assistant"), *(delta(content=word) for word in self._words())]
        for index, (call_id, name, arguments) in enumerate(self._calls()):
            chunks.append(fragment(index=index, id=call_id, name=name, arguments=arguments[:5]))
            chunks.append(fragment(index=index, arguments=arguments[5:]))
        chunks.append(finish("tool_calls" if self.calls else "stop"))
        if self.usage:
            usage = {"prompt_tokens": self.usage[0], "completion_tokens": self.usage[1]}
            chunks.append({"choices": [], "usage": usage})
        return [*chunks, DONE]

    def _responses(self):
        items = []
        if self.reasoning:
            items.append({"type": "reasoning", "summary": [], "encrypted_content": self.reasoning})
        if self.text:
            content = [{"type": "output_text", "text": self.text, "annotations": []}]
            items.append({"type": "message", "role": "assistant", "phase": "commentary", "content": content})
        for call_id, name, arguments in self._calls():
            items.append({"type": "function_call", "call_id": call_id, "name": name, "arguments": arguments})
        items = [item | {"id": f"item_{next(_serial)}"} for item in items]
        usage = self.usage and {"input_tokens": self.usage[0], "output_tokens": self.usage[1]}
        return [
            {"type": "response.created", "response": {"error": None}},
            *({"type": "response.output_text.delta", "delta": word} for word in self._words()),
            *({"type": "response.output_item.done", "item": item} for item in items),
            {"type": "response.completed", "response": {"output": items, "usage": usage}},
        ]

    def _words(self):
        return re.findall(r"\S+\s*|\s+", self.text)

    def _calls(self):
        return [
            (f"call_{next(_serial)}", name, given if isinstance(given, str) else json.dumps(given))
            for name, given in self.calls
        ]


@dataclass
class Raw:
    """Exactly these chunks: a dict is sent as an event, and bytes as they are."""

    parts: tuple
    then: str = "end"  # or "hang", "drip" (keep-alive comments for ever) or "drop" (the connection breaks)
    code: int | None = 200  # None sends not even the headers
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})

    def chunks(self, api):
        return self.parts


def says(text, **options):
    return Turn(text=text, **options)


def calls(*named_arguments, **options):
    """`calls(("search_gifts", {"query": "tea"}), ...)`. Arguments given as a string go out unchanged."""
    return Turn(calls=named_arguments, **options)


def raw(*chunks, then="end"):
    return Raw(chunks, then)


def status(code, body="Scripted failure", headers=None):
    """A string is wrapped as OpenAI wraps an error; a dict, a list or bytes go out unchanged."""
    body = {"error": {"message": body}} if isinstance(body, str) else body
    content = body if isinstance(body, bytes) else json.dumps(body).encode()
    return Raw((content,), code=code, headers={"Content-Type": "application/json"} | (headers or {}))


def first_found(body):
    """Presents the first three gifts of the latest search."""
    found = list(dict.fromkeys(re.findall(r"sample:[\w-]+", results(body)[-1].partition(FACTS)[0])))[:3]
    gifts = [{"id": gift, "reason": "It suits what they like.", "score": 0.8} for gift in found]
    return calls(("present_gifts", {"gifts": gifts}))


def hangs():
    return Raw((), "hang", code=None)


def drips(*chunks):
    return Raw(chunks, "drip")


def delta(**fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": None}]}


def fragment(**fields):
    """A piece of a tool call with only the fields given, such as index, id, name and arguments."""
    function = {name: fields.pop(name) for name in ("name", "arguments") if name in fields}
    return delta(tool_calls=[fields | {"function": function}])


def finish(reason):
    return {"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}


def results(body):
    """The tool results in a request of either API, oldest first."""
    entries = body.get("messages") or body["input"]
    return [entry.get("output") or entry.get("content") for entry in entries if _answers(entry)]


def _answers(entry):
    return entry.get("tool_call_id") or (entry.get("type") == "function_call_output" and entry["call_id"])


def _fault_in_history(body):
    """What real servers refuse: a call without exactly one result, or with arguments that are not JSON."""
    waiting = []
    for entry in body.get("messages") or body.get("input") or []:
        if call_id := _answers(entry):
            if call_id not in waiting:
                return f"No tool call is waiting for the result {call_id}"
            waiting.remove(call_id)
        elif waiting and "role" in entry:
            break
        made = [{"call_id": call["id"]} | call["function"] for call in entry.get("tool_calls", [])]
        for call in [entry] if entry.get("type") == "function_call" else made:
            try:
                json.loads(call["arguments"])
            except (TypeError, ValueError):
                return f"The arguments of {call['call_id']} are not a JSON string"
            if not call["call_id"] or call["call_id"] in waiting:
                return "Tool call ids must be present and distinct"
            waiting.append(call["call_id"])
    return f"No result for the tool call {waiting[0]}" if waiting else None


@dataclass
class Received:
    path: str
    headers: Message
    body: dict


class FakeServer:
    def __init__(self, *script, otherwise=None, down=False):
        self.script = list(script)
        self.otherwise = otherwise or status(400, "The fake server's script has run out")
        self.requests = []
        self.refused = []  # why each malformed history got a 400
        self.stalled = threading.Event()  # a reply is hanging or dripping
        self.closed = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._http.server_bind()  # a server that is down still holds its port, so nothing else can answer
        self._http.fake = self
        self.port = self._http.server_port
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self.settings = {"model": MODEL, "openai_base_url": self.url}
        self.environment = {"GIFTGENIUS_MODEL": MODEL, "OPENAI_BASE_URL": self.url}
        self._thread = threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True)
        if not down:
            self.start()

    def start(self):
        self._http.server_activate()
        self._thread.start()

    def app(self, **settings):
        return GiftGenius(Settings(**self.settings | settings))

    def pose_as_openai(self, monkeypatch):
        """The app then takes this address for OpenAI's, and speaks the Responses API to it."""
        for module in ("agent.models.server", "agent.models.registry", "agent.config"):
            monkeypatch.setattr(f"{module}.OPENAI", self.url)

    def add(self, *replies):
        self.script += replies

    @property
    def bodies(self):
        return [request.body for request in self.requests]

    def answer(self, request):
        self.requests.append(request)
        if fault := _fault_in_history(request.body):
            self.refused.append(fault)
            return status(400, fault)
        reply = self.script.pop(0) if self.script else self.otherwise
        while callable(reply):
            reply = reply(request.body)
        return reply

    def close(self):
        self.closed.set()
        if self._thread.is_alive():
            self._http.shutdown()
        self._http.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = self.server.fake.answer(Received(self.path, self.headers, body))
        if isinstance(reply, Turn):
            reply = raw(*reply.chunks(self.path.rsplit("/", 1)[-1]))
        try:
            self._send(reply)
        except OSError:  # the client gave up
            self.close_connection = True

    def _send(self, reply):
        fake = self.server.fake
        if reply.code:
            self.send_response(reply.code)
            for name, value in (reply.headers | {"Transfer-Encoding": "chunked"}).items():
                self.send_header(name, value)
            self.end_headers()
        for part in filter(None, reply.parts):
            self._write(part if isinstance(part, bytes) else f"data: {json.dumps(part)}\n\n".encode())
        if reply.then in ("hang", "drip"):
            fake.stalled.set()
            while not fake.closed.wait(0.05):
                if reply.then == "drip":
                    self._write(b": still here\n\n")
        if reply.then == "end":
            self._write(b"")
        else:
            self.close_connection = True

    def _write(self, data):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def log_message(self, *_):
        pass
