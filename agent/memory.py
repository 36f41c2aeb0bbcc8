"""The rolling summary: older messages fold into a paragraph, so the prompt stops growing."""

import asyncio
import time

from agent.events import ModelCalled, Summarised
from agent.models.protocol import Message, Model, ModelError, Request
from agent.models.replies import ask_model
from agent.prompts import SUMMARY_INSTRUCTIONS
from agent.state import State
from agent.store.conversations import shorten
from agent.workspace import Workspace
from tools.shopping.grounding import correction
from tools.shopping.state import Shopping

# A message is the shopper's or the model's. Tool results go with the message that called for them.
MOST_MESSAGES = 20
KEEP = range(10, 16)
MAX_SUMMARY = 600  # characters
FROM_STATE = "typed state"


def overflow(state: State) -> int:
    """How many of the oldest entries to fold away, if any."""
    starts = [place for place, message in enumerate(state.messages) if message.role != "tool"]
    if len(starts) <= MOST_MESSAGES or not state.config.summarise:
        return 0
    cuts = [starts[-keep] for keep in KEEP]
    return next((cut for cut in cuts if state.messages[cut].role == "user"), cuts[0])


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
    text, written_by, usage = from_state(state.shopping), FROM_STATE, None
    if model.is_llm:
        try:
            reply = await asyncio.wait_for(
                ask_model(model, summary_request(state, count), lambda _: None), patience
            )
            usage = reply.usage
            if reply.message.text.strip() and not correction(reply.message.text, state.shopping):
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
        lines.append(f"{message.role}: {message.text[: 200 if message.role == 'tool' else 1000]}{calls}")
    return Request(
        messages=(
            Message(role="system", text=instructions),
            Message(role="user", text="\n".join(lines)),
        )
    )


def from_state(shopping: Shopping) -> str:
    others = [brief for name, brief in shopping.briefs.items() if name != shopping.brief.relationship]
    sentences = [f"Shopping for: {shopping.brief.in_words()}."]
    sentences += [f"Drafted: {draft.order.in_words()}." for draft in shopping.drafts[-3:]]
    if shopping.shown:
        sentences.append(f"{len(shopping.shown)} ideas shown, {len(shopping.brief.rejected)} turned down.")
    return " ".join(sentences + [f"Earlier: {brief.in_words()}." for brief in reversed(others)])
