"""The log as people read it: runs, each a list of steps and what came of them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agent import events as e
from agent.gifts.domain import PATTERN_TOOLS, TOOLS
from agent.gifts.events import BriefEdited, Pressed, Remembered, Undone
from agent.models.protocol import Call, Usage
from data.phrases import messages, phrase
from tools.checkout.order import Draft
from tools.contract import Result
from tools.shopping.changes import Change
from tools.shopping.effects import BriefUpdated, Card, Drafted, Listed, Planned, Shown, listed_in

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
    step: int | None = None  # of its run. None where no model chose it.
    passed_on: bool = False  # it was approved, and goes on in the run that the approval began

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
    list_changes: dict[str, str] = field(default_factory=dict)  # in words, by key
    cards: tuple[Card, ...] = ()
    unchecked: str = ""  # of those cards
    drafts: list[Draft] = field(default_factory=list)
    stop: e.Stopped | None = None
    language: str = "en"  # of the words that are made here
    approves: bool = False  # it began with Approve
    steps: int = 0

    def words(self, key: str, **values: object) -> str:
        return str(phrase(key, self.language, **values))

    @property
    def text(self) -> str:
        loosened = [f"{change.text}." for change in self.changes if change.loosens]
        return "\n\n".join(
            filter(None, [*loosened, *self.texts, self.unchecked, self.stop.text if self.stop else ""])
        )


def last_turns(events: Sequence[e.Event], count: int, language: str = "en") -> list[Turn]:
    """Reads back only as far as it must, so that a long conversation draws as fast as a short one."""
    first, found = len(events), 0
    while first > 0 and found <= count:  # one more, whose calls the first turn may settle
        first -= 1
        found += isinstance(events[first], e.UserEvent)
    return list(_turns(events, first, language))[-count:]


def _turns(events: Sequence[e.Event], first: int, language: str) -> Iterator[Turn]:
    turns: list[Turn] = []
    calls: dict[str, Entry] = {}
    asked: dict[str, str] = {}  # the call behind each approval request
    for sequence, event in enumerate(events[first:], first + 1):
        if isinstance(event, e.UserEvent):
            by_hand, approves = isinstance(event, BriefEdited | Undone), isinstance(event, e.Approved)
            turns.append(
                Turn(sequence, _said(event, language), by_hand, language=language, approves=approves)
            )
        if not turns:
            continue
        if isinstance(event, e.ApprovalRequested):
            asked[event.id] = event.call_id
        if isinstance(event, e.Approved) and event.request_id in asked:
            _pass_on(calls, asked[event.request_id], turns[-1], event.order.terms())
        _add(turns[-1], event, calls)
        if isinstance(event, e.ToolReturned) and isinstance(event.result.effect, Drafted):
            # It belongs to the approval, whatever was typed while it was being made.
            entry = calls.get(event.call_id)
            home = next((turn for turn in turns[::-1] if any(each is entry for each in turn.entries)), None)
            (home or next((turn for turn in turns[::-1] if turn.approves), turns[-1])).drafts.append(
                event.result.effect.draft
            )
    return iter(turns)


def _pass_on(calls: dict[str, Entry], call_id: str, turn: Turn, terms: str) -> None:
    """What comes of an order is shown under Approve, so that no typed "yes" seems to have approved it."""
    if asking := calls.get(call_id):
        asking.note, asking.passed_on = turn.words("asked_approval", terms=terms), True
        calls[call_id] = Entry(turn.words("carrying_out"), call=asking.call)
        turn.entries.append(calls[call_id])


def _said(event: e.UserEvent, language: str) -> str:
    match event:
        case e.UserSaid(text=text) | e.Clicked(text=text):
            return text
        case Pressed(press=press):
            label = phrase(f"press_{press.wish}", language)
            return str(phrase("change", language, label=label, value=event.title) if event.title else label)
        case BriefEdited(brief=brief):
            return str(phrase("said_edited_brief", language, brief=brief.in_words(language)))
        case e.Approved(order=order):
            return str(phrase("said_approved", language, terms=order.terms()))
    return str(
        phrase(
            {"undone": "said_undone", "rejected": "said_rejected"}.get(event.kind, "said_retried"), language
        )
    )


def _add(turn: Turn, event: e.Event, calls: dict[str, Entry]) -> None:
    def begin(call: Call, seconds: float = 0, usage: Usage | None = None) -> None:
        labels = DOING | (getattr(event, "labels", None) or {})
        label = messages(turn.language).get(f"step_{call.name}") or labels.get(call.name, "Unknown tool")
        step = turn.steps if isinstance(event, e.ModelReplied) else None
        calls[call.id] = Entry(label, call=call, seconds=seconds, usage=usage, step=step)
        turn.entries.append(calls[call.id])

    match event:
        case e.Clicked(call=call):
            begin(call)
        case e.CodeChose(message=message):
            for call in message.calls:
                begin(call)
                calls[call.id].title += turn.words("by_code")
                calls[call.id].by_code = True
            turn.texts += [message.text] if message.text else []
        case e.ModelCalled(model=model):
            turn.model, turn.steps = model, turn.steps + 1
        case e.ModelReplied(message=message, usage=usage, seconds=seconds):
            for place, call in enumerate(message.calls):  # the step's time and tokens show once
                begin(call) if place else begin(call, seconds, usage)
            if usage.overflowed and OVERFLOWED not in turn.texts:
                turn.texts.append(OVERFLOWED)
            if event.correction:
                note = "It gave an amount or told of an order that nothing bears out, so the model was asked to correct it."
                spent = None if message.calls else usage
                turn.entries.append(
                    Entry(
                        "Held back a reply", note, seconds=seconds, usage=spent, failed=True, step=turn.steps
                    )
                )
            elif message.text.strip():
                unrepeated = [text for text in turn.texts if text not in message.text]
                turn.texts = [*unrepeated, message.text.strip()]
                if not message.calls:
                    turn.entries.append(
                        Entry(turn.words("answering"), seconds=seconds, usage=usage, step=turn.steps)
                    )
        case e.ModelFailed(problem=problem, retry_in=wait):
            note = problem + (f" Next attempt, if any, in {wait:g} s." if wait else "")
            turn.entries.append(
                Entry(
                    "The model call failed",
                    note,
                    seconds=event.seconds,
                    usage=event.usage,
                    failed=True,
                    step=turn.steps,
                )
            )
        case e.ApprovalRequested(call_id=call_id, order=order):
            if call_id in calls:
                calls[call_id].note = turn.words("waiting", terms=order.terms())
            turn.texts += [*order.warnings, turn.words("until_approved", terms=order.terms())]
        case e.ToolReturned(call_id=call_id, result=result):
            if entry := calls.get(call_id):
                entry.result, entry.failed, entry.seconds = (
                    result,
                    result.error,
                    entry.seconds + event.seconds,
                )
                entry.note = _in_language(result.note or result.text, turn) + (
                    " (A repeat: the model was warned.)" if event.repeated else ""
                )
            is_repeat = result.says in turn.texts and not result.ends  # each of several searches met it
            if result.says and result.ends != "gave_up" and not is_repeat:
                turn.texts.append(_in_language(result.says, turn))
            if isinstance(result.effect, BriefUpdated | Planned):
                turn.changes += result.effect.changes
            if listed := listed_in(result.effect):
                turn.list_changes |= {listed.key: listed.label} if listed.label else {}
            if isinstance(result.effect, Shown):
                turn.cards, turn.unchecked = result.effect.cards, result.effect.unchecked
        case Remembered(listed=Listed() as listed):
            turn.texts += [listed.says or turn.words("list_unchanged")]
            turn.list_changes |= {listed.key: listed.label} if listed.label else {}
        case e.Summarised():
            note = turn.words("written_by", author=_in_language(event.written_by, turn))
            turn.entries.append(
                Entry(turn.words("summarising"), note, seconds=event.seconds, usage=event.usage)
            )
        case e.Stopped():
            turn.stop = event.model_copy(update={"text": _in_language(event.text, turn)})


def _in_language(text: str, turn: Turn) -> str:
    """The loop's own few sentences are English, since it knows nothing of the shopper."""
    return str(messages(turn.language).get("the_loop", {}).get(text, text))
