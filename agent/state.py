"""State is a pure fold over the log: `fold(state, event)` gives the next one."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from agent import events as e
from agent.config import LEARNER, Config
from agent.domain import Domain
from agent.models.protocol import Call, Message
from agent.run import Done, Run, outcome
from data.moved import default_domain, moved_names

if TYPE_CHECKING:
    from tools.shopping.state import Shopping

Status = Literal["idle", "working", "paused", "question", "approval", "stopped"]
Caller = Literal["model", "code", "user"]
NOTICE = "[GiftGenius, not the user]"
WARNING = "You have repeated yourself and got the same result. Do something different, or the run stops."


@dataclass(frozen=True)
class State:
    sequence: int = 0
    status: Status = "idle"
    config: Config = field(default_factory=Config)
    run: Run = field(default_factory=Run)
    summary: str | None = None
    messages: tuple[Message, ...] = ()  # since the summary
    open_calls: tuple[Call, ...] = ()
    caller: Caller = "model"  # who chose them
    request: e.ApprovalRequested | None = None  # its call stays open until the order is settled
    consent: e.Approved | None = None
    checkout_started: bool = False
    moved_on: bool = False  # the person has asked for something else since giving that consent
    released: e.Continued | None = None  # leave for a paused run to take one step
    domain: Domain = field(default_factory=default_domain, compare=False, repr=False)
    notes: Any = field(default_factory=lambda: default_domain().blank_notes)

    @property
    def has_work(self) -> bool:
        return self.status == "working" or self.consent is not None

    @property
    def must_pause(self) -> bool:
        """Step mode holds every model call and tool run. A learner playing the model is waited for too."""
        learners_turn = self.config.model and self.config.model.name == LEARNER and not self.open_calls
        return bool(self.config.step_mode or learners_turn) and not self.released

    @property
    def pending(self) -> e.ApprovalRequested | None:
        """The request that the person can approve now."""
        return None if self.consent else self.request

    @property
    def shopping(self) -> "Shopping":
        """The notes, under their public name and with their type, where they are the gift agent's."""
        notes: Shopping = self.notes
        return notes


def fold(state: State, event: e.Event) -> State:
    notes = state.domain.notes_after(state, event)
    if isinstance(event, e.UserEvent):
        state = replace(state, status="working", run=Run())
    if state.consent and isinstance(event, e.UserSaid | e.Edited):
        state = replace(state, moved_on=True)
    if state.released and not isinstance(event, e.ModelCalled | e.Summarised):
        state = replace(state, released=None)
    state = _apply(state, event)
    return replace(state, sequence=state.sequence + 1, run=state.run.metered(event), notes=notes)


def _apply(state: State, event: e.Event) -> State:
    run = state.run
    match event:
        case e.UserSaid(text=text):
            return _heard(state, text)
        case e.Clicked(text=text, call=call):
            return _spoke(_heard(state, text), Message(role="assistant", calls=(call,)), "user")
        case e.Edited():
            return _heard(state, f"{NOTICE} {event.notice}")
        case e.CodeChose(message=message):
            state = _spoke(state, message, "code")
            return state if message.calls else replace(state, status="idle")
        case e.ModelCalled(stage=stage):
            return replace(state, run=replace(run, steps=run.steps + 1, stage=stage))
        case e.ModelReplied():
            return _replied(state, event)
        case e.ModelFailed(advice=str()) if run.settled:
            return replace(state, status="idle")  # the approval's outcome has said all that matters
        case e.ModelFailed(advice=advice):
            run = run.after_a_try() if advice else run  # the model's own mistake, not its server's
            state = replace(state, run=replace(run, failures=(*run.failures, event)))
            return _heard(state, f"{NOTICE} {advice}") if advice else state
        case e.ToolReturned():
            return _returned(state, event)
        case e.ApprovalRequested():
            return replace(state, status="approval", request=event, consent=None, checkout_started=False)
        case e.Approved():
            return replace(state, consent=event)
        case e.CheckoutStarted():
            return replace(state, checkout_started=True)
        case e.Summarised(text=text, replaces=replaces):
            return replace(state, summary=text, messages=state.messages[replaces:])
        case e.Configured(config=config):
            return replace(
                state, config=config, status="working" if state.status == "paused" else state.status
            )
        case e.Paused():
            return replace(state, status="paused")
        case e.Continued():
            return replace(state, status="working", released=event)
        case e.Forked() if state.status == "approval":
            return replace(state, status="idle")
        case e.Stopped():
            return replace(state, status="stopped", run=replace(run, stop=event))
    return state


def _heard(state: State, text: str) -> State:
    return replace(state, messages=(*state.messages, Message(role="user", text=text)))


def _spoke(state: State, message: Message, caller: Caller) -> State:
    messages, run = (*state.messages, message), replace(state.run, failures=())
    return replace(state, messages=messages, open_calls=message.calls, caller=caller, run=run)


def _replied(state: State, event: e.ModelReplied) -> State:
    message, stage = event.message, state.run.stage
    state = _spoke(replace(state, run=state.run.after_a_try()), message, "model")
    if correction := event.correction:
        run = state.run.noting(correction, repeated=any(text == correction for _, text in state.run.outcomes))
        return replace(_heard(state, f"{NOTICE} {correction}"), run=run)
    if message.calls or (stage and stage.words != "end"):
        return state
    return replace(state, status="question" if event.question else "idle")


def _returned(state: State, event: e.ToolReturned) -> State:
    result = event.result
    call = next(call for call in state.open_calls if call.id == event.call_id)
    text = result.text + (f"\n{NOTICE} {WARNING}" if event.repeated else "")
    # Servers want a result straight after its call, also when the person has spoken in between.
    at = 1 + max(place for place, message in enumerate(state.messages) if message.role != "user")
    messages = (*state.messages[:at], Message(role="tool", text=text, call_id=call.id), *state.messages[at:])
    run = replace(state.run, done=(*state.run.done, Done(call, result, state.caller == "code")))
    state = replace(
        state,
        messages=messages,
        open_calls=tuple(other for other in state.open_calls if other is not call),
        run=run.noting(outcome(call, result.text, result.error), event.repeated),
    )
    if state.request and state.request.call_id == call.id:
        state = _settled(state)
    if result.ends == "gave_up":
        return replace(state, run=replace(state.run, gave_up=result.says))
    return (
        replace(state, status="question" if result.ends == "question" else "idle") if result.ends else state
    )


def _settled(state: State) -> State:
    # A message sent while the approved work was being done came after the decision, and still needs its answer.
    run = replace(state.run, settled=not state.moved_on)
    return replace(state, request=None, consent=None, checkout_started=False, moved_on=False, run=run)


__getattr__ = moved_names(__name__)
