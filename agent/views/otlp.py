"""Sends spans to a collector, in the background. The only module that needs the `otel` extra."""

import atexit
import logging
import os
import threading
from collections.abc import Sequence

from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor, SpanExportResult
from opentelemetry.trace import SpanKind, StatusCode, set_span_in_context

from agent.views.spans import Span

EXIT_SECONDS = 2.0  # the longest that a collector can hold up the end of a command
UNDELIVERED = (
    "giftgenius: some spans did not reach the OpenTelemetry collector. Check its address and headers."
)


class Exporter(OTLPSpanExporter):
    """Says once that spans were lost, where the library would print every attempt into the chat."""

    warned = False

    def export(self, spans: Sequence[ReadableSpan]) -> SpanExportResult:
        if (result := super().export(spans)) is SpanExportResult.FAILURE:
            self.warn()
        return result

    def warn(self) -> None:
        if not self.warned:
            self.warned = True
            logging.getLogger(__name__).warning(UNDELIVERED)


class Sender:
    def __init__(self) -> None:
        capture = os.environ.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "")
        self._with_content = capture.lower() in ("true", "span_only", "span_and_event")
        logging.getLogger("opentelemetry.exporter").addHandler(logging.NullHandler())

        resource = Resource.create()
        if str(resource.attributes["service.name"]).startswith("unknown_service"):
            resource = resource.merge(Resource({"service.name": "giftgenius"}))
        self._exporter = Exporter()
        self._provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        self._provider.add_span_processor(BatchSpanProcessor(self._exporter))
        self._tracer = self._provider.get_tracer("giftgenius")

        # The library's own shutdown waits up to 30 seconds, and no thread can be started at exit.
        self._closing = threading.Event()
        self._closer = threading.Thread(target=self._flush_when_closing, daemon=True)
        self._closer.start()
        atexit.register(self.close)

    def send(self, conversation_id: str, span: Span, parent: Context | None = None) -> None:
        attributes = span.attributes | (span.content if self._with_content else {})
        attributes |= {
            "gen_ai.operation.name": span.operation,
            "gen_ai.conversation.id": conversation_id,
            "error.type": span.error,
        }
        sent = self._tracer.start_span(
            f"{span.operation} {span.subject}",
            context=parent,
            kind=SpanKind.CLIENT if span.operation == "chat" else SpanKind.INTERNAL,
            attributes={name: value for name, value in attributes.items() if value is not None},
            start_time=int(span.start * 1e9),
        )
        if span.error:
            sent.set_status(StatusCode.ERROR)
        for child in span.children:
            self.send(conversation_id, child, set_span_in_context(sent))
        sent.end(int(span.end * 1e9))

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closing.set()
        self._closer.join(EXIT_SECONDS)
        if self._closer.is_alive():
            self._exporter.warn()

    def _flush_when_closing(self) -> None:
        self._closing.wait()
        self._provider.shutdown()
