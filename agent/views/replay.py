"""Rebuilds what the model was sent. Requests are not stored: the log and the stored texts determine them."""

import json
from collections.abc import Iterator
from datetime import date

from agent import memory
from agent.events import ModelCalled
from agent.models.protocol import Request
from agent.prompts import build_request, facts_today
from agent.state import State, fold
from agent.store.conversations import Conversations
from agent.store.log import Log


def rebuild_request(before: State, called: ModelCalled, conversations: Conversations) -> Request:
    """The request that went out with this event, given the state just before it."""
    instructions, tools = (
        conversations.text(called.instructions),
        json.loads(conversations.text(called.tools)),
    )
    if not (tools or called.limits):
        return memory.summary_request(before, memory.overflow(before), instructions)
    # 0.1 did not log its facts, so they are worked out again.
    facts = called.facts or facts_today(before.domain.facts(before), date.fromtimestamp(called.at))
    return build_request(before, instructions, tools, facts, called.facts_lead)


def requests(log: Log, conversations: Conversations) -> Iterator[tuple[int, Request]]:
    """Every request of a conversation, each with the sequence of its ModelCalled event."""
    state = log.blank
    for event in list(log.events):
        if isinstance(event, ModelCalled):
            yield state.sequence + 1, rebuild_request(state, event, conversations)
        state = fold(state, event)
