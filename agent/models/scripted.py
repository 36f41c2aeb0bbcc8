"""A model that plays a script, for tests and demos. It is no LLM, and its label says so."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal

from agent.models.protocol import Call, Message, ModelError, OnText, Reply, Request, Usage, new_call_id
from agent.prompts import without_facts
from tools.contract import as_json

Move = Message | ModelError | Callable[[Request], Message]


class ScriptedModel:
    label = "Scripted model (no LLM)"
    is_llm = False

    def __init__(self, moves: Iterable[Move], cost_per_step: Decimal = Decimal(0)) -> None:
        self._moves = iter(moves)
        self._cost = cost_per_step
        if cost_per_step:
            self.label = "Scripted model (no LLM, made-up costs)"
        self.requests: list[Request] = []

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        self.requests.append(request)
        move = next(self._moves, ModelError("The script has ended."))
        if isinstance(move, ModelError):
            raise move
        message = move if isinstance(move, Message) else move(request)
        on_text(message.text)
        return Reply(message=message, usage=Usage.estimate(request, message, self._cost))


def says(text: str) -> Message:
    return Message(role="assistant", text=text)


def calls(tool: str, /, **arguments: object) -> Message:
    return Message(role="assistant", calls=(Call(id=new_call_id(), name=tool, arguments=as_json(arguments)),))


def found_ids(request: Request) -> list[str]:
    """The product ids in the latest tool result that lists any."""
    results = (message.text for message in reversed(without_facts(request)) if message.role == "tool")
    return next((ids for text in results if (ids := re.findall(r'"id": "([^"]+)"', text))), [])


def last_result(request: Request) -> str:
    return next((message.text for message in reversed(without_facts(request)) if message.role == "tool"), "")


def presents(request: Request, message: str = "") -> Message:
    gifts = [
        {"id": gift, "reason": "It suits what you told me.", "score": 0.8} for gift in found_ids(request)[:3]
    ]
    return calls("present_gifts", gifts=gifts, message=message)
