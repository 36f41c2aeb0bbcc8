"""The built-in planner: rules, not an LLM. It is sent what an LLM would be, and makes the same tool calls."""

import re
from decimal import Decimal

from agent.config import BUILTIN_LABEL
from agent.models.builtin.answers import answer, outcome
from agent.models.builtin.scene import Scene
from agent.models.builtin.shop import shop
from agent.models.builtin.stages import staged
from agent.models.builtin.wishes import understand
from agent.models.protocol import Message, OnText, Reply, Request, Usage


class Planner:
    label = BUILTIN_LABEL
    is_llm = False

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        scene = Scene(request)
        message = outcome(scene) or _next_move(scene)
        for word in re.findall(r"\S+\s*", message.text):
            on_text(word)
        return Reply(message=message, usage=Usage.estimate(request, message, cost_usd=Decimal(0)))


def _next_move(scene: Scene) -> Message:
    wish = understand(scene)
    # By now a new brief may have withdrawn the cards that the message points at.
    if scene.results("search_gifts") and not scene.plan:
        return shop(scene, wish)
    return staged(scene, wish) or answer(scene, wish) or shop(scene, wish)
