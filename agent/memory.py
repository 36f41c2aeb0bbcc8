"""The rolling summary: older messages fold into a paragraph, so the prompt stops growing."""

import asyncio
import time

from agent.events import ModelCalled, ModelReplied, Summarised
from agent.models.protocol import Message, Model, ModelError, Request, tokens_in
from agent.models.replies import ask_model
from agent.prompts import FACTS, SUMMARY_INSTRUCTIONS
from agent.state import NOTICE, State
from agent.store.conversations import shorten
from agent.workspace import Workspace
from tools.contract import as_json

# A message is the person's or the model's. Tool results go with the message that called for them.
MOST_MESSAGES = 20
KEEP = range(10, 16)
MOST_TOKENS = 4500  # with the prompt's front and a reply, that fits a context of 8,192
MAX_SUMMARY = 1500  # characters
FROM_STATE = "typed state"


def overflow(state: State) -> int:
    """How many of the oldest entries to fold away, if any."""
    messages = state.messages
    if not state.config.summarise:
        return 0
    starts = [place for place, message in enumerate(messages) if message.role != "tool"]
    if len(starts) > MOST_MESSAGES:
        cuts = [starts[-keep] for keep in KEEP]
        return next((cut for cut in cuts if messages[cut].role == "user"), cuts[0])
    if tokens_in(messages) <= MOST_TOKENS:
        return 0
    # Down to half, so that the next step need not do it again. The latest request always stays.
    cuts = [p for p in starts if messages[p].role == "user" and not messages[p].text.startswith(NOTICE)]
    return next((cut for cut in cuts if tokens_in(messages[cut:]) <= MOST_TOKENS / 2), max(cuts, default=0))


def begin_summary(agent: Workspace) -> None:
    """Asking the model for a summary is a step like any other: logged first, and counted."""
    if agent.model.is_llm:
        store = agent.conversations.store_text
        called = ModelCalled(
            model=agent.model.label, instructions=store(SUMMARY_INSTRUCTIONS), tools=store("[]")
        )
        agent.commit([called])


async def summarise(state: State, model: Model, patience: float) -> Summarised:
    count, started = overflow(state), time.time()
    text, written_by, usage = state.domain.recap(state), FROM_STATE, None
    if model.is_llm:
        try:
            reply = await asyncio.wait_for(
                ask_model(model, summary_request(state, count), lambda _: None), patience
            )
            usage = reply.usage
            reviewed = state.domain.review(ModelReplied(message=reply.message, usage=usage), state)
            if reply.message.text.strip() and not reviewed.correction:
                text, written_by = reply.message.text, model.label
        except (ModelError, TimeoutError) as error:
            # The typed state is a safe summary, and `written_by` says that it was used.
            usage = error.usage if isinstance(error, ModelError) else None
    text = shorten(text, MAX_SUMMARY)
    return Summarised(
        text=text, replaces=count, written_by=written_by, usage=usage, seconds=time.time() - started
    )


def summary_request(state: State, count: int, instructions: str = SUMMARY_INSTRUCTIONS) -> Request:
    lines = [f"Summary so far: {state.summary}"] if state.summary else []
    for message in state.messages[:count]:
        calls = " ".join(f"{call.name}({call.arguments[:300]})" for call in message.calls)
        lines.append(f"{message.role}: {message.text[: 200 if message.role == 'tool' else None]}{calls}")
    return Request(
        messages=(
            Message(role="system", text=instructions),
            Message(role="user", text="\n".join(lines) + FACTS + as_json(state.domain.facts(state))),
        )
    )
