"""State is a pure fold over the log: `fold(state, event)` gives the next one."""

from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from agent import events as e
from agent.config import LEARNER, Config
from agent.models.protocol import Call, Message
from agent.run import Done, Run, outcome
from tools.shopping.ask_user import topics_of
from tools.shopping.effects import BriefUpdated
from tools.shopping.state import Shopping

Status = Literal["idle", "working", "paused", "question", "approval", "stopped"]
CHECKOUT = "create_checkout_draft"
NOTICE = "[GiftGenius, not the shopper]"
BRIEF_EDITED = f"{NOTICE} The shopper edited the brief. Search again."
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
    caller: Literal["model", "code", "shopper"] = "model"  # who chose them
    request: e.ApprovalRequested | None = None  # its call stays open until the order is settled
    consent: e.Approved | None = None
    checkout_started: bool = False
    moved_on: bool = False  # the shopper has asked for something else since giving that consent
    released: e.Continued | None = None  # leave for a paused run to take one step
    shopping: Shopping = field(default_factory=Shopping)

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
        """The request that the shopper can approve now."""
        return None if self.consent else self.request


def fold(state: State, event: e.Event) -> State:
    if isinstance(event, e.UserEvent):
        state = replace(state, status="working", run=Run())
    if state.consent and isinstance(event, e.UserSaid | e.BriefEdited):
        state = replace(state, moved_on=True)
    if state.released and not isinstance(event, e.ModelCalled | e.Summarised):
        state = replace(state, released=None)
    state = _apply(state, event)
    return replace(state, sequence=state.sequence + 1, run=state.run.metered(event))


def _apply(state: State, event: e.Event) -> State:
    shopping, run = state.shopping, state.run
    match event:
        case e.UserSaid(text=text):
            shopping = shopping.after_message(text, date.fromtimestamp(event.at))
            return replace(_heard(state, text), shopping=shopping)
        case e.Clicked(text=text, call=call):
            messages = (*_heard(state, text).messages, Message(role="assistant", calls=(call,)))
            state = replace(state, messages=messages, open_calls=(call,), caller="shopper")
            return replace(state, shopping=shopping.after_click())
        case e.CodeChose(message=message):
            state = _spoke(state, message, "code")
            return state if message.calls else replace(state, status="idle")
        case e.BriefEdited(brief=brief):
            shopping = shopping.after_click().after(BriefUpdated(brief=brief))
            return replace(_heard(state, BRIEF_EDITED), shopping=shopping)
        case e.Approved():
            return replace(state, consent=event)
        case e.CheckoutStarted():
            return replace(state, checkout_started=True)
        case e.Remembered():
            return replace(state, shopping=shopping.after_consent_to_remember())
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
        case e.ModelCalled(stage=stage):
            return replace(state, run=replace(run, steps=run.steps + 1, stage=stage))
        case e.ModelReplied():
            return _replied(state, event)
        case e.ModelFailed(advice=str()) if shopping.decided and run.succeeded(CHECKOUT):
            return replace(state, status="idle")  # the order's card has said all that matters
        case e.ModelFailed(advice=advice):
            run = run.after_a_try() if advice else run  # the model's own mistake, not its server's
            state = replace(state, run=replace(run, failures=(*run.failures, event)))
            return _heard(state, f"{NOTICE} {advice}") if advice else state
        case e.ToolReturned():
            return _returned(state, event)
        case e.ApprovalRequested(order=order):
            shopping = shopping.after_order(order)
            return replace(
                state,
                status="approval",
                request=event,
                consent=None,
                checkout_started=False,
                shopping=shopping,
            )
        case e.Summarised(text=text, replaces=replaces):
            return replace(state, summary=text, messages=state.messages[replaces:])
        case e.Stopped():
            return replace(state, status="stopped", run=replace(run, stop=event))
    return state


def _heard(state: State, text: str) -> State:
    return replace(state, messages=(*state.messages, Message(role="user", text=text)))


def _spoke(state: State, message: Message, caller: Literal["model", "code"]) -> State:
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
    # A question counts as asked even where the model did not use the tool for it.
    shopping = state.shopping.after_prose_question(topics_of(message.text) if "?" in message.text else ())
    return replace(state, status="question" if shopping.open_topic else "idle", shopping=shopping)


def _returned(state: State, event: e.ToolReturned) -> State:
    result = event.result
    call = next(call for call in state.open_calls if call.id == event.call_id)
    text = result.text + (f"\n{NOTICE} {WARNING}" if event.repeated else "")
    # Servers want a result straight after its call, also when the shopper has spoken in between.
    at = 1 + max(place for place, message in enumerate(state.messages) if message.role != "user")
    messages = (*state.messages[:at], Message(role="tool", text=text, call_id=call.id), *state.messages[at:])
    run = replace(state.run, done=(*state.run.done, Done(call, result, state.caller == "code")))
    state = replace(
        state,
        messages=messages,
        open_calls=tuple(other for other in state.open_calls if other is not call),
        shopping=state.shopping.after(result.effect),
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
    # A message sent while the draft was being made came after the decision, and still needs its answer.
    shopping = replace(state.shopping, decided=False) if state.moved_on else state.shopping
    return replace(
        state, request=None, consent=None, checkout_started=False, moved_on=False, shopping=shopping
    )
