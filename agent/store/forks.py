"""Starts a new conversation from part of an old one, or from events made elsewhere."""

from collections.abc import Iterator, Sequence

from agent import events as e
from agent.config import Config
from agent.state import State
from agent.store.conversations import Conversations
from agent.store.log import IMPORTED, LOCAL, SCRATCH, Log
from tools.contract import Result

NOT_INHERITED = "Not run: a copy of a conversation inherits no approval."


def fork(
    conversations: Conversations, parent: Log, sequence: int, listed: bool = True, **changes: object
) -> Log:
    """The first `sequence` events, with these changes to the configuration. Unfinished work goes on when woken."""
    row = conversations.row(parent.id)
    owner = parent.owner if listed or parent.owner == IMPORTED else SCRATCH
    log = conversations.create(
        f"Fork: {row.title if row else ''}", owner=owner, parent_id=parent.id, visitor=parent.visitor
    )
    state = parent.state_at(sequence)
    # An imported trace does not get to choose which address is called.
    config = Config() if parent.owner == IMPORTED else state.config
    configured = e.Configured(config=Config.model_validate(dict(config) | changes))
    log.append(
        [*parent.events[:sequence], *_without_approval(state), e.Forked(), configured], after=log.state
    )
    return log


def adopt(
    conversations: Conversations, title: str, events: Sequence[e.Event], state: State, visitor: str = LOCAL
) -> Log:
    """Store a trace whose fold is `state`. It calls no model by itself, and can never create a draft."""
    log = conversations.create(title, owner=IMPORTED, visitor=visitor)
    ending = [*_without_approval(state), e.Forked(), e.Configured(config=Config())]
    if state.status == "working" or state.status == "paused":
        ending.append(e.Paused())
    log.append([*events, *ending], after=log.state)
    return log


def _without_approval(state: State) -> Iterator[e.Event]:
    if state.request:
        yield e.ToolReturned(call_id=state.request.call_id, result=Result.of("not run", NOT_INHERITED))
