"""The built-in planner: rules, not an LLM. It is sent what an LLM would be, and makes the same tool calls."""

import re
from decimal import Decimal

from agent.config import BUILTIN_LABEL
from agent.models.builtin.answers import answer
from agent.models.builtin.scene import Scene
from agent.models.builtin.shop import shop
from agent.models.builtin.stages import staged
from agent.models.builtin.wishes import understand
from agent.models.protocol import OnText, Reply, Request, Usage


class Planner:
    label = BUILTIN_LABEL
    is_llm = False

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        scene = Scene(request)
        wish = understand(scene)
        message = staged(scene, wish) or answer(scene, wish) or shop(scene, wish)
        for word in re.findall(r"\S+\s*", message.text):
            on_text(word)
        return Reply(message=message, usage=Usage.estimate(request, message, cost_usd=Decimal(0)))
