"""Reports each run to an OpenTelemetry collector, if one is configured. Nothing here can harm a run."""

import logging
import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from dotenv import dotenv_values

from agent.events import Event, Forked, UserEvent
from agent.state import State, fold
from agent.views.spans import run_span

if TYPE_CHECKING:
    from agent.views.otlp import Sender

logger = logging.getLogger(__name__)


@cache
def connect() -> "Sender | None":
    """A setting that cannot work gets one sentence, and the app goes on without spans."""
    for name, value in dotenv_values(".env", encoding="utf-8-sig").items():
        if name.startswith("OTEL_") and value:
            os.environ.setdefault(name, value)  # the library reads only the environment
    if not _setting("ENDPOINT") or os.environ.get("OTEL_TRACES_EXPORTER") == "none":
        return None
    try:
        if not _setting("ENDPOINT").lower().startswith(("http://", "https://")):
            raise ValueError("the collector's address looks like http://localhost:4318")
        if _setting("PROTOCOL") not in ("", "http/protobuf"):
            raise ValueError("the only protocol is http/protobuf, usually on port 4318")
        from agent.views.otlp import Sender

        return Sender()
    except ImportError:
        cause = "the otel extra is not installed. In the checkout, run: .venv/bin/pip install -e '.[otel]'"
    except (ValueError, RuntimeError) as error:
        cause = f"an OTEL_ setting is not valid: {error}"
    logger.warning("giftgenius: a collector is configured, but no spans will be sent, because %s", cause)
    return None


def committed(conversation_id: str, log: Sequence[Event], before: State) -> None:
    """Whoever commits the end of a run sends all of it, so it goes once, even after a takeover."""
    if not (sender := connect()):
        return
    new = log[before.sequence :]
    if any(isinstance(event, Forked) for event in new):  # a copy of what happened before, or elsewhere
        return
    try:
        for event in new:
            after, interrupts = fold(before, event), isinstance(event, UserEvent)
            if _is_running(before) and (interrupts or not _is_running(after)):
                sender.send(conversation_id, run_span(log, before.sequence, before if interrupts else after))
            before = after
    except Exception as error:
        logger.warning("giftgenius: the spans of a run could not be made (%s).", type(error).__name__)


def _is_running(state: State) -> bool:
    return state.has_work or state.status == "paused"


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(
        f"OTEL_EXPORTER_OTLP_{name}", ""
    )
