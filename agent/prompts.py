"""What the model is sent. The front is the same on every request, so that a server can cache it."""

import json
from datetime import date
from typing import Any

from agent.models.protocol import Message, Request
from agent.state import NOTICE, State
from data.moved import moved_names
from tools.contract import as_json

SUMMARY_INSTRUCTIONS = """\
Summarise this conversation in at most 200 words, for an assistant who will carry it on. Keep what the user \
told about people and their lives, how they reacted to each suggestion, and any open question. The facts at \
the end are kept apart and may be edited, so repeat none of them: no amounts, ages or lists of likes and \
dislikes. Add nothing. Reply with the summary alone."""

FACTS = f"\n\n{NOTICE} Facts: "


def build_request(
    state: State, instructions: str, tools: list[dict[str, Any]], facts: str | None = None, lead: bool = False
) -> Request:
    messages = [Message(role="system", text=instructions), *state.messages]
    if state.summary:
        messages.insert(1, Message(role="user", text=f"{NOTICE} Earlier: {as_json(state.summary)}"))
    if not lead and messages[-1].role not in ("user", "tool"):
        messages.append(Message(role="user"))
    # What changes rides on the last message: some chat templates refuse a late system message.
    place, facts = 0 if lead else -1, facts or facts_today(state.domain.facts(state))
    messages[place] = messages[place].model_copy(update={"text": messages[place].text + FACTS + facts})
    return Request(messages=tuple(messages), tools=tuple(tools))


def facts_today(facts: dict[str, Any], today: date | None = None) -> str:
    return as_json({"today": f"{today or date.today():%Y-%m-%d %A}"} | facts)


def facts_in(request: Request) -> dict[str, Any]:
    first, last = request.messages[0].text, request.messages[-1].text
    facts: dict[str, Any] = json.loads((first if FACTS in first else last).rpartition(FACTS)[2])
    return facts


def without_facts(request: Request) -> tuple[Message, ...]:
    *earlier, last = request.messages
    text = last.text.rpartition(FACTS)[0] if FACTS in last.text else last.text
    return (
        (*earlier, last.model_copy(update={"text": text})) if text or last.role != "user" else tuple(earlier)
    )


__getattr__ = moved_names(__name__)
