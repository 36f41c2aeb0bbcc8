"""Rebuilds what the model was sent. Requests are not stored: the log and the stored texts determine them."""

import json
from collections.abc import Iterator

from agent import memory
from agent.events import ModelCalled
from agent.models.protocol import Request
from agent.prompts import build_request
from agent.state import State, fold
from agent.store.conversations import Conversations
from agent.store.log import Log


def rebuild_request(before: State, called: ModelCalled, conversations: Conversations) -> Request:
    """The request that went out with this event, given the state just before it."""
    instructions = conversations.text(called.instructions)
    if count := memory.overflow(before):  # the loop summarises before it asks the model anything else
        return memory.summary_request(before, count, instructions)
    return build_request(before, instructions, json.loads(conversations.text(called.tools)))


def requests(log: Log, conversations: Conversations) -> Iterator[tuple[int, Request]]:
    """Every request of a conversation, each with the sequence of its ModelCalled event."""
    state = State()
    for event in list(log.events):
        if isinstance(event, ModelCalled):
            yield state.sequence + 1, rebuild_request(state, event, conversations)
        state = fold(state, event)
