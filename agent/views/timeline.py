"""The log as people read it: runs, each a list of steps and what came of them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agent import events as e
from agent.gifts.domain import PATTERN_TOOLS, TOOLS
from agent.gifts.events import BriefEdited, Undone
from agent.models.protocol import Call, Usage
from tools.checkout.order import Draft
from tools.contract import Result
from tools.shopping.changes import Change
from tools.shopping.effects import BriefUpdated, Card, Drafted, Planned, Shown

DOING = {tool.name: tool.doing for tool in (*TOOLS, *PATTERN_TOOLS)}
OVERFLOWED = (
    "The model's server read only part of the prompt, so it has forgotten some of this conversation. "
    "Raise its context size to 8,192 tokens or more."
)


@dataclass
class Entry:
    """One line of the timeline."""

    title: str
    note: str = ""
    call: Call | None = None
    result: Result | None = None
    seconds: float = 0
    usage: Usage | None = None
    failed: bool = False
    by_code: bool = False

    @property
    def arguments(self) -> object:
        try:
            return json.loads(self.call.arguments or "{}") if self.call else None
        except (ValueError, RecursionError):
            return self.call and self.call.arguments


@dataclass
class Turn:
    """One run."""

    sequence: int  # of the event that began it
    said: str
    by_hand: bool = False  # it began with an edit to the brief
    model: str | None = None
    entries: list[Entry] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)  # to the brief or the plan
    cards: tuple[Card, ...] = ()
    drafts: list[Draft] = field(default_factory=list)
    stop: e.Stopped | None = None

    @property
    def text(self) -> str:
        loosened = [f"{change.text}." for change in self.changes if change.loosens]
        return "\n\n".join(loosened + self.texts + ([self.stop.text] if self.stop else []))


def last_turns(events: Sequence[e.Event], count: int) -> list[Turn]:
    """Reads back only as far as it must, so that a long conversation draws as fast as a short one."""
    first, found = len(events), 0
    while first > 0 and found <= count:  # one more, whose calls the first turn may settle
        first -= 1
        found += isinstance(events[first], e.UserEvent)
    return list(_turns(events, first))[-count:]


def _turns(events: Sequence[e.Event], first: int) -> Iterator[Turn]:
    turns: list[Turn] = []
    calls: dict[str, Entry] = {}
    for sequence, event in enumerate(events[first:], first + 1):
        if isinstance(event, e.UserEvent):
            turns.append(Turn(sequence, _said(event), isinstance(event, e.Edited)))
        if turns:
            _add(turns[-1], event, calls)
    return iter(turns)


def _said(event: e.UserEvent) -> str:
    match event:
        case e.UserSaid(text=text) | e.Clicked(text=text):
            return text
        case BriefEdited(brief=brief):
            return f"Edited the brief: {brief.in_words()}"
        case Undone():
            return "Undid the last change"
        case e.Approved(order=order):
            return f"Approved: {order.terms()}"
        case e.Rejected():
            return "Rejected the order"
    return "Try again"


def _add(turn: Turn, event: e.Event, calls: dict[str, Entry]) -> None:
    def begin(call: Call, seconds: float = 0, usage: Usage | None = None) -> None:
        labels = DOING | (getattr(event, "labels", None) or {})
        calls[call.id] = Entry(labels.get(call.name, "Unknown tool"), call=call, seconds=seconds, usage=usage)
        turn.entries.append(calls[call.id])

    match event:
        case e.Clicked(call=call):
            begin(call)
        case e.CodeChose(message=message):
            for call in message.calls:
                begin(call)
                calls[call.id].title += " (chosen by code)"
                calls[call.id].by_code = True
            turn.texts += [message.text] if message.text else []
        case e.ModelCalled(model=model):
            turn.model = model
        case e.ModelReplied(message=message, usage=usage, seconds=seconds):
            for place, call in enumerate(message.calls):  # the step's time and tokens show once
                begin(call) if place else begin(call, seconds, usage)
            if usage.overflowed and OVERFLOWED not in turn.texts:
                turn.texts.append(OVERFLOWED)
            if event.correction:
                note = "It gave an amount or told of an order that nothing bears out, so the model was asked to correct it."
                spent = None if message.calls else usage
                turn.entries.append(
                    Entry("Held back a reply", note, seconds=seconds, usage=spent, failed=True)
                )
            elif message.text.strip():
                unrepeated = [text for text in turn.texts if text not in message.text]
                turn.texts = [*unrepeated, message.text.strip()]
                if not message.calls:
                    turn.entries.append(Entry("Answering", seconds=seconds, usage=usage))
        case e.ModelFailed(problem=problem, retry_in=wait):
            note = problem + (f" Next attempt, if any, in {wait:g} s." if wait else "")
            turn.entries.append(
                Entry("The model call failed", note, seconds=event.seconds, usage=event.usage, failed=True)
            )
        case e.ApprovalRequested(call_id=call_id, order=order):
            if call_id in calls:
                calls[call_id].note = f"Waiting for your approval: {order.terms()}"
            turn.texts += [
                *order.warnings,
                f"{order.terms()}. Nothing happens until you approve.",
            ]
        case e.ToolReturned(call_id=call_id, result=result):
            if entry := calls.get(call_id):
                entry.result, entry.failed, entry.seconds = (
                    result,
                    result.error,
                    entry.seconds + event.seconds,
                )
                entry.note = (result.note or result.text) + (
                    " (A repeat: the model was warned.)" if event.repeated else ""
                )
            if result.says and result.ends != "gave_up":
                turn.texts.append(result.says)
            if isinstance(result.effect, BriefUpdated | Planned):
                turn.changes += result.effect.changes
            if isinstance(result.effect, Shown):
                turn.cards = result.effect.cards
            if isinstance(result.effect, Drafted):
                turn.drafts.append(result.effect.draft)
        case e.Summarised():
            note = f"Written by: {event.written_by}."
            turn.entries.append(
                Entry("Summarising older messages", note, seconds=event.seconds, usage=event.usage)
            )
        case e.Stopped():
            turn.stop = event
