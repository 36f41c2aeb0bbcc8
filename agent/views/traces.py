"""A conversation as JSON lines, to take elsewhere: a header, the prompts and schemas it used, its events."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, Final, Literal

from babel.numbers import is_currency
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from agent import events as e
from agent.actions import MAX_MESSAGE
from agent.prompts import build_request
from agent.state import State, fold
from agent.store.conversations import Conversations
from agent.store.forks import adopt
from agent.store.log import LOCAL, Log
from data.catalog.product import Product
from data.errors import Problem
from data.frozen import Frozen
from data.money import Money
from data.text import content_hash
from tools.checkout.order import Draft, Order

FORMAT: Final = "giftgenius-trace"
MAX_BYTES = 20_000_000
MAX_EVENTS = 20_000
MAX_NUMBER = 10**19  # past the largest amount that a tool accepts, in minor units
MAX_TIME = 10**10  # the year 2286
SCHEMAS = TypeAdapter(list[dict[str, Any]])
NOT_A_TRACE = "it is not a trace's header. Make a trace with `giftgenius export --format jsonl`"
Line = tuple[int, str]


class Unfit(Exception):
    """Why one line cannot be imported."""


class Header(Frozen):
    format: Literal["giftgenius-trace"]
    version: int = Field(ge=1)
    title: str
    texts: int = Field(ge=0)  # how many lines of each sort follow, so that a cut between lines shows
    events: int = Field(ge=0)


class StoredText(Frozen):
    hash: str
    text: str


def dump(log: Log, conversations: Conversations) -> str:
    events, row = list(log.events), conversations.row(log.id)
    calls = [event for event in events if isinstance(event, e.ModelCalled)]
    hashes = dict.fromkeys(digest for call in calls for digest in (call.instructions, call.tools))
    texts = [StoredText(hash=digest, text=conversations.text(digest)) for digest in hashes]
    title = row.title if row else ""
    header = Header(format=FORMAT, version=e.VERSION, title=title, texts=len(texts), events=len(events))
    return "".join(line.model_dump_json(exclude_none=True) + "\n" for line in (header, *texts, *events))


def load(data: bytes, conversations: Conversations, title: str | None = None, visitor: str = LOCAL) -> Log:
    """A new conversation from a trace, or Problem. Nothing is stored until every line has been checked."""
    first, *lines = _lines(data)
    header = _header(first, following=len(lines))
    texts = dict(_text(line) for line in lines[: header.texts])
    events, state = [], conversations.blank
    for number, line in lines[header.texts :]:
        with _blaming(number):
            event = e.EVENT.validate_json(line)
            _check_values(event)
            state = _replayed(state, event, texts)
        events.append(event)
    for text in texts.values():
        conversations.store_text(text)
    return adopt(conversations, (title or header.title).strip() or "Imported trace", events, state, visitor)


def _lines(data: bytes) -> list[Line]:
    if len(data) > MAX_BYTES:
        raise Problem(f"That trace is too large: the limit is {MAX_BYTES // 10**6} MB.")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        number = data.count(b"\n", 0, error.start) + 1
        raise _problem(number, "it is cut short, or is not UTF-8 text") from None
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    if not (lines := [(number, line) for number, line in numbered if line.strip()]):
        raise Problem("That file is empty, so it is not a trace.")
    return lines


def _header(line: Line, following: int) -> Header:
    number, text = line
    try:
        fields = TypeAdapter(dict[str, Any]).validate_json(text)
    except ValidationError:
        fields = {}
    with _blaming(number):
        _require(fields.get("format") == FORMAT, NOT_A_TRACE)
        version = fields.get("version")  # before the other fields, which a newer version may have changed
        newer = isinstance(version, int) and version > e.VERSION
        _require(not newer, "a newer GiftGenius wrote it. Upgrade to import it")
        header = Header.model_validate(fields)
        _require(header.events <= MAX_EVENTS, f"the limit is {MAX_EVENTS:,} events")
        expected = header.texts + header.events
        counts = f"it announces {expected:,} more lines and {following:,} follow"
        _require(following >= expected, f"{counts}, so the file is cut short")
        _require(following == expected, f"{counts}. A file holds one trace, with nothing added")
    return header


def _text(line: Line) -> tuple[str, str]:
    with _blaming(line[0]):
        stored = StoredText.model_validate_json(line[1])
        _require(content_hash(stored.text) == stored.hash, "the text does not match its hash")
    return stored.hash, stored.text


def _check_values(value: object) -> None:
    """Refuse what the types allow but no view could show, wherever in an event it sits."""
    match value:
        case e.UserSaid(text=text) if len(text) > MAX_MESSAGE:
            raise Unfit(f"a message has at most {MAX_MESSAGE:,} characters")
        case e.Event(at=at, seconds=seconds):
            _require(0 <= at < MAX_TIME and seconds >= 0, "its time is out of range")
        case Money(currency=currency):
            _require(is_currency(currency), f"the currency {currency[:20]!r} is unknown")
        case Order(lines=lines):
            _require(lines, "an order has no items")
            _require(all(abs(line.subtotal.minor) < MAX_NUMBER for line in lines), "an order is too large")
        case Product(url=url, image=image):
            for link in filter(None, (url, image)):
                _check_link(link)
        case Draft(links=links):
            for link in links:
                _check_link(link)
        case int() | float() | Decimal():
            _require(-MAX_NUMBER < value < MAX_NUMBER, "a number is out of range")
    if isinstance(value, BaseModel):
        # Limits are the shopper's to set as high as they like, and extras are a model server's own.
        value = {name: part for name, part in value if name not in ("limits", "extras")}
    if isinstance(value, dict | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            _check_values(part)


def _check_link(link: str) -> None:
    _require(
        re.match(r"(?i)https?://[^\s/]", link), f"the link {link[:60]!r} is not an http or https address"
    )


def _replayed(state: State, event: e.Event, texts: dict[str, str]) -> State:
    """The state after this event, if it can follow the ones before it."""
    match event:
        case e.ModelCalled(instructions=instructions, tools=tools):
            _require(instructions in texts and tools in texts, "it names a prompt that the trace lacks")
            build_request(state, texts[instructions], SCHEMAS.validate_json(texts[tools]))
        case e.ToolReturned(call_id=call_id) | e.ApprovalRequested(call_id=call_id):
            _require(any(call.id == call_id for call in state.open_calls), "it answers no open tool call")
        case e.Approved(request_id=request_id):
            _require(state.pending and state.pending.id == request_id, "it approves no open request")
    state = fold(state, event)
    if state.request:  # adopting the trace withdraws the request, by answering its call
        call_is_open = any(call.id == state.request.call_id for call in state.open_calls)
        _require(call_is_open, "it leaves an approval request unanswered")
    if state.open_calls:
        _require(any(message.role != "user" for message in state.messages), "it drops an open tool call")
    return state


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise Unfit(cause)


@contextmanager
def _blaming(number: int) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise _problem(number, _cause(error)) from None
    except Unfit as error:
        raise _problem(number, str(error)) from None
    except Exception:  # the fold trusts its events, and may fail in any way on made-up ones
        raise _problem(number, "it cannot follow the events before it") from None


def _cause(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return "it is cut short, or is not JSON"
    if first["type"] == "unknown_kind" and not first["loc"]:
        return "its kind of event is unknown. If a newer GiftGenius wrote it, upgrade"
    return f"{'.'.join(map(str, first['loc'])) or 'it'} is not valid ({first['msg']})"[:200]


def _problem(number: int, cause: str) -> Problem:
    return Problem(f"Line {number:,} of the trace cannot be imported: {cause}.")
