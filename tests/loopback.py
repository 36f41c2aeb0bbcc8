"""A small HTTP server on this machine, for fakes of shops and merchants."""

import json
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

LOST = object()  # the connection closes with no reply


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes


class Loopback:
    """`answer` gives (status, body) or (status, body, headers). `faults` answer in its place, once each."""

    def __init__(self):
        self.requests, self.faults = [], []
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.fake = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else self.answer
        return fault(request) if callable(fault) else fault

    def loses_reply(self, request):
        self.answer(request)
        return LOST


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.fake.respond(
            Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, sent)
        )
        if reply is LOST:
            return
        status, body, *headers = reply
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        usual = {
            "Content-Length": len(data),
            "Content-Type": "text/html" if isinstance(body, bytes) else "application/json",
        }
        for name, value in (usual | dict(*headers)).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    do_GET = do_POST = handle_any

    def log_message(self, *_):
        pass
