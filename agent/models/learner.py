""" "You be the model": the reply is whatever the learner chose, and meets the same guards as any other."""

from decimal import Decimal

from agent.config import LEARNER_LABEL
from agent.models.protocol import Message, ModelError, OnText, Reply, Request, Usage


class Learner:
    label = LEARNER_LABEL
    is_llm = False

    def __init__(self, move: Message | None) -> None:
        self._move = move

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        if not self._move:
            raise ModelError("You are the model: choose a tool call or a reply.")
        return Reply(message=self._move, usage=Usage.estimate(request, self._move, Decimal(0)))
