"""A fake OpenTelemetry collector on loopback. It decodes real OTLP over HTTP."""

import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


@dataclass
class Span:
    raw: object
    attributes: dict
    resource: dict

    def __getattr__(self, name):
        return getattr(self.raw, name)


class Collector:
    """`answer` is a status code, "hang", or "down" for a port that is held but refuses connections."""

    def __init__(self, answer=200):
        self.answer = answer
        self.requests = []  # the path, headers and body of each
        self.closed = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler, bind_and_activate=False)
        self._http.server_bind()
        self._http.collector = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        if self.answer != "down":
            self._http.server_activate()
            threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closed.set()
        if self.answer != "down":
            self._http.shutdown()
        self._http.server_close()

    @property
    def everything(self):
        return b"".join(body for _, _, body in self.requests)

    def spans(self, operation=""):
        found = [
            Span(span, _plain(span.attributes), _plain(group.resource.attributes))
            for _, _, body in self.requests
            for group in ExportTraceServiceRequest.FromString(body).resource_spans
            for scope in group.scope_spans
            for span in scope.spans
        ]
        return [span for span in found if span.name.startswith(operation)]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        collector = self.server.collector
        collector.requests.append(
            (self.path, self.headers, self.rfile.read(int(self.headers["Content-Length"])))
        )
        if collector.answer == "hang":
            collector.closed.wait()
            return
        self.send_response(collector.answer)
        self.send_header("Content-Length", "0")
        self.end_headers()

    def log_message(self, *_):
        pass


def _plain(attributes):
    return {pair.key: getattr(pair.value, pair.value.WhichOneof("value")) for pair in attributes}
