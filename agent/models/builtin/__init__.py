"""The built-in planner: a small classifier and rules, not an LLM.

It is sent what an LLM would be, and makes the same tool calls.
"""

import re
from decimal import Decimal

from agent.config import BUILTIN_LABEL
from agent.models.builtin.converse import converse
from agent.models.builtin.hearing.understanding import understand
from agent.models.builtin.listing.moves import listed
from agent.models.builtin.outcomes import outcome
from agent.models.builtin.scene import Scene
from agent.models.builtin.stages import staged
from agent.models.protocol import Message, OnText, Reply, Request, Usage
from data.catalog.embeddings import Embedder, shared_embedder
from data.settings import Settings


class Planner:
    label = BUILTIN_LABEL
    is_llm = False
    _embedder: Embedder | None = None

    def __init__(self, settings: Settings | None = None) -> None:
        """With no settings it goes by n-grams alone."""
        self._embedder = shared_embedder(settings.embedding_model, settings.cache) if settings else None

    async def reply(self, request: Request, on_text: OnText) -> Reply:
        scene = Scene(request)
        message = outcome(scene) or self._next_move(scene)
        for word in re.findall(r"\S+\s*", message.text):
            on_text(word)
        return Reply(message=message, usage=Usage.estimate(request, message, cost_usd=Decimal(0)))

    def _next_move(self, scene: Scene) -> Message:
        heard = understand(scene, self._embedder)
        return listed(scene, heard) or staged(scene, heard) or converse(scene, heard)
